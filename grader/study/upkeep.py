"""Updating and resetting a workspace's notebooks. Nothing is changed before it is backed up."""

import json
import tempfile
import time
from pathlib import Path

from course.errors import CourseError
from course.files import write_whole
from course.syllabus import Lesson
from grader import catalog, cells
from grader.running.reading import defined_in, read_notebook, read_saved
from grader.study.merging import Notebook, counterparts, merge_notebooks
from grader.workspace import find_workspace, notebook_path


def _replace(lesson: Lesson, content: bytes) -> Path | None:
    """Write a lesson's notebook, and return where the old one was put."""
    path, backup = notebook_path(lesson), None
    if path.exists():
        backups = find_workspace() / "backups"
        backups.mkdir(exist_ok=True)
        folder = tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d_%H%M%S_"), dir=backups)
        backup = Path(folder) / path.name
        write_whole(backup, read_saved(path))
    write_whole(path, content)
    return backup


def _as_bytes(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
    return text.encode("utf-8", "backslashreplace")  # which, inside JSON, is the right escape


def _learners(lesson: Lesson) -> Notebook:
    try:
        notebook = read_notebook(notebook_path(lesson))
    except CourseError as error:
        raise CourseError(
            f"{error} It is left as it is; `token-school reset {lesson.number}` backs it up "
            "and puts a blank one in its place."
        ) from error
    metadata = notebook.get("metadata")
    marks = metadata.get("token_school") if isinstance(metadata, dict) else None
    if isinstance(marks, dict) and marks.get("format", cells.FORMAT) != cells.FORMAT:
        raise CourseError(f"{lesson.filename} is from a newer Token School, and is left as it is.")
    return notebook


def _content(notebook: Notebook) -> list[object]:
    """What an update can change. JupyterLab itself rewrites the rest at every save."""
    return [
        (cell.get("id"), cells.source_of(cell), (cell.get("metadata") or {}).get("nbgrader"))
        for cell in notebook["cells"]
    ]


def update_lesson(lesson: Lesson) -> Path | None:
    """Bring a notebook up to date. Return its backup, or None if it was current already."""
    old = _learners(lesson)
    merged = merge_notebooks(old, read_notebook(lesson.notebook))
    return None if _content(merged) == _content(old) else _replace(lesson, _as_bytes(merged))


def reset_lesson(lesson: Lesson) -> Path | None:
    return _replace(lesson, lesson.notebook.read_bytes())


def reset_exercise(name: str) -> tuple[Path | None, bool]:
    """Put back one stub and its check. Return the backup, and whether another cell defines it."""
    lesson = catalog.lesson_of(name)
    if not notebook_path(lesson).exists():
        return reset_lesson(lesson), False
    notebook, blank = _learners(lesson), read_notebook(lesson.notebook)
    ids = (cells.answer_id(name), cells.check_id(name))
    places = [place for place, cell in enumerate(blank["cells"]) if cell["id"] in ids]
    if not counterparts(notebook["cells"], blank["cells"]).keys() >= set(places):
        notebook = merge_notebooks(notebook, blank)  # which puts deleted cells back
    found = counterparts(notebook["cells"], blank["cells"])
    for place in places:
        notebook["cells"][found[place]] = blank["cells"][place]
    notebook["nbformat_minor"] = blank["nbformat_minor"]  # the first with cell ids
    code = [cells.source_of(cell) for cell in notebook["cells"] if cell.get("cell_type") == "code"]
    repeated = sum(name in defined_in(source) for source in code) > 1
    return _replace(lesson, _as_bytes(notebook)), repeated
