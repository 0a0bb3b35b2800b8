"""The quiz files of a class bundle: the questions as they are, less every graded one's key."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from course.errors import CourseError
from course.files import write_whole
from course.syllabus import NOTEBOOKS, find_lesson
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


def bundle_files(graded_lessons: Iterable[int]) -> dict[str, str]:
    """The files that a class bundle must hold in place of ours, by path under `grader/quizzes`.

    The graded questions of `graded_lessons` still display, but have no marks, explanations or
    formulas. The modules that only those formulas call have an empty text: leave them out.
    """
    graded = {find_lesson(lesson).number for lesson in graded_lessons}
    files = {"solvers.py": (_HERE / "solvers.py").read_text(encoding="utf-8")}
    for lesson in NOTEBOOKS:
        path = bank_path(lesson.number)
        data = read_data(path)
        if lesson.number in graded:
            data["questions"] = [
                _without_key(entry) if entry.get("graded") else entry for entry in data["questions"]
            ]
            if (_HERE / (module := f"graded_solvers/lesson_{lesson.number}.py")).exists():
                files[module] = ""
        files[f"banks/{path.name}"] = yaml.safe_dump(data, allow_unicode=True, sort_keys=False)
    return files


def write_bundle_banks(folder: Path, graded_lessons: Iterable[int]) -> None:
    """Take the keys out of `folder`, which is the bundle's own copy of `grader/quizzes`."""
    if folder.resolve() == _HERE:
        raise CourseError(f"{folder} is the installed course. Give a copy: its keys get erased.")
    for name, text in bundle_files(graded_lessons).items():
        if text:
            write_whole(folder / name, text)
        else:
            (folder / name).unlink(missing_ok=True)
    for compiled in list(folder.rglob("__pycache__")):
        shutil.rmtree(compiled)
