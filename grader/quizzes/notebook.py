"""`quiz`, as a lesson calls it."""

from collections.abc import Sequence
from pathlib import Path

from course.errors import CourseError
from course.views import shell, show_note
from grader import mode, reference
from grader.quizzes.draw import pose
from grader.quizzes.model import Posed
from grader.quizzes.study import (
    History,
    checkpoint,
    final_mix,
    is_final,
    load_history,
    next_attempt,
    since_final,
)
from grader.quizzes.views.page import PAGE_SEED, page_html, page_text


def _titled(questions: Sequence[Posed]) -> list[tuple[str, Posed]]:
    if len(questions) == 1:
        return [("Check yourself", questions[0])]
    total = len(questions)
    return [(f"Question {number} of {total}", posed) for number, posed in enumerate(questions, 1)]


def _own_history() -> History:
    """Empty in a test run and in a worked copy, whose outputs are compared with stored ones."""
    worked = reference.available() and Path.cwd() == reference.folder()
    return {} if worked or mode.unattended() else load_history()


def _own_questions(lesson: int | str, name: str | None) -> tuple[list[Posed], History]:
    """The learner's questions, and the earlier answers that are shown as their marks."""
    history, final = _own_history(), is_final(lesson)
    # The final checkpoint asks the lessons' questions again, so marks from there do not count.
    earlier = since_final(history) if final else history
    questions = final_mix(history, keep=earlier) if final else checkpoint(lesson, name, history)
    return [next_attempt(question, history, final=final) for question in questions], earlier


def _show(lesson: int | str, name: str | None) -> None:
    # Until a question is answered the page is the same for everyone, so that a notebook's stored
    # outputs can be compared. The widget, which is shown in its place, has the learner's numbers.
    page = _titled([pose(question, PAGE_SEED) for question in checkpoint(lesson, name, None)])
    command = " ".join(str(part) for part in ("token-school quiz", lesson, name) if part)
    text = f"{page_text(page)}\n\nIn a terminal: {command}"
    if not hasattr(shell(), "kernel"):
        print(text)
        return
    from course.widgets.fallback import show_changing_widget
    from grader.quizzes.views.widgets import Checkpoint

    def picture() -> str:
        body = live.picture() or page_html(page, keys=True)
        return f"{body}<small>In a terminal: <code>{command}</code></small>"

    own, earlier = _own_questions(lesson, name)
    live = Checkpoint(_titled(own), earlier, on_mark=lambda: redraw(picture()))
    redraw = show_changing_widget(live.view, text, picture())


def quiz(lesson: int | str, name: str | None = None) -> None:
    """Show a checkpoint.

    `quiz(2)` closes lesson 2, `quiz(2, "name")` is one of its questions, and `quiz("final")` mixes
    all seven lessons. Practice carries no points. `token-school review` brings back the misses.
    """
    try:
        _show(lesson, name)
    except CourseError as error:
        show_note(str(error))
