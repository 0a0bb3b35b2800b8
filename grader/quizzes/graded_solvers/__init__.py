"""Functions that only graded questions need, in a module for each lesson.

A class bundle leaves out the module of each lesson whose quiz is graded.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any


def functions() -> dict[str, Callable[..., Any]]:
    """Those that this copy of the course has, by name."""
    found: dict[str, Callable[..., Any]] = {}
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        found.update(inspect.getmembers(importlib.import_module(module.name), inspect.isfunction))
    return found
