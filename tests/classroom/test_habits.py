"""A green check in a real kernel earns its points everywhere, whatever else the notebook holds."""

import copy
import json
import os
import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from course.syllabus import find_lesson
from grader import cells
from grader.borrowing import own_answer
from grader.progress import load_progress
from grader.study.standing import standing
from tests.classroom.classes import grade, hand_in, school, statuses
from tests.habits import FATAL, NAMES, notebook_with_habits
from tests.notebooks import answered, command, save

LESSON = find_lesson(1)


def green_checks(notebook, folder):
    """The exercises that pass at some check, when the notebook runs from top to bottom."""
    notebook = copy.deepcopy(notebook)
    NotebookClient(
        notebook,
        allow_errors=True,
        skip_cells_with_tag=FATAL,
        resources={"metadata": {"path": folder}},
    ).execute(env={**os.environ, "TOKEN_SCHOOL_WORKSPACE": str(folder)})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
    return set(re.findall(r"^(\w+): passed", shown, re.MULTILINE))


def passed(found):
    return {name for name, status in found.items() if status == "passed"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    school("init", folder := tmp_path_factory.mktemp("class") / "course", "--lessons", 1)
    return folder


@pytest.mark.parametrize(
    "seeds", [range(3), pytest.param(range(3, 40), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_no_green_check_without_points_and_none_for_a_wrong_answer(seeds, course, tmp_path):
    made = {f"seed-{seed}": notebook_with_habits(seed) for seed in seeds}
    uploads = {student: {LESSON.filename: nbformat.writes(nb)} for student, (nb, _) in made.items()}
    graded = grade(course, hand_in(tmp_path / "download", uploads), lesson=1)
    greens = 0
    for student, (notebook, wrong) in made.items():
        (folder := tmp_path / student).mkdir()
        green, earned = green_checks(notebook, folder), passed(statuses(graded[student]))
        assert (green - earned, wrong & (green | earned)) == (set(), set()), student
        greens += len(green)
    assert greens >= 4 * len(made)


def test_the_terminal_progress_and_mine_agree_with_the_kernel(workspace):
    notebook, _ = notebook_with_habits(1)
    path = save(notebook, workspace)
    green = green_checks(notebook, workspace)
    os.utime(path)  # as JupyterLab saves it after the run
    assert passed(standing(LESSON, load_progress()).statuses) == green

    files = {file: file.read_bytes() for file in workspace.glob("*.*") if file.is_file()}
    rows = json.loads(command("check", 1, "--json").stdout)["exercises"]
    assert passed({row["name"]: row["status"] for row in rows}) == green
    os.utime(path)
    assert passed(standing(LESSON, load_progress()).statuses) == green
    assert [bool(own_answer(name)[0]) for name in NAMES[1:3]] == [n in green for n in NAMES[1:3]]
    assert {file: file.read_bytes() for file in workspace.glob("*.*") if file.is_file()} == files


def test_mine_hands_over_the_answer_as_it_was_at_its_check(workspace):
    answer = "ENC = 'utf-8'\ndef text_sizes(text):\n    return len(text), len(text.encode(ENC))"
    notebook = answered(1, solved=False, text_sizes=answer)
    check = next(cell for cell in notebook.cells if cell.id == cells.check_id("text_sizes"))
    check.source += "\nENC = 'utf-16'"
    notebook.cells.insert(0, new_code_cell("import os\nos._exit(1)"))
    save(notebook, workspace)
    assert own_answer("text_sizes")[0]("é") == (1, 2)
