"""Known wrong answers, and right ones written another way: a module for each exercise.

A module may also have `EQUIVALENT`, which maps each mutation of the reference answer that leaves
its behaviour as it was to the reason why.
"""

from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer", bound=Callable[..., object])


def mistake(says: str) -> Callable[[Answer], Answer]:
    """Mark a wrong answer. Its name is the mistake's, and `says` is what the learner reads."""

    def mark(answer: Answer) -> Answer:
        setattr(answer, "says", says)  # noqa: B010
        return answer

    return mark


def also_right(answer: Answer) -> Answer:
    """Mark a right answer that the check must pass."""
    setattr(answer, "also_right", True)  # noqa: B010
    return answer
