from types import SimpleNamespace

import pytest

from grader import quiz
from grader.quizzes.keys import solve
from grader.quizzes.model import LETTERS
from grader.quizzes.views import widgets


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """An empty workspace, in which answers are recorded as they are for a learner."""
    folder = tmp_path / "workspace"
    folder.mkdir()
    monkeypatch.setenv("TOKEN_SCHOOL_WORKSPACE", str(folder))
    monkeypatch.setattr("grader.mode.unattended", lambda: False)
    return folder


def _typed(value):
    return f"|{'|'.join(value)}|".replace(" ", "_") if isinstance(value, tuple) else f"{value:.6f}"


@pytest.fixture
def right():
    """A right reply to a posed question."""

    def reply(posed):
        if posed.question.computed:
            return _typed(solve(posed).answer)
        return "".join(letter for letter, option in zip(LETTERS, posed.options) if option.right)

    return reply


@pytest.fixture
def wrong():
    """A reply that shows a known misconception."""

    def reply(posed):
        if posed.question.computed:
            return _typed(solve(posed).mistakes[0][0])
        return next(letter for letter, option in zip(LETTERS, posed.options) if not option.right)

    return reply


@pytest.fixture
def fill():
    """Types or ticks a reply in a card."""

    def enter(card, reply):
        if card.posed.question.kind == "several":
            for letter, box in zip(LETTERS, card.inputs):
                box.value = letter in reply
        else:
            card.inputs[0].value = reply

    return enter


@pytest.fixture
def shown(monkeypatch):
    """Runs `quiz` as in a kernel. Gives its `live` checkpoint, `text` and current `picture`."""
    checkpoint = widgets.Checkpoint

    def show(*arguments):
        cell = SimpleNamespace()

        def make(*given, **named):
            cell.live = checkpoint(*given, **named)
            return cell.live

        def display(data, raw, display_id=None):
            if display_id:
                cell.picture = data["text/html"]
                return SimpleNamespace(update=lambda data, raw: display(data, raw, True))
            cell.text = data["text/plain"]
            return None

        monkeypatch.setattr(widgets, "Checkpoint", make)
        monkeypatch.setattr("IPython.display.display", display)
        quiz(*arguments)
        return cell

    monkeypatch.setattr("grader.quizzes.notebook.shell", lambda: SimpleNamespace(kernel=1))
    return show
