"""The language of the banks: Jinja templates for text, and Jinja expressions for formulas."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import jinja2

from course.errors import CourseError
from course.pieces import pieces_text, visible
from course.vocabularies import load_encoding


def figure(value: float) -> str:
    """A number as the questions write it: 204,800,000, 2,512.5 or 0.0417."""
    if value == 0:
        return "0"
    places = max(2, 3 - math.floor(math.log10(abs(value))))
    return f"{value:,.{places}f}".rstrip("0").rstrip(".")


def money(value: float) -> str:
    return f"${value:,.2f}"


def utf8(text: str) -> int:
    """The length of a text in bytes."""
    return len(text.encode("utf-8"))


def ids(text: str, vocabulary: str) -> list[int]:
    return load_encoding(vocabulary).encode_ordinary(text)


def token_bytes(text: str, vocabulary: str) -> list[bytes]:
    return load_encoding(vocabulary).decode_tokens_bytes(ids(text, vocabulary))


def rank(token: str, vocabulary: str) -> int | None:
    """A token's id, or None if the vocabulary lacks it."""
    try:
        return load_encoding(vocabulary).encode_single_token(token.encode("utf-8"))
    except KeyError:
        return None


def cut(text: str, lengths: Iterable[int]) -> list[str]:
    """Pieces of these lengths from the left, and then whatever remains."""
    pieces = []
    for length in lengths:
        pieces.append(text[:length])
        text = text[length:]
    return [piece for piece in [*pieces, text] if piece]


def _written(value: object) -> object:
    return figure(value) if isinstance(value, int | float) else value


_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, finalize=_written)
_JINJA.globals.update(
    {function.__name__: function for function in (money, utf8, ids, token_bytes, rank, cut)},
    bars=pieces_text,
    visible=visible,
    len=len,
    ceil=math.ceil,
    log=math.log,
)
_FAULTS = (jinja2.TemplateError, ArithmeticError, LookupError, TypeError, ValueError)


@cache
def _template(source: str) -> jinja2.Template:
    return _JINJA.from_string(source)


@cache
def _expression(source: str) -> Any:
    return _JINJA.compile_expression(source, undefined_to_none=False)


def fill(template: str, values: Mapping[str, Any]) -> str:
    """A text with its `{{ formulas }}` worked out."""
    if "{{" not in template:
        return template.strip()
    try:
        return _template(template).render(values).strip()
    except _FAULTS as error:
        raise CourseError(f"A question's text {template[:40]!r} fails: {error}.") from error


def evaluate(formula: object, values: Mapping[str, Any]) -> Any:
    try:
        result = _expression(str(formula))(values)
        str(result)  # an unknown name raises only when it is used
    except _FAULTS as error:
        raise CourseError(f"A question's formula {formula!r} fails: {error}.") from error
    return result


def extend(values: Mapping[str, Any], formulas: Mapping[str, str]) -> dict[str, Any]:
    """`values` and the named results of `formulas`, each of which may use the earlier ones."""
    known = dict(values)
    for name, formula in formulas.items():
        known[name] = evaluate(formula, known)
    return known
