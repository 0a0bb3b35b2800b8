"""Whether code is being run by a learner, or graded with nobody watching."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

AtCheck = Callable[[str, Mapping[str, Any]], None]  # takes an exercise, and the namespace checked

# The environment of a worked notebook: `mine` gives the reference, and a failed check raises.
WORKED = {"TOKEN_SCHOOL_WORKED": "1", "TOKEN_SCHOOL_STRICT": "1"}
GRADING = ContextVar("grading", default=False)  # set while a saved notebook's code is run
AT_CHECK: ContextVar[AtCheck | None] = ContextVar("at_check", default=None)


@contextmanager
def grading(at_check: AtCheck | None = None) -> Iterator[None]:
    """Run a saved notebook's code. Its calls of `check` show nothing, and go to `at_check`."""
    was_grading, was_at_check = GRADING.set(True), AT_CHECK.set(at_check)
    try:
        yield
    finally:
        GRADING.reset(was_grading)
        AT_CHECK.reset(was_at_check)


def strict() -> bool:
    """Whether a check that does not pass must raise: nbgrader and nbval see nothing else."""
    return bool(os.environ.get("NBGRADER_EXECUTION") or os.environ.get("TOKEN_SCHOOL_STRICT"))


def unattended() -> bool:
    """Whether the learner's workspace is out of bounds, so that `mine` gives stand-ins."""
    return strict() or GRADING.get()
