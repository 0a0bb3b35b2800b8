"""Keeping what an answer prints out of the page, and refusing it the keyboard."""

import builtins
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, NoReturn

from course.views import shell

_KEPT = 400  # characters of one case's output


class Printed(io.TextIOBase):
    """A stream that counts what is written to it, and keeps only the start."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.count = 0
        self.buffer = self
        self._start = ""

    def write(self, text: str | bytes) -> int:
        self.count += len(text)
        if len(self._start) < _KEPT:
            part = text[:_KEPT]
            self._start += part if isinstance(part, str) else part.decode("utf-8", "replace")
        return len(text)

    def take(self) -> str:
        """The start of what was written since the last call."""
        start, self._start = self._start[:_KEPT], ""
        return start


def _no_keyboard(*_args: Any, **_kwargs: Any) -> NoReturn:
    raise RuntimeError("nobody is at the keyboard during a check: remove input() or breakpoint()")


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    old = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, old)


@contextmanager
def silence() -> Iterator[Printed]:
    """Catch prints, warnings and rich displays. nbgrader gives zero for anything on stderr."""
    printed = Printed()

    def publish(data: dict[str, str], *_args: Any, **_kwargs: Any) -> None:
        printed.write(data.get("text/plain", "") + "\n")

    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(printed))
        stack.enter_context(redirect_stderr(printed))
        stack.enter_context(_replaced(builtins, "input", _no_keyboard))
        stack.enter_context(_replaced(sys, "breakpointhook", _no_keyboard))
        if (kernel := shell()) is not None:
            stack.enter_context(_replaced(kernel.display_pub, "publish", publish))
        if hasattr(kernel, "ask_exit"):  # or `exit()` would end the kernel
            stack.enter_context(_replaced(kernel, "ask_exit", sys.exit))
        yield printed
