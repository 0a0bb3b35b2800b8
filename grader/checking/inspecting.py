"""Reading an answer's functions: their source, and where they could remember things."""

import dis
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any

from course.types import FrozenDict

_MOST_SOURCE = 20_000  # characters
_FORGETFUL = (int, float, str, bytes, tuple, frozenset, range, NoneType, FrozenDict, ModuleType)


def _functions(definition: Any) -> Iterator[FunctionType]:
    for member in vars(definition).values() if isinstance(definition, type) else [definition]:
        if inspect.isfunction(function := inspect.unwrap(member)):
            yield function


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _steps(inner)


def _can_change(value: Any) -> bool:
    return hasattr(value, "cache_clear") or not (callable(value) or isinstance(value, _FORGETFUL))


def _kept(function: FunctionType) -> Iterator[str]:
    for name, parameter in inspect.signature(function).parameters.items():
        if _can_change(parameter.default):
            yield name
    yield from (f"{function.__name__}.{n}" for n, v in vars(function).items() if _can_change(v))
    for step in _steps(function.__code__):
        value = function.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
        if _can_change(value) or step.opname == "STORE_GLOBAL":
            yield step.argval


def inspect_answer(definitions: Iterable[Any]) -> tuple[str, list[str]]:
    """The source of these functions and classes, and the names of what outlives a call of them."""
    sources: list[str] = []
    kept: list[str] = []
    for definition in definitions:
        with suppress(Exception):  # it may be any object, and its source may be gone
            kept += [definition.__name__] if hasattr(definition, "cache_clear") else []
            for function in _functions(definition):
                kept += _kept(function)
                sources.append(textwrap.dedent(inspect.getsource(function)))
    return "\n".join(sources)[:_MOST_SOURCE], list(dict.fromkeys(kept))
