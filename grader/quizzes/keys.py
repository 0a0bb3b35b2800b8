"""Working out a computed question's answer, and what each known mistake gives instead."""

import inspect
from dataclasses import dataclass
from typing import Any

from course.errors import CourseError
from course.pieces import pieces_text
from grader.quizzes.formulas import evaluate, extend, figure, fill, money
from grader.quizzes.model import LETTERS, Misconception, Posed, Question, Split

Value = float | Split


@dataclass(frozen=True)
class Key:
    answer: Value
    why: str
    mistakes: tuple[tuple[Value, Misconception], ...]


def agrees(question: Question, given: Value, target: Value) -> bool:
    """Whether `given` counts as `target`, within the question's tolerance."""
    if isinstance(given, tuple) or isinstance(target, tuple):
        return given == target
    return abs(given - target) <= abs(target) * (question.tolerance + 1e-12)


def written(question: Question, value: Value) -> str:
    """A value with its unit, or tokens between bars."""
    if isinstance(value, tuple):
        return f"`{pieces_text(value)}`"
    if question.unit == "dollars":
        return money(value)
    if question.unit == "percent":
        return f"{figure(value)}%"
    return f"{figure(value)} {question.unit.removesuffix('s') if value == 1 else question.unit}"


def require_key(question: Question) -> None:
    if question.withheld:
        raise CourseError(f"{question.id} is a graded question: only the instructor has its key.")


def solve(posed: Posed) -> Key:
    """The key to these numbers. A mistake that happens to give the right answer is left out."""
    from grader.quizzes import solvers  # it imports tiktoken, which choice questions never need

    question = posed.question
    require_key(question)
    functions = dict(inspect.getmembers(solvers, inspect.isfunction))
    values = extend({**functions, **posed.values}, question.work)

    def value_of(formula: str) -> Any:
        result = evaluate(formula, values)
        return tuple(result) if question.kind == "tokens" else result

    answer = values["answer"] = value_of(question.answer)
    mistakes = [
        (value, Misconception(mistake.belief, fill(mistake.why, values)))
        for mistake in question.mistakes
        if not agrees(question, value := value_of(mistake.value), answer)
    ]
    return Key(answer, fill(question.why, values), tuple(mistakes))


def explanation(posed: Posed) -> str:
    """The right answer, and why it is right."""
    require_key(posed.question)
    if posed.question.computed:
        key = solve(posed)
        return f"The answer is {written(posed.question, key.answer)}. {key.why}"
    return "\n\n".join(
        f"{letter} is right. {option.why}"
        for letter, option in zip(LETTERS, posed.options)
        if option.right
    )
