import pytest

from course.widgets import calling


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(calling, "SECONDS", 0.2)
