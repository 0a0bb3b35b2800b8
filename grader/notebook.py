"""The functions that a learner calls in a notebook."""

import html
import re
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.views import shell, show, show_note
from grader import catalog, mode, progress, reference
from grader.borrowing import own_answer, stand_in
from grader.checking import report
from grader.checking.expected import Expected
from grader.checking.live import check_answer
from grader.checking.verdict import Verdict
from grader.running.program import fingerprint

_hints_given: Counter[str] = Counter()
_passed: dict[str, dict[str, Any]] = {}  # for each exercise, the definitions that it passed with


class CheckFailed(AssertionError):
    """Raised only under nbgrader and in tests, which take a quiet cell for a pass."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")


def _name(exercise: Any) -> str:
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", repr(exercise))
    catalog.lesson_of(name)
    return name


def _definitions(namespace: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in namespace.items() if callable(value) and key != "_"}


def _judge(name: str, namespace: Mapping[str, Any], expected: Expected | None = None) -> Verdict:
    verdict = check_answer(name, namespace, expected)
    _passed.pop(name, None)
    if verdict.status == "passed":
        _passed[name] = _definitions(namespace)
    return verdict


def _record(verdict: Verdict) -> None:
    kernel = shell()
    worked = reference.available() and Path.cwd() == reference.folder()
    if kernel is not None and not worked and not mode.unattended():
        mark = fingerprint(kernel.history_manager.input_hist_raw, verdict.name)
        progress.record_results({verdict.name: (verdict.status, mark)})


def check(exercise: Any, answer: Any = None, *, hidden: str | None = None) -> None:
    """Run your answer to an exercise on its cases, and show the verdict.

    The answer is the notebook's function of that name, unless you pass another. `hidden` holds
    an instructor's expectations for other cases; a verdict on those gives none of them away.
    """
    name = _name(exercise)
    if mode.GRADING.get():
        return
    namespace = sys._getframe(1).f_globals
    if answer is None and not isinstance(exercise, str) and namespace.get(name) is not exercise:
        answer = exercise
    if answer is not None:
        namespace = {**namespace, name: answer}
    verdict = _judge(name, namespace, Expected.loads(hidden) if hidden else None)
    if hidden:
        verdict = verdict.without_case()
    elif answer is None:
        _record(verdict)
    if mode.strict() and verdict.status != "passed":
        raise CheckFailed(report.as_text(verdict))
    show(report.as_text(verdict), report.as_html(verdict))


def ready(*exercises: Any) -> bool:
    """Whether these answers pass. A demonstration that uses them waits until they do."""
    if mode.GRADING.get():
        return False
    namespace = sys._getframe(1).f_globals
    unfinished = []
    for name in map(_name, exercises):
        known = _passed.get(name)
        if known and all(namespace.get(key) is value for key, value in known.items()):
            continue
        if _judge(name, namespace).status != "passed":
            unfinished.append(name)
    if unfinished:
        verb = "passes" if len(unfinished) == 1 else "pass"
        show_note(f"Run this cell again once {' and '.join(unfinished)} {verb}.")
    return not unfinished


def hint(exercise: Any, number: int | None = None) -> None:
    """Show an exercise's hints so far. Each call adds one, and each gives more away."""
    name = _name(exercise)
    hints = catalog.exercise(name).hints
    _hints_given[name] += 1
    count = max(1, min(_hints_given[name] if number is None else number, len(hints)))
    lines = [f"{at}. {text}" for at, text in enumerate(hints[:count], 1)]
    if count < len(hints):
        lines.append("Run this again for the next hint.")
    elif reference.available():
        lines.append(f'`solution("{name}")` shows the reference answer.')
    title = f"Hint {count} of {len(hints)} for {name}"
    body = "".join(f"<div>{report.sentence_html(line)}</div>" for line in lines)
    show("\n".join([title, *lines]), report.panel(f"<strong>{title}</strong>", body))


def solution(exercise: Any) -> None:
    """Show the reference answer."""
    name = _name(exercise)
    if not reference.available():
        show_note(f'This copy of the course has no answers. hint("{name}") gives a nudge.')
        return
    source = re.sub(
        r"\n+ *### END SOLUTION| *### BEGIN SOLUTION\n", "", reference.answer_source(name)
    )
    progress.record_solution_seen(name)
    title = f"<strong>One way to write {name}</strong>"
    show(source, report.panel(title, f"<pre>{html.escape(source)}</pre>"))


def mine(exercise: str) -> Any:
    """Your own answer from an earlier lesson if it passes, or else a stand-in. It says which."""
    name = _name(exercise)
    answer, reason = own_answer(name)
    if answer is not None:
        show_note(f"{name}: your own, from lesson {catalog.lesson_of(name).number}.")
    elif (answer := stand_in(name)) is not None:
        show_note(f"{name}: a stand-in from a real library, as {reason}.")
    else:
        raise CourseError(f"{name} has no stand-in, and {reason}.")
    return answer
