"""The quiz files of a class bundle: the questions as they are, less every graded one's key."""

import ast
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from course.errors import CourseError
from course.files import write_whole
from course.syllabus import LESSONS, find_lesson
from grader.quizzes.bank import bank_path, read_data

_HERE = Path(__file__).resolve().parent
# What may be shown is listed, so that a field added later is secret until someone says otherwise.
_PUBLIC = (
    "name",
    "kind",
    "section",
    "graded",
    "draw",
    "let",
    "prompt",
    "unit",
    "tolerance",
    "split",
)


def _without_key(entry: dict[str, Any]) -> dict[str, Any]:
    public = {field: entry[field] for field in _PUBLIC if field in entry}
    if "options" in entry:  # sorted, because authors write the right one first
        texts = sorted(option["text"] for option in entry["options"])
        public["options"] = [{"text": text} for text in texts]
    return public | {"withheld": True}


def _solvers_named_in(banks: str) -> str:
    source = (_HERE / "solvers.py").read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    for node in reversed(ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and not re.search(rf"\b{node.name}\(", banks):
            del lines[node.lineno - 1 : node.end_lineno]
    return re.sub(r"\n{4,}", "\n\n\n", "".join(lines)).rstrip() + "\n"


def bundle_files(graded_lessons: Iterable[int]) -> dict[str, str]:
    """The files that a class bundle must hold in place of ours, by path under `grader/quizzes`.

    The graded questions of `graded_lessons` still display, but have no marks, explanations or
    formulas, and the functions that only those formulas called are gone.
    """
    graded = {find_lesson(lesson).number for lesson in graded_lessons}
    files = {}
    for lesson in LESSONS:
        path = bank_path(lesson.number)
        data = read_data(path)
        if lesson.number in graded:
            data["questions"] = [
                _without_key(entry) if entry.get("graded") else entry for entry in data["questions"]
            ]
        files[f"banks/{path.name}"] = yaml.safe_dump(data, allow_unicode=True, sort_keys=False)
    return files | {"solvers.py": _solvers_named_in("".join(files.values()))}


def write_bundle_banks(folder: Path, graded_lessons: Iterable[int]) -> None:
    """Take the keys out of `folder`, which is the bundle's own copy of `grader/quizzes`."""
    if folder.resolve() == _HERE:
        raise CourseError(f"{folder} is the installed course. Give a copy: its keys get erased.")
    for name, text in bundle_files(graded_lessons).items():
        write_whole(folder / name, text)
    if (folder / "__pycache__").is_dir():
        shutil.rmtree(folder / "__pycache__")
