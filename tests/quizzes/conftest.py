import pytest

from grader.quizzes.keys import solve
from grader.quizzes.model import LETTERS


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """An empty workspace, in which answers are recorded as they are for a learner."""
    folder = tmp_path / "workspace"
    folder.mkdir()
    monkeypatch.setenv("TOKEN_SCHOOL_WORKSPACE", str(folder))
    monkeypatch.setattr("grader.mode.unattended", lambda: False)
    return folder


def _typed(value):
    return "|".join(value).replace(" ", "_") if isinstance(value, tuple) else f"{value:.6f}"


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
