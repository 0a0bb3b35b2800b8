"""Whether code is being run by a learner, or graded with nobody watching."""

import os
from contextvars import ContextVar

GRADING = ContextVar("grading", default=False)  # set while a saved notebook's code is run


def strict() -> bool:
    """Whether a check that does not pass must raise: nbgrader and nbval see nothing else."""
    return bool(os.environ.get("NBGRADER_EXECUTION") or os.environ.get("TOKEN_SCHOOL_STRICT"))


def unattended() -> bool:
    """Whether the learner's workspace is out of bounds, so that `mine` gives stand-ins."""
    return strict() or GRADING.get()
