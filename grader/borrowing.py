"""Carrying an answer into a later lesson: the learner's own if it passes, or else a stand-in."""

import importlib
import sys
from typing import Any

from course.errors import CourseError
from grader import catalog, mode
from grader.checking.live import check_answer
from grader.checking.watch import borrowed_module
from grader.running.program import Program
from grader.running.reading import read_code
from grader.workspace import notebook_path


def stand_in(name: str) -> Any:
    """A real library behind the exercise's signature, or None if no later lesson needs one."""
    module = f"course.standins.{catalog.lesson_of(name).topic}"
    try:
        return getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        return None


def own_answer(name: str) -> tuple[Any, str]:
    """The answer in the learner's saved notebook if it passes, or else None and the reason."""
    lesson = catalog.lesson_of(name)
    path = notebook_path(lesson)
    if mode.unattended() or not path.exists():
        return None, f"no answer from lesson {lesson.number} is at hand"
    try:
        program = Program(read_code(path), lesson)
    except CourseError as error:
        return None, str(error).rstrip(".")
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    token = mode.GRADING.set(True)
    try:
        namespace = vars(program.load(borrowed_module(lesson), [name]))
        verdict = check_answer(name, namespace)
    finally:
        mode.GRADING.reset(token)
    if verdict.status != "passed":
        return None, f"the one saved in lesson {lesson.number} does not pass yet"
    return namespace[name], ""
