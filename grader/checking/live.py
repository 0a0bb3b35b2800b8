"""Checking an answer that is already defined in this process."""

from collections.abc import Mapping
from typing import Any

from grader.checking.attempt import run_cases
from grader.checking.expected import Expected, load_expected
from grader.checking.verdict import Verdict, blame_earlier, decide


def check_answer(
    name: str, namespace: Mapping[str, Any], expected: Expected | None = None
) -> Verdict:
    """The verdict on `namespace[name]`, on the visible cases unless `expected` is for others."""
    expected = expected or load_expected(name)
    attempt = run_cases(name, namespace, expected.parameters, expected.seed)
    verdict = decide(name, attempt, expected)
    return blame_earlier(verdict, attempt, lambda other: check_answer(other, namespace))
