"""Naming the cause of a failure, and choosing the case that shows it.

A false name is worse than none, so the kinds of evidence are tried from the strongest down.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

from grader import catalog
from grader.checking.attempt import Attempt
from grader.checking.diagnosis import Fault, find_faults
from grader.checking.expected import Expected, KnownMistake
from grader.exercise_kit.evidence import Rule, Run, Trial
from grader.exercise_kit.plain import has_floats
from grader.explanations import common

_SAME = 0.8  # of a known mistake's failing cases go wrong in its way: the answer has that mistake
_PARTLY_SAME = 0.4  # the answer may have it, with a second mistake hiding the rest
_NEARLY_ALL = 0.9
_EXPLAINED = 0.7  # of the answer's failures; below this, a cause is offered as a possibility

_HEDGE = "This is a possible cause: it fits the case shown, but not every case that fails."


@dataclass(frozen=True)
class Cause:
    name: str
    says: str
    cases: frozenset[int]  # the failures that it accounts for
    misses: int = 0  # cases on which this known mistake does something else
    part: str = ""


@dataclass(frozen=True)
class Diagnosis:
    number: int  # of the case to show
    trial: Trial
    mistake: str | None = None
    advice: str = ""
    further: str = ""  # a second mistake, or the warning that the first is only possible
    steps: Mapping[str, Any] = field(default_factory=dict)


def _run(name: str, attempt: Attempt, expected: Expected, faults: Mapping[int, Fault]) -> Run:
    run = Run(attempt.source)
    cases = catalog.cases(name, expected.seed)
    for at, (case, outcome, value) in enumerate(zip(cases, attempt.outcomes, expected.values)):
        objection = str(faults[at].evidence) if at in faults and faults[at].objected else ""
        run.trials.append(Trial(case, outcome, value, at not in faults, objection, run))
    return run


def _by_marks(
    faults: Mapping[int, Fault], mistakes: Mapping[str, KnownMistake], total: int
) -> tuple[list[Cause], list[Cause]]:
    """The known mistakes whose marks the faults have: most of them, and only some of them."""
    if sum(fault.outcome.kind == "raised" for fault in faults.values()) >= _NEARLY_ALL * total:
        # What raises on nearly every input is not explained by a mistake that gets through many.
        mistakes = {n: m for n, m in mistakes.items() if len(m.marks) >= _NEARLY_ALL * total}
    marks = {
        by_message: {number: fault.mark(by_message) for number, fault in faults.items()}
        for by_message in {mistake.by_message for mistake in mistakes.values()}
    }
    most, some = [], []
    for name, known in mistakes.items():
        seen, size = marks[known.by_message], len(known.marks)
        same = frozenset(number for number, mark in known.marks.items() if seen.get(number) == mark)
        found = Cause(name, known.says, same, size - len(same))
        telling = sum(faults[number].telling for number in same)
        # An answer that is wrong nearly everywhere can repeat one wrong result by chance.
        enough = telling >= (2 if len(faults) >= _NEARLY_ALL * total else 1)
        if same and len(same) >= _SAME * size and (enough or len(same) >= _SAME * len(faults)):
            most.append(found)
        elif telling >= max(3, _PARTLY_SAME * size) and (
            len(known.marks.keys() & faults.keys()) >= _NEARLY_ALL * size
        ):
            some.append(found)
    return most, some


def _by_rules(module: ModuleType | None, run: Run, of_input: bool = False) -> Iterator[Cause]:
    failed = {at: trial for at, trial in enumerate(run.trials) if not trial.passed}
    for rule in vars(module).values() if module else ():
        if not isinstance(rule, Rule) or rule.of_input != of_input:
            continue
        cases = frozenset(at for at, trial in failed.items() if rule.holds(trial))
        if cases and (not of_input or _divides(rule, run, len(cases))):
            yield Cause(rule.name, rule.says, cases, part=rule.part)


def _divides(rule: Rule, run: Run, failing: int) -> bool:
    """Whether a property of the input tells the cases that fail from those that pass."""
    passing = sum(map(rule.holds, run.passed))
    alike = failing >= _SAME * (failing + passing)
    return failing == len(run.failed) and alike and passing < len(run.passed)


def _is_another(found: Cause, first: Cause) -> bool:
    """Whether this is a second mistake, and not just the first one under another name."""
    return found.name != first.name and 2 * len(found.cases - first.cases) >= len(found.cases)


def _is_elsewhere(found: Cause, first: Cause) -> bool:
    """Whether the two are about different parts of the result."""
    return bool(found.part and first.part) and found.part != first.part


def _steps(module: ModuleType | None, trial: Trial) -> Mapping[str, Any]:
    try:
        return dict(module.steps(trial)) if module else {}
    except Exception:  # there are none, or the result has a form that they cannot follow
        return {}


def diagnose(name: str, attempt: Attempt, expected: Expected) -> Diagnosis:
    """The cause of a failed attempt. Rules are not tried on hidden cases, which nobody is shown."""
    faults = find_faults(catalog.cases(name, expected.seed), attempt, expected.values)
    run = _run(name, attempt, expected, faults)
    own, shared = (None, None) if expected.seed else (catalog.explanation(name), common)

    def shown(number: int, mistake: str | None = None, says: str = "", more: str = "") -> Diagnosis:
        trial = run.trials[number]
        return Diagnosis(number, trial, mistake, says, more, _steps(own, trial))

    order = attempt.parameters
    if order != expected.parameters and sorted(order) == sorted(expected.parameters):
        says = f"The parameters are out of order: keep `{name}({', '.join(expected.parameters)})`."
        return shown(min(faults), "parameters_out_of_order", says)

    known, partly_known = _by_marks(faults, expected.mistakes, len(expected.values))
    for found in sorted(known, key=lambda found: found.misses):
        # Another processor may round a float the other way, which spoils that case's mark.
        rounded = all(has_floats(faults[at].evidence) for at in faults.keys() - found.cases)
        if rounded and expected.mistakes[found.name].marks.keys() == faults.keys():
            return shown(min(found.cases), found.name, found.says)

    strong, general = [*_by_rules(own, run), *known], list(_by_rules(shared, run))
    causes = strong or general or partly_known or list(_by_rules(own, run, of_input=True))
    if not causes:
        return shown(max(faults) if attempt.outcomes[-1].kind == "overrun" else min(faults))
    first = max(causes, key=lambda found: len(found.cases) - found.misses)
    others = [found for found in (*strong, *general) if _is_another(found, first)]
    second = max(others, key=lambda found: len(found.cases - first.cases), default=None)
    beside = [found for found in strong if _is_elsewhere(found, first)]
    number, further = min(first.cases), []
    explained = first.cases | (second.cases if second else frozenset())
    if first in partly_known or len(explained) < _EXPLAINED * len(faults):
        further.append(_HEDGE)
    if second:
        further.append(f"Something else is wrong too. {second.says}")
    elif beside:  # one bug may spoil both parts, so this does not claim that there are two
        other = max(beside, key=lambda found: len(found.cases))
        number = min(first.cases & other.cases, default=number)
        further.append(f"Another part of the result is wrong too. {other.says}")
    return shown(number, first.name, first.says, " ".join(further))
