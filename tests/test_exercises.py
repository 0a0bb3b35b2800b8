"""The checks are themselves tested."""

import doctest

import pytest

from course.syllabus import NOTEBOOKS
from grader import catalog, reference
from grader.authoring.audit import omissions, trials
from grader.authoring.expectations import expect
from grader.authoring.mutants import mutants, mutate
from grader.checking.expected import Expected, load_expected
from grader.checking.report import as_text

every_exercise = pytest.mark.parametrize("name", catalog.all_names())


def misjudged(name, expected):
    return [f"{t.answer}: {as_text(t.verdict)}" for t in trials(name, expected) if not t.sound]


def test_the_course_has_enough_exercises():
    assert min(len(catalog.names(lesson)) for lesson in NOTEBOOKS) >= 6
    assert len(catalog.all_names()) >= 45


def test_no_two_lessons_share_an_exercise_name():
    files = [path.stem for path in catalog.FOLDER.glob("*/[A-Za-z]*.py")]
    assert sorted(files) == sorted(catalog.all_names())


# Their checks measure speed or memory, draw many samples, or work through whole vocabularies.
LENGTHY = [
    "train",
    "train_fast",
    "encode",
    "encode_fast",
    "encode_special",
    "encode_stream",
    "chunked_loss",
    "sample",
    "generate",
    "generate_cached",
    "release_audit",
    "learn_merges",
    "write_ids",
]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.lengthy if name in LENGTHY else ())
        for name in catalog.all_names()
    ],
)
def test_right_answers_pass_and_each_mistake_is_named(name):
    assert omissions(name) == []
    assert misjudged(name, load_expected(name)) == []


@every_exercise
def test_the_example_on_the_page_is_true(name):
    module = reference.answers_module(name)
    found = doctest.DocTestFinder().find(reference.answer(name), name, globs=dict(vars(module)))
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    results = [runner.run(test) for test in found]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


@pytest.mark.slow
@every_exercise
def test_hidden_cases_judge_alike(name):
    assert misjudged(name, expect(name, seed=20_261)) == []


@pytest.mark.slow
@every_exercise
def test_no_mutant_survives_that_behaves_differently(name):
    result = mutate(name, load_expected(name))
    assert result.problems == []
    assert result.mutants > result.equivalent


def test_mutation_changes_code_and_leaves_docstrings_alone():
    labels = [label for label, _ in mutants('def f(a):\n    "doc"\n    return a < 1')]
    assert {label.split("-> return ")[1] for label in labels} == {
        "a <= 1",
        "a >= 1",
        "a < 2",
        "a < 0",
    }


def test_mutation_exposes_a_weak_check(monkeypatch):
    only_first = catalog.cases("best_pair")[:1]
    monkeypatch.setattr(catalog, "cases", lambda name, seed=0: only_first)
    weak = Expected(0, ["counts"], load_expected("best_pair").values[:1], {})
    assert any("min(counts" in problem for problem in mutate("best_pair", weak).problems)
