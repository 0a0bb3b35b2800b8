"""`quiz`, as a lesson calls it."""

from collections.abc import Sequence

from course.errors import CourseError
from course.views import shell, show_note
from grader.quizzes.draw import pose
from grader.quizzes.model import Posed
from grader.quizzes.page import page_html, page_text
from grader.quizzes.study import checkpoint, load_history, next_attempt

_PAGE_SEED = 0


def _titled(questions: Sequence[Posed]) -> list[tuple[str, Posed]]:
    if len(questions) == 1:
        return [("Check yourself", questions[0])]
    total = len(questions)
    return [(f"Question {number} of {total}", posed) for number, posed in enumerate(questions, 1)]


def _show(lesson: int | str, name: str | None) -> None:
    # The page is the same for everyone, so a saved notebook doesn't change with its reader's
    # progress. Only the widget, which is shown in its place, has the learner's own numbers.
    page = _titled([pose(question, _PAGE_SEED) for question in checkpoint(lesson, name, None)])
    command = " ".join(str(part) for part in ("token-school quiz", lesson, name) if part)
    text = f"{page_text(page)}\n\nIn a terminal: {command}"
    if not hasattr(shell(), "kernel"):
        print(text)
        return
    from course.widgets.fallback import show_widget
    from grader.quizzes.widgets import Checkpoint

    history = load_history()
    own = [next_attempt(question, history) for question in checkpoint(lesson, name, history)]
    markup = f"{page_html(page, keys=True)}<small>In a terminal: <code>{command}</code></small>"
    show_widget(Checkpoint(_titled(own)).view, text, markup)


def quiz(lesson: int | str, name: str | None = None) -> None:
    """Show a checkpoint.

    `quiz(2)` closes lesson 2, `quiz(2, "name")` is one of its questions, and `quiz("final")` mixes
    all seven lessons. Practice carries no points. `token-school review` brings back the misses.
    """
    try:
        _show(lesson, name)
    except CourseError as error:
        show_note(str(error))
