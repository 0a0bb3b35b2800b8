"""Finding that an answer fails only because of what an earlier call left behind."""

from collections.abc import Callable
from dataclasses import replace

from grader.checking.attempt import Attempt
from grader.checking.causes import diagnose
from grader.checking.diagnosis import find_fault
from grader.checking.expected import Expected
from grader.checking.verdict import Verdict

_SAYS = (
    "This case passes when it is your code's very first call, so something is remembered between "
    "calls. Make that inside the function. A cache may stay outside only if its key holds every "
    "argument that the result depends on."
)


def blame_memory(
    verdict: Verdict, attempt: Attempt, expected: Expected, run_alone: Callable[[int], Attempt]
) -> Verdict:
    """`run_alone` defines the answer anew, and runs it on the case of that number only."""
    if verdict.status != "failed" or not verdict.rows or not attempt.keeps:
        return verdict
    shown = diagnose(verdict.name, attempt, expected)
    if shown.trial.case.timed:
        return verdict
    alone = run_alone(shown.number).outcomes
    if not alone or find_fault(shown.trial.case, alone[0], shown.trial.expected):
        return verdict
    note = f"What lasts from call to call: {', '.join(f'`{name}`' for name in attempt.keeps[:5])}."
    return replace(verdict, mistake="remembered_between_calls", advice=_SAYS, note=note)
