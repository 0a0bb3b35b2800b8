"""Working out typed arithmetic without `eval`, in floats, so that a huge power stops at once."""

import math
import operator
from collections.abc import Callable, Sequence

from grader.quizzes.model import UnclearReply

Token = float | str  # a number, an operator or a bracket

SCALE = "scale"  # the operator between 32 and the k of 32k, which binds tightest
TOO_LARGE = "Is that exponent right? The number is too large to hold."
NOT_ONE_NUMBER = (
    "Which one number do you mean? Forms such as `1,500`, `1.5k`, `1.5e3` and `3 * 500` all work."
)


def _subtract(left: float, right: float) -> float:
    if left <= right:  # no answer is negative, so 10-20 is a range
        raise UnclearReply("Is that a range? Give one number.")
    return left - right


def _power(base: float, exponent: float) -> float:
    return 1 / base if base == 0 and exponent < 0 else math.pow(base, exponent)


# Each with how tightly it binds.
_OPERATORS: dict[Token, tuple[int, Callable[[float, float], float]]] = {
    "+": (1, operator.add),
    "-": (1, _subtract),
    "*": (2, operator.mul),
    "/": (2, operator.truediv),
    "//": (2, operator.floordiv),
    "^": (3, _power),
    SCALE: (4, operator.mul),
}


def _take(stack: list[Token], weakest: int = 1) -> float:
    """Pop and work out an operand, and all operators after it that bind at least as tightly."""
    value = stack.pop()
    if value == "(":
        value = _take(stack)
        if stack.pop() != ")":
            raise ValueError("an open bracket")
    elif value == "-" and weakest != 2:  # after a plus, as in 10 +- 2, it gives a margin
        value = -_take(stack, 3)
    if isinstance(value, str):
        raise ValueError("no operand")
    while stack and stack[-1] in _OPERATORS and _OPERATORS[stack[-1]][0] >= weakest:
        binding, apply = _OPERATORS[sign := stack.pop()]
        value = apply(value, _take(stack, binding if sign == "^" else binding + 1))
        if not math.isfinite(value):
            raise OverflowError
    return value


def work_out(tokens: Sequence[Token]) -> float:
    """The value of an expression, or `UnclearReply` with the reason why it has none."""
    stack = list(reversed(tokens))
    try:
        value = _take(stack)
    except OverflowError:
        raise UnclearReply(TOO_LARGE) from None
    except ZeroDivisionError:
        raise UnclearReply("That divides by zero. Which number do you mean?") from None
    except (IndexError, ValueError):
        raise UnclearReply(NOT_ONE_NUMBER) from None
    if stack:
        raise UnclearReply(NOT_ONE_NUMBER)
    return value
