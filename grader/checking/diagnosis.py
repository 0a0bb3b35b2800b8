"""Deciding each case, and recognising a known mistake by the marks that it leaves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.checking.attempt import Attempt, Outcome
from grader.checking.cases import Case, Wrong
from grader.checking.expected import KnownMistake
from grader.checking.plain import digest, equal, wrong_type

# A mistake is named only if the answer goes wrong in the same way on most of the mistake's own
# failing cases, and known mistakes together account for most of the answer's.
_SHARE_OF_ITS_OWN = 0.8
_SHARE_EXPLAINED = 0.7


@dataclass(frozen=True)
class Fault:
    """How an answer failed one case."""

    outcome: Outcome
    why: str = ""  # empty where the two results side by side say it all
    evidence: Any = None

    def mark(self, by_message: bool) -> str:
        outcome = self.outcome
        if outcome.kind == "raised" and by_message:
            return digest(outcome.text)
        return digest([outcome.kind, self.evidence])


def _type_sentence(actual: Any, expected: Any) -> str:
    if actual is None and expected is not None:
        return "Your answer returned None. Does every path through it end in a `return`?"
    problem = wrong_type(actual, expected)
    return f"The type is wrong: {problem}." if problem else ""


def _judge(case: Case, outcome: Outcome, expected: Any) -> Fault | None:
    actual = outcome.value
    if case.judge is None:
        if equal(actual, expected, case.tolerance):
            return None
        return Fault(outcome, _type_sentence(actual, expected), actual)
    try:
        case.judge(actual, expected)
    except Wrong as wrong:
        return Fault(outcome, wrong.why, wrong.kind)
    except Exception:  # the judge met a form that no right answer has
        why = _type_sentence(actual, expected) or "The result does not have the form asked for."
        return Fault(outcome, why, why)
    return None


def find_fault(case: Case, outcome: Outcome, expected: Any) -> Fault | None:
    """None if the case passed."""
    wanted = case.raises.__name__ if case.raises else None
    if outcome.kind == "raised":
        classes = outcome.value if isinstance(outcome.value, list) else []
        return None if wanted in classes else Fault(outcome, evidence=classes[:1])
    if outcome.kind != "value":
        return Fault(outcome, outcome.text, outcome.value)
    if wanted:
        return Fault(outcome, f"This input should raise {wanted}.", outcome.value)
    return _judge(case, outcome, expected)


def find_faults(cases: tuple[Case, ...], attempt: Attempt, values: list[Any]) -> dict[int, Fault]:
    """The faults by case number, smallest input first."""
    found = map(find_fault, cases, attempt.outcomes, values)
    return {number: fault for number, fault in enumerate(found) if fault}


def recognise(
    faults: Mapping[int, Fault], mistakes: Mapping[str, KnownMistake], total: int
) -> tuple[str, int] | None:
    """The known mistake that the faults on `total` cases show, and the first case that shows it."""
    if sum(fault.outcome.kind == "raised" for fault in faults.values()) == total:
        # What raises on every input is not explained by a mistake that gets through some.
        mistakes = {name: known for name, known in mistakes.items() if len(known.marks) == total}
    marks = {
        by_message: {number: fault.mark(by_message) for number, fault in faults.items()}
        for by_message in {mistake.by_message for mistake in mistakes.values()}
    }
    shared = {}
    for name, mistake in mistakes.items():
        seen = marks[mistake.by_message]
        same = {number for number, mark in mistake.marks.items() if seen.get(number) == mark}
        if same and len(same) >= _SHARE_OF_ITS_OWN * len(mistake.marks):
            shared[name] = same
    if not shared or len(set().union(*shared.values())) < _SHARE_EXPLAINED * len(faults):
        return None

    def likeness(name: str) -> float:
        return len(shared[name]) / len(faults.keys() | mistakes[name].marks.keys())

    best = max(shared, key=lambda name: (-min(shared[name]), likeness(name)))
    return best, min(shared[best])
