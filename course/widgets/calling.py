"""Call a learner's function, which may be unwritten, broken or endless, and say what happened."""

import contextlib
import io
import reprlib
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course.watchdog import Overrun, time_limit
from course.widgets.markup import encodable

SECONDS = 2.0
MOST_PRINTED = 1000


@dataclass(frozen=True)
class Outcome:
    """A call's result, or else a sentence on why there is none."""

    value: Any = None
    problem: str = ""
    unwritten: bool = False
    printed: str = ""


class Unusable(Exception):
    """A result of the wrong shape. The message follows the function's name."""


class _Printed(io.StringIO):
    """Keeps the start of what is printed, since a `print` may stand in an endless loop."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def brief(value: object) -> str:
    """A value's `repr`, cut short."""
    return encodable(reprlib.repr(value))[:200]


def as_list(value: object, wanted: str) -> list[Any]:
    """`value` if it is a list or a tuple; `wanted` describes the right result."""
    if value is None:
        raise Unusable(f"returned None instead of {wanted}. Is a return missing?")
    if not isinstance(value, list | tuple):
        raise Unusable(f"returned a value of type {type(value).__name__} instead of {wanted}.")
    return list(value)


def _raised(error: BaseException, function: object) -> str:
    said = traceback.format_exception_only(error)[-1].strip()[:200]
    source = getattr(getattr(function, "__code__", None), "co_filename", None)
    # Every cell has a file name of its own, but all cells share a folder.
    lines = [
        frame.line
        for frame in traceback.extract_tb(error.__traceback__)
        if source and frame.line and Path(frame.filename).parent == Path(source).parent
    ]
    return encodable(f"raised {said}" + (f", at the line: {lines[-1][:200]}" if lines else ""))


def attempt(
    name: str, function: Callable[..., object], *arguments: object, read: Callable[[Any], object]
) -> Outcome:
    """`read(function(*arguments))` under a time limit. `read` may raise `Unusable`."""
    printed = _Printed()
    value, problem = None, ""
    limit = time_limit(SECONDS)
    try:
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            limit,
        ):
            value = read(function(*arguments))
    except NotImplementedError:
        problem = f"{name} is not written yet. Write it, run its cell, then run this one again."
        return Outcome(problem=problem, unwritten=True)
    except Overrun:
        why = "as it filled memory" if limit.cause == "memory" else f"after {SECONDS:g} seconds"
        problem = f"{name} was stopped {why}. Does every loop in it end?"
    except Unusable as error:
        problem = f"{name} {error}"
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit() and a Rust library's panic are no Exception
        problem = f"{name} {_raised(error, function)}"
    return Outcome(value, problem, printed=encodable(printed.getvalue()))
