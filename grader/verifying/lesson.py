"""Running a worked lesson's cells as plain Python, from the top, going on after a failure."""

import json
import linecache
import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import torch

from course import model as lab
from course.model.devices import synchronize
from course.syllabus import Lesson
from grader import cells, mode, reference
from grader.verifying.report import Part

_MOST_CHARACTERS = 1_000  # of an error


@dataclass(frozen=True)
class Cell:
    number: int  # as the worked notebook shows it, in the margin
    heading: str
    source: str
    is_check: bool = False

    @property
    def name(self) -> str:
        first_line = self.source.partition("\n")[0][:70]
        return f'Cell {self.number}, under "{self.heading}": {first_line}'


def worked_cells(lesson: Lesson) -> Iterator[Cell]:
    number, heading = 0, lesson.title
    for cell in json.loads(reference.worked_notebook(lesson).read_bytes())["cells"]:
        source = cells.source_of(cell)
        if cell["cell_type"] == "code":
            number += 1
            yield Cell(number, heading, source, cell["id"].startswith(cells.check_id("")))
        elif source.startswith("#"):
            heading = source.partition("\n")[0].lstrip("# ")


def describe_error(error: BaseException) -> str:
    """The error, after the lines of the lesson that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if frame.filename.startswith("<cell")] or frames[-1:]
    lines = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in ours[-3:]]
    return "\n".join([*lines, f"{type(error).__name__}: {error}".strip()[:_MOST_CHARACTERS]])


def _run(cell: Cell, namespace: dict[str, Any]) -> None:
    file = f"<cell {cell.number}>"
    linecache.cache[file] = (len(cell.source), None, cell.source.splitlines(keepends=True), file)
    exec(compile(cell.source, file, "exec"), namespace)
    if isinstance(device := namespace.get("device"), torch.device):
        synchronize(device)  # or a GPU's fault would be blamed on a later cell


def run_cells(
    code: Iterable[Cell], part: Part, before_each: Callable[[], object] = lambda: None
) -> dict[str, Any]:
    """Note in `part` what the cells find, and return their variables."""

    def conclude(claim: str, holds: bool, measured: str) -> None:
        """The real one raises, which would lose the rest of the cell."""
        part.conclusions.append({"claim": claim, "holds": bool(holds), "measured": measured})
        if not holds:
            part.fail(f"This run does not support the claim. {claim}: {measured}")

    namespace: dict[str, Any] = {"__name__": "__main__"}
    with patch.dict(os.environ, mode.WORKED), patch.object(lab, "conclude", conclude):
        for cell in code:
            part.running = cell.name
            before_each()
            try:
                _run(cell, namespace)
            except Exception as error:
                part.fail(describe_error(error))
            else:
                part.cells += 1
                part.checks += cell.is_check
    return namespace
