"""A check in a kernel: the verdict on the code that the learner sees, and its place in progress."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from course.colab import in_colab
from course.errors import CourseError
from grader import catalog, mode, progress
from grader.checking.live import REPORTED, check_answer
from grader.checking.verdict import Verdict
from grader.kernel.catching_up import Gap
from grader.kernel.companion import Companion, code_names
from grader.running.outline import course_names, fingerprint
from grader.running.program import Program
from grader.study.place import place_of, record_place

_UNSEEN = "This is the code as it was last run. After an edit, run the answer's cell first."


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    code: list[str]  # which made the answer that was judged

    def noting(self, text: str) -> "Judged":
        return replace(self, verdict=self.verdict.noting(text))


def catch_up(companion: Companion, name: str, variable: str = "") -> Gap:
    """Give the kernel the screen's form of an answer, which a variable of another name may hold."""
    screen = companion.screen(catalog.lesson_of(name))
    assert screen  # with a lesson given, there always is one
    gap = companion.gap(screen, [variable or name], for_answers=True)
    companion.close(gap)
    return gap


def _refused(name: str, why: str) -> Verdict:
    return Verdict(name, "failed", catalog.exercise(name).points, advice=why)


def _program(name: str, gap: Gap) -> Program:
    """The screen's code down to the check, or to the answer if that stands further down."""
    outline = gap.outline
    used = (outline.cell_of[at] for at in outline.requirements([name], gap.place))
    return Program(outline.code[: max(gap.screen.cell, *used, 0) + 1], outline.lesson)


def _load(name: str, program: Program) -> Mapping[str, Any]:
    with mode.grading():
        return vars(program.load("notebook", [name]))


def _apart(name: str, gap: Gap) -> Judged:
    """Judge the screen's code in a namespace of its own, leaving the kernel's variables alone."""
    program = _program(name, gap)
    namespace = _load(name, program)
    if name in program.problems and name not in namespace:
        return Judged(_refused(name, program.problems[name]), program.code)
    if name not in namespace:
        remedy = "File, then Revision history," if in_colab() else f"`token-school reset {name}`"
        advice = (
            f"No code cell defines `{name}`. Check its spelling, and that its cell is of type "
            f"Code. {remedy} brings the exercise back."
        )
        return Judged(replace(_refused(name, advice), status="not_started"), program.code)
    return Judged(check_answer(name, namespace, anew=lambda: _load(name, program)), program.code)


def _require_run(companion: Companion, gap: Gap) -> None:
    """Stop at a name of the lesson's that has not been run: it says nothing about the answer."""
    for name in gap.needs.keys() & course_names(gap.outline.lesson) - gap.namespace.keys():
        if not gap.has_failed(name) and (advice := companion.missing(name)):
            raise CourseError(advice)


def judge(companion: Companion, name: str, gap: Gap, namespace: Mapping[str, Any]) -> Judged:
    """`namespace` is the kernel's, or a copy of it with another function under `name`."""
    REPORTED.pop(name, None)
    if problem := gap.syntax_error():
        return Judged(_refused(name, problem), gap.outline.code[: gap.screen.cell + 1])
    is_own = namespace is gap.namespace
    if is_own and (gone := gap.gone()):
        deleted = [each for each in gone if each != name and not gap.needs[each]]
        judged = _apart(name, gap)
        return (
            judged.noting(f"No cell defines {code_names(deleted)} any more.") if deleted else judged
        )
    ran = companion.history.code

    def anew() -> Mapping[str, Any]:
        return _load(name, Program(ran, gap.outline.lesson))

    judged = Judged(check_answer(name, namespace, anew=anew if is_own else None), ran)
    if judged.verdict.status != "passed":
        _require_run(companion, gap)
        if is_own and (gap.has_failed(name) or name not in namespace):
            return _apart(name, gap)
    if is_own and (below := gap.from_below()):
        if judged.verdict.status != "passed":
            shown = dict(REPORTED)
            above = _apart(name, gap)
            if above.verdict.status == "passed":
                changed = f"A cell further down has since changed {code_names(below)}"
                return above.noting(f"This is the code above the check. {changed}.")
            REPORTED.update(shown)
        return judged.noting(f"This uses {code_names(below)} as defined further down.")
    return judged if gap.screen.live else judged.noting(_UNSEEN)


def _another_version_passed(name: str, mark: str, gap: Gap) -> bool:
    """Whether the recorded pass is of code that still stands in the notebook, at another place."""
    try:
        earlier = progress.load_progress().results.get(name)
    except CourseError:  # a newer version's file; recording will say so
        return False
    if not earlier or earlier.status != "passed":
        return False
    code, above = gap.outline.code, (at for at in gap.outline.checks(name) if at < gap.screen.cell)
    others = gap.outline.fingerprints(name) - {mark}
    others |= {fingerprint(code[: cell + 1], name) for cell in above if gap.screen.seen > 0}
    return earlier.fingerprint in others


def record(judged: Judged, gap: Gap) -> None:
    """Note a verdict, unless it is on another version of an answer that passes where it stands."""
    name, status = judged.verdict.name, judged.verdict.status
    mark = fingerprint(judged.code, name)
    if status == "passed" or not _another_version_passed(name, mark, gap):
        progress.record_results({name: (status, mark)})
    if not gap.screen.live and status != "not_started":  # JupyterLab keeps the bookmark itself
        record_place(place_of(name))
