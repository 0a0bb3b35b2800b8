"""Finding a graded quiz's answers in a student's code, without running any of it."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

STUDENT = "quiz_student_id"

_NAME = re.compile(rf"quiz_[0-9]+_\w+|{STUDENT}")
_LINE = re.compile(rf"^[ \t]*({_NAME.pattern})[ \t]*=(?!=)(.*)$", re.MULTILINE)
_OPERATORS: dict[type, Callable[[float, float], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
}
_LONGEST = 300


def _parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _arithmetic(node: ast.expr) -> float:
    """A sum of plain numbers, in floats so that a tower of powers overflows at once."""
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(op=ast.USub()):
            return -_arithmetic(node.operand)
        case ast.BinOp() if type(node.op) in _OPERATORS:
            left, right = _arithmetic(node.left), _arithmetic(node.right)
            return float(_OPERATORS[type(node.op)](left, right))
    raise ValueError("not arithmetic")


def _reply(name: str, node: ast.expr, source: str) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if isinstance(node, ast.Constant) and node.value in (None, ...):
        return ""
    if isinstance(node, ast.BinOp) and name != STUDENT:
        try:
            return f"{_arithmetic(node):.12g}"
        except (ArithmeticError, RecursionError, TypeError, ValueError):
            pass
    # As it was typed, since Python takes 204,800,000 for a tuple.
    return ast.get_source_segment(source, node) or ""


def _assignments(tree: ast.Module, source: str) -> Iterator[tuple[str, str]]:
    for statement in tree.body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ) if _NAME.fullmatch(name):
                yield name, _reply(name, value, source)


def _cell(source: str) -> Iterator[tuple[str, str]]:
    if tree := _parse(source):
        yield from _assignments(tree, source)
        return
    # One line that isn't Python, such as `quiz_5_table = 205M`, must not cost the other answers.
    for line in _LINE.finditer(source):
        text = line[0].strip()
        if tree := _parse(text):
            yield from _assignments(tree, text)
        else:
            yield line[1], line[2].partition("#")[0].strip().strip("\"'“”‘’")


def read_answers(sources: Iterable[str]) -> dict[str, str]:
    """Each quiz variable's reply as text, from code cells in order or a whole `.py` file.

    The last reply that isn't blank counts, so a spare copy of the blank cell does no harm.
    """
    answers: dict[str, str] = {}
    for source in [sources] if isinstance(sources, str) else sources:
        if "quiz_" in source:
            answers |= {name: reply[:_LONGEST] for name, reply in _cell(source) if reply.strip()}
    return answers
