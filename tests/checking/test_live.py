"""A failing check does not keep the learner waiting, and an observer's notes reach the report."""

import json

import pytest

from grader import catalog
from grader.checking import live
from grader.checking.attempt import Attempt, run_cases
from grader.checking.cases import note
from tests.checking.test_verdicts import PARTS, merge_with, verdict

CALLS_MERGE = "def train(*args):\n    merge((b'a', b'b'), (b'a', b'b'))\n    return {}"


def test_a_slow_answer_is_cut_short_only_once_it_has_failed(monkeypatch):
    monkeypatch.setattr(live, "FAILING_SECONDS", -1)
    assert merge_with("return right(word, pair)").status == "passed"
    wrong = merge_with("return word")
    assert wrong.status == "failed" and "ended early" in wrong.note


def test_an_earlier_answer_is_not_blamed_for_running_out_of_time(monkeypatch):
    monkeypatch.setattr(live, "EARLIER_SECONDS", -1)
    assert "Mend that one first" not in verdict("train", *PARTS, CALLS_MERGE).advice


def test_an_earlier_answer_that_never_ends_is_blamed(monkeypatch):
    monkeypatch.setattr(live, "STALL_SECONDS", 0.1)
    monkeypatch.setattr(catalog.cases("train", 0)[0], "seconds", 0.1)
    endless = "def merge(word, pair):\n    while True: pass"
    found = verdict("train", *PARTS, endless, CALLS_MERGE)
    assert found.status == "timed_out" and "It calls `merge`" in found.advice


@pytest.mark.parametrize(
    ("body", "kind"), [("return ()", "value"), ("1 / 0", "raised"), ("while True: pass", "overrun")]
)
def test_a_note_outlives_its_case_however_that_ends(monkeypatch, body, kind):
    def observe(answer, *args):
        note("seen", seen := [])
        seen.append(b"later")
        return answer(*args)

    namespace = {}
    exec(f"def merge(word, pair):\n    {body}", namespace)
    monkeypatch.setattr(catalog.cases("merge", 0)[0], "observe", observe)
    monkeypatch.setattr(catalog.cases("merge", 0)[0], "seconds", 0.1)
    attempt = run_cases("merge", namespace, ["word", "pair"])
    first, *others = Attempt.from_json(json.loads(json.dumps(attempt.to_json()))).outcomes
    assert (first.kind, first.notes) == (kind, {"seen": [b"later"]})
    assert not any(other.notes for other in others)
