"""What the explanations of lessons 5 and 7 share. A number or a word can fit a rule by chance."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from itertools import islice
from typing import Any

from grader.checking.describe import Shown, describe, verbatim
from grader.checking.evidence import Rule, Test, Trial, cause
from grader.checking.plain import Opaque, equal

_NO_CHANCE = 5  # failing cases


def recurring(test: Test) -> Test:
    """A test that counts only if it holds on several failing cases."""
    rule = Rule("", "", test)

    @wraps(test)
    def confirmed(trial: Trial) -> bool:
        others = islice(filter(rule.holds, trial.run.failed), _NO_CHANCE)
        return rule.holds(trial) and len(list(others)) == _NO_CHANCE

    return confirmed


def none_of(trial: Trial, *rules: Rule) -> bool:
    return not any(rule.holds(trial) for rule in rules)


def nowhere(trial: Trial, *rules: Rule) -> bool:
    """Whether none of the rules holds on any case. One bug may show in several ways."""
    return not any(_holds_somewhere(trial.run.trials[0], rule) for rule in rules)


@lru_cache(maxsize=16)
def _holds_somewhere(first: Trial, rule: Rule) -> bool:
    return any(map(rule.holds, first.run.failed))


def right_whenever(trial: Trial, test: Callable[..., object]) -> bool:
    """Whether no case fails whose arguments pass `test`."""
    return not any(test(*other.args) for other in trial.run.failed)


def near(value: float, *targets: float) -> bool:
    return any(math.isclose(value, target, rel_tol=1e-9, abs_tol=1e-9) for target in targets)


def is_rounded(value: float, exact: float) -> bool:
    return not near(value, exact) and value in [round(exact, places) for places in range(1, 9)]


def compared(yours: Any, wanted: Any) -> Shown:
    """One part of a result, for a row of the report."""
    if equal(yours, wanted, 1e-9):
        return verbatim(f"right: {describe(wanted).text}")
    return verbatim(f"should be {describe(wanted).text}, but yours is {describe(yours).text}")


def part_by_part(trial: Trial, labels: Iterable[str]) -> dict[str, object]:
    """A row for each part of a tuple, if the answer gave as many parts as it should."""
    if not has_parts(trial):
        return {}
    return dict(zip(labels, map(compared, trial.actual, trial.expected)))


def has_parts(trial: Trial) -> bool:
    listed = trial.returned and isinstance(trial.actual, list | tuple)
    return listed and len(trial.actual) == len(trial.expected)


def lacks_parts(trial: Trial) -> bool:
    return trial.actual is not None and not has_parts(trial)


@cause("The exception is returned, so the caller takes it for a result. Write `raise`.")
def exception_returned(trial: Trial) -> bool:
    return trial.actual in (Opaque("ValueError"), Opaque("type"))


@cause("A `while` loop never ends on this input. Check that every path through it moves on.")
def loop_never_ends(trial: Trial) -> bool:
    return trial.outcome.kind == "overrun" and "while " in trial.source
