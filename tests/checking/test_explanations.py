"""Answers written from the lessons' pages: each gets the verdict and the cause that it should."""

from pathlib import Path

import pytest

from benchmarks.answers import judge, read_answers
from grader import catalog, reference
from grader.checking.arguments import arguments_of
from grader.checking.attempt import parameter_names
from grader.checking.evidence import Rule
from grader.checking.report import as_text

FILES = sorted((Path(__file__).parent.parent / "answers").glob("*.jsonl"))
ANSWERS = {
    f"{answer['exercise']}-{path.stem}-{line}": answer
    for path in FILES
    for line, answer in enumerate(read_answers(path), 1)
}
every_exercise = pytest.mark.parametrize("name", catalog.all_names())


def marked(key):
    return pytest.param(key, marks=[pytest.mark.slow] if ANSWERS[key].get("slow") else [])


@pytest.mark.parametrize("key", [marked(key) for key in ANSWERS])
def test_an_answer_gets_its_verdict_and_its_cause(key):
    answer = ANSWERS[key]
    verdict = judge(answer["exercise"], answer["source"])
    report = as_text(verdict)
    assert (verdict.status == "passed") == answer["right"], report
    assert verdict.mistake == answer.get("mistake"), report
    assert [text for text in answer.get("shows", ()) if text not in report] == [], report


@every_exercise
def test_each_cause_has_an_answer_that_shows_it(name):
    module = catalog.explanation(name)
    rules = {rule.name for rule in vars(module).values() if isinstance(rule, Rule)}
    shown = {answer.get("mistake") for answer in ANSWERS.values()}
    assert rules and rules - shown == set()


@every_exercise
def test_the_arguments_of_every_case_fit_the_answer(name):
    parameters = parameter_names(reference.answer(name))
    assert {len(arguments_of(case)) for case in catalog.cases(name)} == {len(parameters)}
