"""Notebooks as a learner would leave them, and the command line, for tests."""

import os
import subprocess
import sys
import textwrap

import nbformat

from course.syllabus import find_lesson
from grader import catalog, cells, reference


def answered(number, solved=True, **answers):
    """A lesson with every answer right, or every one blank, but for those given."""
    lesson = find_lesson(number)
    notebook = nbformat.read(lesson.notebook, 4)
    by_id = {cell.id: cell for cell in notebook.cells}
    for name in catalog.names(lesson):
        if name in answers:
            by_id[cells.answer_id(name)].source = textwrap.dedent(answers[name]).strip()
        elif solved:
            by_id[cells.answer_id(name)].source = reference.answer_source(name)
    return notebook


def save(notebook, folder):
    path = folder / find_lesson(notebook.metadata.token_school.lesson).filename
    nbformat.write(notebook, path)
    return path


def command(*arguments, cwd=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "grader", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
        stdin=subprocess.DEVNULL,
    )


OVERLAPPING_MERGE = """
def merge(word, pair):
    out = []
    for i, token in enumerate(word):
        if word[i:i + 2] == pair:
            out.append(b"".join(pair))
        elif i == 0 or word[i - 1:i + 1] != pair:
            out.append(token)
    return tuple(out)
"""
