"""The progress view, for a terminal and for a notebook."""

import html
import textwrap

from course.syllabus import LESSONS
from course.views import show
from grader.checking.report import STATUSES, panel, sentence_html
from grader.progress import load_progress
from grader.study.standing import Standing, next_step, standing

_MARKS = {**STATUSES, "stale": ("↻", "stale: changed since it passed", "230,159,0")}


def _title(each: Standing) -> str:
    return f"{each.lesson.number}. {each.lesson.title}"


def _summary(each: Standing) -> str:
    total = len(each.statuses)
    quiz = f"{each.right} of {each.questions} right" if each.answered else "not taken"
    if 0 < each.answered < each.questions:
        quiz += f", {each.questions - each.answered} to go"
    return f"{total - len(each.unfinished)} of {total} exercises; quiz {quiz}"


def _exercises(each: Standing) -> list[tuple[str, str]]:
    """Each exercise's label and colour. A lesson that has not been begun lists none."""
    if set(each.statuses.values()) <= {"not_started"} and not each.solutions_seen:
        return []
    labels = []
    for name, status in each.statuses.items():
        sign, word, colour = _MARKS[status]
        notes = [word] * (status not in ("passed", "not_started"))
        notes += ["solution seen"] * (name in each.solutions_seen)
        labels.append((f"{sign} {name}" + f" ({'; '.join(notes)})" * bool(notes), colour))
    return labels


def _text(each: Standing) -> str:
    labels = "\n".join(label for label, _ in _exercises(each))
    return f"{_title(each)}: {_summary(each)}\n{textwrap.indent(labels, '     ')}".rstrip()


def _html(each: Standing) -> str:
    chips = "".join(
        f'<span style="display:inline-block;margin:2px 4px 2px 0;padding:0 6px;border-radius:3px;'
        f'background-color:rgba({colour},0.2)">{html.escape(label)}</span>'
        for label, colour in _exercises(each)
    )
    title = f"<strong>{html.escape(_title(each))}</strong>: {_summary(each)}"
    return f'<div style="margin:6px 0">{title}<div>{chips}</div></div>'


def show_progress() -> None:
    """Show your exercises, your quiz scores, the solutions you looked at, and what to do next."""
    progress = load_progress()
    standings = [standing(lesson, progress) for lesson in LESSONS]
    step = next_step(standings, progress)
    show(
        "\n".join([*map(_text, standings), "", f"Next: {step}"]),
        "".join(map(_html, standings)) + panel("<strong>Next.</strong> ", sentence_html(step)),
    )
