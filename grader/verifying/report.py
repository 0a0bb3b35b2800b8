"""What `verify` finds in each part of its run, and how that is printed."""

import json
import textwrap
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course.files import write_whole
from course.racing import Row

_MOST_FAILURES = 5  # in the text. One fault on a card can fail every cell after it


@dataclass
class Part:
    """The choice of a device, one lesson, or the benchmark. Its fields are those of `--json`."""

    name: str
    seconds: float = 0.0
    facts: dict[str, str] = field(default_factory=dict)
    cells: int = 0  # that ran to their end
    checks: int = 0  # that passed
    conclusions: list[dict[str, Any]] = field(default_factory=list)  # claim, holds, measured
    rows: list[dict[str, Any]] = field(default_factory=list)  # a `Row`'s fields
    skipped: dict[str, str] = field(default_factory=dict)  # what, and why
    failures: list[dict[str, str]] = field(default_factory=list)  # where, error
    running: str = "its start"  # where it is now, and "" once it has ended

    def fail(self, error: str) -> None:
        self.failures.append({"where": self.running, "error": error})

    def save(self, path: Path) -> None:
        write_whole(path, json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> "Part":
        return cls(**json.loads(path.read_bytes()))


def _row(row: Row) -> str:
    work, peer, ours, theirs, ratio, target = row.cells()
    text = f"{work}: {ours}, against {theirs} ({peer}). Ratio {ratio}{target and ', '}{target}"
    return text.replace("torch.", "")


def _line(label: str, text: str) -> str:
    head = f"  {label:11}"
    return head + textwrap.indent(text, " " * len(head)).lstrip()


def as_text(part: Part) -> str:
    summary = f"{part.name}: {'FAILED' if part.failures else 'passed'} in {part.seconds:.0f} s"
    if part.cells:
        summary += f". {part.cells} cells ran, and {part.checks} checks passed"
    lines = [summary, *(_line(label, fact) for label, fact in part.facts.items())]
    for found in part.conclusions:
        said = f"{found['claim']}: {found['measured']}"
        lines.append(_line("holds" if found["holds"] else "DIFFERS", said))
    lines += [_line("measured", _row(Row(**row))) for row in part.rows]
    lines += [_line("skipped", f"{what}: {why}") for what, why in part.skipped.items()]
    for failure in part.failures[:_MOST_FAILURES]:
        lines.append(_line("FAILED", f"{failure['where']}\n{failure['error']}"))
    if (more := len(part.failures) - _MOST_FAILURES) > 0:
        lines.append(_line("FAILED", f"{more} more, which --json lists"))
    return "\n".join(lines)


def closing_line(parts: list[Part]) -> str:
    if failed := [part.name for part in parts if part.failures]:
        return f"Not verified. These failed: {', '.join(failed)}."
    facts, minutes = parts[0].facts, sum(part.seconds for part in parts) / 60
    line = f"Verified on {facts['hardware']}, in {minutes:.1f} minutes."
    return f"{line} This says nothing about a GPU." if facts["device"] == "cpu" else line
