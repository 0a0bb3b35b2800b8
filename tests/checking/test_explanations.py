"""Answers written from the lessons' pages: each gets the verdict and the cause that it should.

Only a sample runs by default. After changing a rule, run all of its exercise's answers:

    pytest tests/checking/test_explanations.py -m "slow or not slow" -k EXERCISE
"""

from functools import cache
from pathlib import Path

import pytest

from benchmarks.answers import judge, read_answers
from grader import catalog, reference
from grader.checking.arguments import arguments_of
from grader.checking.attempt import parameter_names
from grader.checking.report import as_text
from grader.exercise_kit.evidence import Rule

FILES = sorted((Path(__file__).parent.parent / "answers").glob("*.jsonl"))
ANSWERS = {
    f"{answer['exercise']}-{path.stem}-{line}": answer
    for path in FILES
    for line, answer in enumerate(read_answers(path), 1)
}
every_exercise = pytest.mark.parametrize("name", catalog.all_names())


def default_sample():
    """The answers that the check once let through, the quick right ones, and a few wrong ones."""
    for name in catalog.all_names():
        own = {key: answer for key, answer in ANSWERS.items() if answer["exercise"] == name}
        yield from (key for key in own if own[key].get("once_passed"))
        quick = [key for key in own if not own[key].get("slow") and not own[key].get("once_passed")]
        yield from (key for key in quick if own[key]["right"])
        wrong = [key for key in quick if not own[key]["right"]]
        yield from wrong[:1] + wrong[len(wrong) // 2 :][:1] + wrong[-1:]


def in_tiers():
    sample = set(default_sample())
    return [pytest.param(key, marks=() if key in sample else pytest.mark.slow) for key in ANSWERS]


@pytest.mark.lengthy
@pytest.mark.parametrize("key", in_tiers())
def test_an_answer_gets_its_verdict_and_its_cause(key):
    answer = ANSWERS[key]
    verdict = judge(answer["exercise"], answer["source"])
    report = as_text(verdict)
    assert (verdict.status == "passed") == answer["right"], report
    assert verdict.mistake == answer.get("mistake"), report
    assert [text for text in answer.get("shows", ()) if text not in report] == [], report
    assert [text for text in answer.get("omits", ()) if text in report] == [], report


@cache
def callers(name):
    """The later exercises whose reference answers call this one, directly or through another."""
    found = [name]
    for later in catalog.names(catalog.lesson_of(name)):
        source = reference.answer_source(later)
        if name in catalog.names_before(later) and any(f"{each}(" in source for each in found):
            found.append(later)
    return found[1:]


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "key",
    [key for key, answer in ANSWERS.items() if answer["right"] and callers(answer["exercise"])],
)
def test_a_right_answer_serves_the_exercises_that_call_it(key):
    name, source = ANSWERS[key]["exercise"], ANSWERS[key]["source"]
    too_slow_for = ANSWERS[key].get("too_slow_for", ())
    for later in callers(name):
        verdict = judge(later, reference.answer_source(later), **{name: source})
        assert (verdict.status == "passed") == (later not in too_slow_for), as_text(verdict)
        assert verdict.status == "passed" or f"`{name}`" in verdict.advice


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
