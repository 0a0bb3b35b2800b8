"""Ways to weigh a whole run, since one small case fits many a wrong explanation."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from grader.checking.evidence import Rule, Test, Trial


def holds(test: Test, trial: Trial) -> bool:
    return Rule("", "", test).holds(trial)


@lru_cache(maxsize=256)
def _share(test: Test, first: Trial, failed_only: bool) -> float:
    trials = [t for t in (first.run.failed if failed_only else first.run.trials) if t.returned]
    return sum(holds(test, trial) for trial in trials) / len(trials)


def throughout(test: Test) -> Test:
    """A test that also has to fit nearly every other result, right or wrong."""
    return lambda trial: test(trial) and _share(test, trial.run.trials[0], False) >= 0.9


def every_failure(test: Test) -> Test:
    """A test that also has to fit every other wrong result."""
    return lambda trial: test(trial) and _share(test, trial.run.trials[0], True) == 1


def any_of(*tests: Test) -> Test:
    return lambda trial: any(holds(test, trial) for test in tests)


def none_of(trial: Trial, *rules: Rule) -> bool:
    return not any(rule.holds(trial) for rule in rules)


@lru_cache(maxsize=256)
def _failures(test: Test, first: Trial) -> int:
    return sum(holds(test, trial) for trial in first.run.failed)


def failures(trial: Trial, test: Test) -> int:
    """How many of the run's failures pass a test."""
    return _failures(test, trial.run.trials[0])


def nowhere(trial: Trial, *rules: Rule) -> bool:
    """Whether these rules explain no failure of the run. A broad rule may then speak."""
    return not any(failures(trial, rule.test) for rule in rules)


def close(one: float, other: float) -> bool:
    return abs(one - other) <= 1e-9 * max(1e-3, abs(other))


def gives(predict: Callable[[Trial], float], field: int | None = None) -> Test:
    """The test that a number, or one field of a result, is wrong, and always as predicted."""

    def part(value: Any) -> Any:
        return value if field is None else value[field]

    fits = throughout(lambda trial: close(part(trial.actual), predict(trial)))
    return lambda trial: not close(part(trial.actual), part(trial.expected)) and fits(trial)


def on(trial: Trial, *args: Any) -> Trial:
    """The trial of the same run whose arguments begin with these."""
    return next(other for other in trial.run.trials if other.args[: len(args)] == args)


@lru_cache(maxsize=256)
def _found(pattern: str, source: str) -> bool:
    return bool(re.search(pattern, source))


def written(trial: Trial, pattern: str) -> bool:
    """Whether the answer's code holds a pattern of ours."""
    return _found(pattern, trial.source)


def raised(trial: Trial, pattern: str) -> bool:
    return bool(re.search(pattern, trial.error))
