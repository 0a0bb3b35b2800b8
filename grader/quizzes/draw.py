"""Posing a question: its numbers and the order of its options, from a seed. It reads no key."""

import hashlib
from collections.abc import Iterable
from typing import Any, TypeVar

from course.errors import CourseError
from grader.quizzes.formulas import evaluate, extend, fill
from grader.quizzes.model import Option, Posed, Question

T = TypeVar("T")


def digest(*parts: object) -> int:
    """A 48-bit number that these parts fix.

    A student and an instructor must draw alike on any two Pythons, which `random` doesn't promise.
    """
    text = "\x1f".join(map(str, parts)).encode("utf-8", "backslashreplace")
    return int.from_bytes(hashlib.sha256(text).digest()[:6], "big")


def shuffled(items: Iterable[T], *seed: object) -> list[T]:
    """An order that depends on the items and the seed, and not on the order they came in."""
    return sorted(items, key=lambda item: digest(*seed, item))


def _draw(rule: Any, *seed: object) -> Any:
    match rule:
        case [_, *_]:
            return rule[digest(*seed) % len(rule)]
        case {"from": int(low), "to": int(high)} if low <= high:
            values = range(low, high + 1, rule.get("step", 1))
            return values[digest(*seed) % len(values)]
    raise CourseError(f"Cannot draw from {rule!r}. Give a list, or `from` and `to`.")


def pose(question: Question, seed: int) -> Posed:
    """The question as the attempt with this seed sees it."""
    drawn = {name: _draw(rule, seed, question.id, name) for name, rule in question.draw.items()}
    values = extend(drawn, question.let)
    by_text = {option.text: option for option in question.options}
    options = tuple(
        Option(fill(text, values), by_text[text].right, fill(by_text[text].why, values))
        for text in shuffled(by_text, seed, question.id)
    )
    text = str(evaluate(question.split, values)) if question.split else ""
    return Posed(question, seed, values, fill(question.prompt, values), options, text)
