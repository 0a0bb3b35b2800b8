"""Checking an answer that is already defined in this process.

Someone is waiting, so once an answer is known to fail, little more time goes on finding out why.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from grader import catalog
from grader.checking.attempt import Attempt, run_cases
from grader.checking.cases import Case
from grader.checking.causes import diagnose
from grader.checking.diagnosis import find_fault, find_faults
from grader.checking.expected import Expected, load_expected
from grader.checking.remembering import blame_memory
from grader.checking.verdict import Verdict, blame_earlier, decide

# In seconds of processor time.
FAILING_SECONDS = 1.5  # after this, an answer that has failed is given no further case
EARLIER_SECONDS = 0.8  # for the cases of all the earlier answers that it calls
STALL_SECONDS = 0.4  # for one of those cases, if the answer itself had to be stopped

REPORTED: dict[str, Case] = {}  # the case that each exercise's latest verdict showed

_CUT_SHORT = "Your answer is slow, so the check ended early. The other cases were not tried."


def _own_attempt(
    name: str, namespace: Mapping[str, Any], expected: Expected
) -> tuple[Attempt, bool]:
    """The answer's attempt, and whether it was cut short for being both slow and wrong."""
    cases = catalog.cases(name, expected.seed)
    deadline, judged, cut = time.thread_time() + FAILING_SECONDS, 0, False

    def before(case: Case, attempt: Attempt) -> float:
        nonlocal judged, cut
        if time.thread_time() > deadline:
            new = (part[judged:] for part in (cases, attempt.outcomes, expected.values))
            cut, judged = any(map(find_fault, *new)), len(attempt.outcomes)
        return 0 if cut else case.seconds

    return run_cases(name, namespace, expected.parameters, expected.seed, before=before), cut


def _earlier_verdicts(
    namespace: Mapping[str, Any], failed: Attempt
) -> Callable[[str], Verdict | None]:
    """Gives the verdict on an earlier answer, or None if no fault shows in the time allowed."""
    stopped = any(outcome.kind == "overrun" for outcome in failed.outcomes)
    left = EARLIER_SECONDS

    def verdict_of(name: str) -> Verdict | None:
        nonlocal left
        expected = load_expected(name)
        cases = catalog.cases(name, expected.seed)
        deadline = time.thread_time() + left

        def before(case: Case, attempt: Attempt) -> float:
            if attempt.outcomes and time.thread_time() > deadline:
                return 0
            return min(case.seconds, STALL_SECONDS) if stopped else case.seconds

        attempt = run_cases(name, namespace, expected.parameters, before=before)
        left = deadline - time.thread_time()
        faults = find_faults(cases, attempt, expected.values)
        if stopped and attempt.outcomes[-1].kind == "overrun":
            # A right answer may need longer on a large case. Only a stall on an early one, which
            # is small, shows a loop that never ends.
            last = len(attempt.outcomes) - 1
            if last >= len(cases) / 4:
                del faults[last]
        return decide(name, attempt, expected) if faults else None

    return verdict_of


def check_answer(
    name: str,
    namespace: Mapping[str, Any],
    expected: Expected | None = None,
    anew: Callable[[], Mapping[str, Any]] | None = None,
) -> Verdict:
    """The verdict on `namespace[name]`, on the visible cases unless `expected` is for others.

    `anew` runs the answer's definitions again, in a namespace that no call has touched.
    """
    wanted = expected or load_expected(name)
    attempt, cut = _own_attempt(name, namespace, wanted)
    verdict = decide(name, attempt, wanted)
    if not wanted.seed:
        REPORTED.pop(name, None)
        if verdict.rows:
            REPORTED[name] = diagnose(name, attempt, wanted).trial.case
    if anew:
        verdict = blame_memory(
            verdict, attempt, wanted, lambda at: run_cases(name, anew(), wanted.parameters, only=at)
        )
    if cut:
        verdict = replace(verdict, note=f"{verdict.note} {_CUT_SHORT}".strip())
    return blame_earlier(verdict, attempt, _earlier_verdicts(namespace, attempt))
