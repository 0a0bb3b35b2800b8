"""A class that the release graded opens whole, and so do the other files that it wrote."""

import csv
import json
import shutil
from dataclasses import asdict, replace

import pytest

from course.types import Pair, Word
from grader import catalog
from grader.checking.expected import Expected
from grader.checking.live import check_answer
from grader.classroom import assignments, gradescope
from grader.classroom.folder import ClassFolder
from grader.classroom.paper import Paper, course_digest
from grader.classroom.results import Results
from grader.classroom.samples import right_answer, with_answers
from grader.quizzes.bank import read_bank
from grader.quizzes.draw import pose
from grader.quizzes.keys import explanation
from grader.running.reading import read_notebook
from tests.classroom.classes import (
    FILE,
    LESSON,
    exercise,
    feedback,
    grade,
    hand_in,
    merge_after,
    school,
)
from tests.notebooks import OVERLAPPING_MERGE
from tests.released.comparing import lost


@pytest.fixture
def folder(stored):
    return stored / "class"


@pytest.fixture
def paper(stored):
    """The assignment as the release stored it, with the class's hidden values."""
    return Paper.loads((stored / "gradescope/source/paper.json").read_text(encoding="utf-8"))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{**row, "review": bool(row["review"])} for row in csv.DictReader(file)]


def assert_export_is_unchanged(folder):
    school("export", folder, "-o", folder / "today.csv")
    old = rows(folder / "exports" / "grades.csv")
    assert [row["total"] for row in old] == ["18.5", "6.5", ""]
    assert lost(old, rows(folder / "today.csv")) == []
    assert "Look at aaa." in feedback(folder, "student-b")


def wrong_on_a_hidden_case(stored, paper):
    """student-a's notebook, with a `merge` that fails on one of this class's cases and no other."""
    hidden = Expected.loads(paper.hidden["merge"])
    arguments = catalog.cases("merge", hidden.seed)[len(hidden.values) - 1].args
    assert arguments not in [case.args for case in catalog.cases("merge")]
    merge = merge_after(f"if (word, pair) == {arguments!r}: return ()")
    return with_answers(read_notebook(stored / "download" / "student-a" / FILE), {"merge": merge})


def test_results_load_with_every_field(folder):
    results = Results(ClassFolder.open(folder), LESSON)
    assert [result.key for result in results] == ["student-a", "student-b", "student-c"]
    for result in results:
        old = json.loads((results.folder / f"{result.key}.json").read_bytes())
        del old["version"]
        assert lost(old, json.loads(json.dumps(asdict(result)))) == []


def test_export_gives_the_same_numbers(folder):
    assert_export_is_unchanged(folder)


def test_grading_again_keeps_the_points_and_the_marks_by_hand(folder, stored, seen):
    graded = grade(folder, stored / "download", "--force")
    assert lost(seen["grade"]["submissions"], list(graded.values())) == []
    assert_export_is_unchanged(folder)


def test_a_new_upload_meets_the_classs_own_hidden_cases(folder, stored, paper):
    right = read_notebook(stored / "download" / "student-a" / FILE)
    uploads = {"student-d": right, "student-e": wrong_on_a_hidden_case(stored, paper)}
    graded = grade(folder, hand_in(stored / "later", uploads))
    assert (graded["student-d"]["points"], graded["student-d"]["max_points"]) == (15, 19)
    assert exercise(graded["student-e"], "merge")["status"] == "failed"
    assert graded["student-e"]["points"] == 10
    assert_export_is_unchanged(folder)


def test_init_again_loses_nothing(folder, paper):
    secret = ClassFolder(folder).secret_file.read_bytes()
    school("init", folder)
    assert ClassFolder(folder).secret_file.read_bytes() == secret
    today = assignments.prepare(ClassFolder.open(folder), LESSON)
    assert replace(today, hidden=paper.hidden, given=paper.given, course=paper.course) == paper
    for name, text in paper.hidden.items():
        old, new = Expected.loads(text), Expected.loads(today.hidden[name])
        assert (new.seed, new.values[: len(old.values)]) == (old.seed, old.values), name
    assert_export_is_unchanged(folder)


def test_a_gradescope_assignment_grades_by_its_stored_values(stored, paper, seen):
    # An autograder brings its own wheel, and refuses any other version of the checks.
    root, current = stored / "gradescope", replace(paper, course=course_digest(LESSON))
    (root / "source" / "paper.json").write_text(current.dumps(), encoding="utf-8")

    def results():
        gradescope.main(root)
        return json.loads((root / "results" / "results.json").read_bytes())

    shutil.copytree(stored / "download" / "student-b", root / "submission")
    assert lost(seen["gradescope"], results()) == []
    hand_in(root, {"submission": wrong_on_a_hidden_case(stored, paper)})
    scores = {test["name"]: test["score"] for test in results()["tests"]}
    assert {name: scores[name] for name in paper.points} == paper.points | {"merge": 0}


def test_a_question_bank_loads_and_its_questions_can_be_asked(stored):
    bank = read_bank(stored / "bank.yaml", 2)
    assert (len(bank.questions), len(bank.interviews)) == (10, 2)
    assert all(explanation(pose(question, 1)) for question in bank.questions)


def test_an_expected_values_file_passes_an_answer_and_names_a_mistake(stored):
    expected = Expected.loads((stored / "merge.json").read_text(encoding="utf-8"))

    def verdict(source):
        namespace = {"Word": Word, "Pair": Pair}
        exec(source, namespace)
        return check_answer("merge", namespace, expected)

    assert verdict(right_answer("merge")).status == "passed"
    assert verdict(OVERLAPPING_MERGE).mistake == "overlapping_merge"
