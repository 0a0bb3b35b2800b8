"""Keep a widget up with the notebook: when a cell redefines what it uses, it draws again.

Only what can be called is followed: a function or a model. A notebook reuses the names of its data,
and a new `ranks` beside the old `tokens` would be a wrong tokenizer.
"""

import contextlib
import dis
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from course.views import shell

MOST_FOLLOWERS = 32  # widgets at once, as some editors do not say which cell is being run again


def _namespace() -> dict[str, Any]:
    return getattr(shell(), "user_ns", {})


def _name_of(value: object, usual: str) -> str:
    """The notebook's name for `value`, or "". IPython's own, such as `_`, do not count."""
    namespace = _namespace()
    names = [getattr(value, "__name__", ""), usual, *(n for n in namespace if n[:1] != "_")]
    return next((name for name in names if namespace.get(name) is value), "")


class Followed:
    """A function or model, as the notebook now defines it. `usual` is its likeliest name."""

    def __init__(self, value: Any, usual: str = "", kind: type = object) -> None:
        self._kind = kind
        self._name = _name_of(value, usual) if callable(value) else ""
        self._take(value)

    def _take(self, value: Any) -> None:
        self._given = self.value = value
        self._inner = Followed(value.func) if isinstance(value, partial) else None

    def update(self) -> None:
        """Look the name up again. If it is gone or is of another kind, the last value stays."""
        latest = _namespace().get(self._name)
        if callable(latest) and isinstance(latest, self._kind) and latest is not self._given:
            self._take(latest)
        if self._inner:
            before = self._inner.value
            self._inner.update()
            if self._inner.value is not before:
                self.value = partial(self._inner.value, *self._given.args, **self._given.keywords)


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)


def _parts(value: Any) -> list[Any]:
    """What a call of `value` uses directly. A library's insides do not change, and are left out."""
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, MethodType | staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, type):
        is_own = value.__module__ == _namespace().get("__name__")
        return [*vars(value).values(), *value.__bases__] if is_own else []
    parts: list[Any] = [type(value)]
    if callable(value):
        parts.append(getattr(value, "__wrapped__", None))
    if isinstance(value, FunctionType) and value.__globals__ is _namespace():
        parts += map(_namespace().get, _globals_read(value.__code__))
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # a variable that has no value yet
                parts.append(cell.cell_contents)
    return parts


def _reachable(values: Sequence[Any]) -> dict[int, Any]:
    """Everything that `values` use, by id. Holding each one keeps its id from being reused."""
    found: dict[int, Any] = {}
    waiting = list(values)
    while waiting:
        if id(value := waiting.pop()) not in found:
            found[id(value)] = value
            waiting += _parts(value)
    return found


class _Run(NamedTuple):
    cell: str
    request: str


def _current_run() -> _Run:
    message: dict[str, Any] = getattr(shell(), "get_parent", dict)()
    cell = message.get("metadata", {}).get("cellId") or message.get("content", {}).get("code", "")
    return _Run(cell, message.get("header", {}).get("msg_id", ""))


class _Follower:
    def __init__(
        self, followed: Sequence[Followed], redraw: Callable[[], None], state: Callable[[], object]
    ) -> None:
        self._followed, self._redraw, self._state = followed, redraw, state
        self.run = _current_run()
        self._used, self._seen = self._look()

    def _look(self) -> tuple[dict[int, Any], object]:
        used = _reachable([each.value for each in self._followed])
        return used, (list(used), self._state())

    def catch_up(self) -> None:
        for each in self._followed:
            each.update()
        if self._look()[1] != self._seen:
            self._redraw()
            self._used, self._seen = self._look()  # afterwards, as a call may change a global


_followers: list[_Follower] = []


def _after_cell(_result: object) -> None:
    now = _current_run()
    # Running a cell again has removed the widgets of its earlier runs from the page.
    _followers[:] = [each for each in _followers if each.run.cell != now.cell or each.run == now]
    for follower in list(_followers):
        # An error here would show under a cell that has nothing to do with the widget.
        with contextlib.suppress(Exception, KeyboardInterrupt):
            follower.catch_up()


def follow(
    followed: Sequence[Followed], redraw: Callable[[], None], state: Callable[[], object] = tuple
) -> None:
    """Call `redraw` after each cell that changes one of `followed`, what it uses, or `state()`."""
    if (kernel := shell()) is None:
        return
    if _after_cell not in kernel.events.callbacks["post_run_cell"]:
        kernel.events.register("post_run_cell", _after_cell)
    _followers.append(_Follower(followed, redraw, state))
    del _followers[:-MOST_FOLLOWERS]
