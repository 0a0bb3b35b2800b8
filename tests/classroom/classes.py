"""Classes and submissions for the tests."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import nbformat

from course.syllabus import find_lesson
from grader import catalog, cli
from grader.classroom.demo.samples import right_answer, with_answers
from grader.running.reading import read_notebook

LESSON = find_lesson(2)
STEM, FILE = LESSON.stem, LESSON.filename
# The small class drops the two exercises that take longest to check.
NAMES = ("count_pretokens", "count_pairs", "best_pair", "merge")
SMALL = ("--lessons", 2, "--drop", "train", "build_ranks", "train_fast")
FULL = sum(catalog.exercise(name).points for name in NAMES)
COMMAND = (sys.executable, "-m", "grader", "class")


@dataclass
class Ran:
    code: int
    out: str
    err: str


def school(*arguments, expect=0):
    """`token-school class ...`, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = cli.main(["class", *map(str, arguments)])
    assert code == expect, err.getvalue()
    return Ran(code, out.getvalue(), err.getvalue())


def by_student(printed):
    return {entry["student"]: entry for entry in json.loads(printed)["submissions"]}


def grade(folder, download, *options, lesson=2):
    jobs = () if "--scheduler" in options else ("--jobs", 1)
    ran = school("grade", folder, download, "--lesson", lesson, "--json", *jobs, *options)
    return by_student(ran.out)


def statuses(entry):
    return {exercise["name"]: exercise["status"] for exercise in entry["exercises"]}


def exercise(entry, name):
    return next(found for found in entry["exercises"] if found["name"] == name)


def blank(folder, lesson=LESSON):
    return read_notebook(folder / "release" / lesson.stem / lesson.filename)


def solved(folder, lesson=LESSON, **instead):
    right = {name: right_answer(name) for name in catalog.names(lesson)}
    return with_answers(blank(folder, lesson), right | instead)


def code_cell(source):
    return dict(nbformat.v4.new_code_cell(source))


def merge_after(*lines):
    """A right `merge` that does something else first."""
    first = "\n".join(f"    {line}" for line in lines)
    right = right_answer("merge").replace("def merge", "def _merge")
    return f"{right}\n\ndef merge(word, pair):\n{first}\n    return _merge(word, pair)"


def hand_in(download, uploads):
    """One folder a student. An upload is a notebook, or its files by name."""
    for student, upload in uploads.items():
        for name, content in ({FILE: upload} if "cells" in upload else upload).items():
            path = Path(download, student, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(text.encode() if isinstance(text, str) else text)
    return download


def feedback(folder, student):
    return (folder / "feedback" / student / STEM / f"{STEM}.html").read_text(encoding="utf-8")


def nbgrader(cwd, *arguments):
    """Stock nbgrader, whose kernel is this environment's Python."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stderr
    return done


def gradebook(folder):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{folder / 'gradebook.db'}", "course")
