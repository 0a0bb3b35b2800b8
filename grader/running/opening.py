"""Putting back a lesson's opening cell, whose imports every answer's signature needs."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from course.syllabus import Lesson
from grader import catalog, cells
from grader.running.reading import code_of, defined_in, read_code, read_notebook


def setup_cells(lesson: Lesson) -> list[str]:
    """The source of each cell that the shipped lesson tags as set-up."""
    shipped = read_notebook(lesson.notebook)["cells"]
    return code_of([cell for cell in shipped if cells.SETUP in cell["metadata"].get("tags", ())])


def _above_the_answers(code: Sequence[str], lesson: Lesson) -> list[str]:
    names = catalog.names(lesson)
    return list(takewhile(lambda source: defined_in(source).isdisjoint(names), code))


@cache
def _opening(lesson: Lesson) -> tuple[str, ...]:
    setup = setup_cells(lesson)
    return tuple(s for s in _above_the_answers(read_code(lesson.notebook), lesson) if s in setup)


def with_opening(code: Sequence[str], lesson: Lesson) -> list[str]:
    """The code, after any opening cell that was deleted, changed or moved below an answer.

    A kernel that has once run the cell does not miss it, so the student sees nothing wrong.
    Their own statements come later, and so still have the last word.
    """
    above = _above_the_answers(code, lesson)
    return [*(source for source in _opening(lesson) if source not in above), *code]
