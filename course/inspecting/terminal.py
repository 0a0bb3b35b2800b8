"""The report as plain text, for a terminal of 80 columns."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from course.inspecting.checks import FOR_BUYERS, FOR_MAKERS
from course.inspecting.comparing import Inspected
from course.inspecting.report import FLOOR, SIGNS, Report, cell
from course.presentation import listed, printable

WIDTH = 80
_MOST_SKIPPED = 20


def _wrapped(text: str, start: str = "") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=start,
        subsequent_indent=" " * min(len(start), 4),
        break_on_hyphens=False,
        break_long_words=False,  # a path stays whole
    )


def _table(rows: Sequence[Sequence[str]], align: str) -> Iterator[str]:
    """A name that does not fit beside its row stands above it."""
    widths = [max(map(len, column)) for column in zip(*rows)][1:]
    room = max(0, WIDTH - sum(widths) - 2 * len(widths))
    names = [printable(row[0]) for row in rows]
    first = max((len(name) for name in names if len(name) <= room), default=0)
    for name, row in zip(names, rows):
        if len(name) > first:
            yield name
            name = ""
        cells = (f"{text:{align}{width}}" for text, width in zip(row[1:], widths))
        yield "  ".join([name.ljust(first), *cells]).rstrip()


def _checks(report: Report, names: Sequence[str]) -> Iterator[str]:
    full = [result.name for result in report.ranked]
    short = [PurePath(name).name or name for name in full]  # without an owner or a folder
    rows = [
        [name, *(cell(check) for check in result.checks if check.name in names)]
        for name, result in zip(short if len(set(short)) == len(full) else full, report.ranked)
    ]
    return _table([["tokenizer", *names], *rows], "<")


def _faults_here(result: Inspected) -> Iterator[str]:
    for check in result.checks:
        if check.status == "here":
            yield _wrapped(f"{check.name}: {check.finding}", f"  {SIGNS['here']} ")
            if check.name == "lossy" and result.changes:
                file, line, character, went_in, came_back = result.changes[0]
                change = f"{went_in} came back as {came_back or 'nothing'}"
                yield _wrapped(f"{file}, line {line:,}, at {character}: {change}", "    ")


def problems(report: Report) -> list[str]:
    """What a reader must know before trusting the totals."""
    lines = [_wrapped(notice.message, "Warning: ") for notice in report.files.notices()]
    lines += [_wrapped(f"{r.name}: {r.assumed}", "Note: ") for r in report.ranked if r.assumed]
    alike: dict[str, list[str]] = {}
    for one in report.files.skipped:
        alike.setdefault(one.cause, []).append(one.file)
    causes = list(alike)
    lines += [_wrapped(f"{listed(alike[c])}: {c}.", "Skipped: ") for c in causes[:_MOST_SKIPPED]]
    if more := sum(len(alike[cause]) for cause in causes[_MOST_SKIPPED:]):
        lines.append(f"Skipped: {more:,} more, which --json and --html list.")
    return lines


def as_text(report: Report) -> str:
    headings, rows = report.costs()
    here = [
        line
        for result in report.ranked
        if result.faults(["here"])
        for line in [printable(result.name), *_faults_here(result)]
    ]
    parts = [
        [_wrapped(f"{report.subject()} The cheapest is first.")],
        list(_table([headings, *rows], ">")),
        [_wrapped(caution)] if (caution := report.caution()) else [],
        problems(report),
        [_wrapped(f"{report.prices()} {FLOOR}")],
        ["For a buyer (✗ touches these files, • would touch other text)"],
        list(_checks(report, FOR_BUYERS)),
        here,
        ["For its maker (no reason to choose one or the other)"],
        list(_checks(report, FOR_MAKERS)),
        [_wrapped(verdict)] if (verdict := report.verdict()) else [],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)
