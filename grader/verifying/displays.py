"""Leaving out the plots, widgets and quizzes whose packages are missing.

Their cells also hold experiments and conclusions, so only the call that draws is left out. The
changes last as long as the process, which is why each lesson gets one of its own.
"""

import importlib
import importlib.util
import sys
from contextlib import nullcontext
from functools import partial
from types import ModuleType
from typing import Any
from unittest.mock import Mock

# For each package: what needs it, and the module and functions through which a lesson gets that.
_NEEDED_BY = {
    "matplotlib": ("Plots", "course.plots", "figure draw_lines plot_bars plot_dots plot_lines"),
    "ipywidgets": ("Widgets", "course.widgets", "prompt_box sizing_explorer"),
    "yaml": ("Quizzes and progress", "grader", "quiz show_progress show_summary"),
}


def _module(name: str) -> ModuleType:
    """The module. If it cannot be imported, an empty one through which its submodules can be."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        if (spec := importlib.util.find_spec(name)) is None:
            raise
        return sys.modules.setdefault(name, importlib.util.module_from_spec(spec))


def _skip(
    skipped: dict[str, str], what: str, package: str, /, *_: Any, panels: int = 1, **__: Any
) -> Any:
    skipped[what] = f"{package} is not installed"
    return nullcontext([Mock()] * panels if panels > 1 else Mock())  # `with figure(...) as axes`


def leave_out_missing(skipped: dict[str, str]) -> None:
    """From now on, a call that needs a missing package only adds its reason to `skipped`."""
    for package, (what, name, functions) in _NEEDED_BY.items():
        if importlib.util.find_spec(package) is None:
            skip = partial(_skip, skipped, what, package)
            vars(_module(name)).update(dict.fromkeys(functions.split(), skip))
