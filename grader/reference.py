"""The grader's one door to `solutions`, which a class bundle does not have."""

import ast
import importlib
from pathlib import Path
from types import ModuleType
from typing import Any

from course.errors import CourseError
from course.syllabus import Lesson
from grader import catalog


def _folder() -> Path | None:
    try:
        import solutions.mistakes
    except ImportError:
        return None
    return Path(solutions.mistakes.__file__).parent.parent


def available() -> bool:
    return _folder() is not None


def folder() -> Path:
    if (found := _folder()) is None:
        raise CourseError("This copy of the course comes without the answers.")
    return found


def module_path(lesson: Lesson) -> Path:
    return folder() / f"{lesson.topic}.py"


def worked_notebook(lesson: Lesson) -> Path:
    return folder() / lesson.filename


def _import(name: str) -> ModuleType:
    return importlib.import_module(f"{folder().name}.{name}")


def answers_module(name: str) -> ModuleType:
    return _import(catalog.lesson_of(name).topic)


def answer(name: str) -> Any:
    return getattr(answers_module(name), name)


def answer_source(name: str) -> str:
    """An answer cell: the definition, the private helpers after it, and nbgrader's markers."""
    path = module_path(catalog.lesson_of(name))
    source = path.read_text(encoding="utf-8")
    lines = source.split("\n")
    starts = {
        node.name: min(part.lineno for part in [node, *node.decorator_list]) - 1
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and not node.name.startswith("_")
    }
    if name not in starts:
        raise CourseError(f"{path} does not define {name}.")
    end = min((start for start in starts.values() if start > starts[name]), default=len(lines))
    return "\n".join(lines[starts[name] : end]).strip()


def mistakes_module(name: str) -> ModuleType:
    return _import(f"mistakes.{catalog.lesson_of(name).topic}.{name}")


def _marked(name: str, mark: str) -> dict[str, Any]:
    module = mistakes_module(name)
    return {
        key: value
        for key, value in vars(module).items()
        if callable(value)
        and mark in getattr(value, "__dict__", ())
        and value.__module__ == module.__name__
    }


def mistakes(name: str) -> dict[str, Any]:
    """An exercise's known wrong answers by name. Each has its sentence in `says`."""
    return _marked(name, "says")


def second_answers(name: str) -> dict[str, Any]:
    return _marked(name, "also_right")
