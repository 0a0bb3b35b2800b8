"""Small tests that the rules of lessons 3 and 4 are made from."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, wraps

from grader.checking.evidence import Rule, Test, Trial


def raised(trial: Trial, pattern: str) -> bool:
    return bool(re.search(pattern, trial.error))


def part_of(short: Iterable[object], long: Iterable[object]) -> bool:
    """Whether leaving items out of `long` can give `short`."""
    rest = iter(long)
    return all(item in rest for item in short)


def passes(trial: Trial, first: object) -> bool:
    """Whether the answer is right on a case that has this first argument."""
    return any(other.args[0] == first for other in trial.run.passed)


@lru_cache(maxsize=64)
def _found(rule: Rule, first: Trial) -> bool:
    return any(map(rule.holds, first.run.failed))


def anywhere(trial: Trial, *rules: Rule) -> bool:
    """Whether one of the rules holds on any failed trial of the same answer."""
    return any(_found(rule, trial.run.failed[0]) for rule in rules)


def unless(*rules: Rule) -> Callable[[Test], Test]:
    """Silence a test if one of these causes is found, since that would have the same effect."""
    return lambda test: wraps(test)(lambda trial: not anywhere(trial, *rules) and test(trial))


def throughout(test: Test) -> Test:
    """Let a test hold only if no failed trial refutes it. A trial on which it raises does not."""

    @lru_cache(maxsize=1)
    def unrefuted(first: Trial) -> bool:
        for trial in first.run.failed:
            with suppress(Exception):
                if not test(trial):
                    return False
        return True

    return wraps(test)(lambda trial: unrefuted(trial.run.failed[0]) and test(trial))
