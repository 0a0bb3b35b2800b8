"""One measured comparison: how it is taken, and how it is printed."""

import importlib
from collections.abc import Callable

from course.racing import Row, fastest

__all__ = ["HEADINGS", "Row", "in_turn", "print_group"]

HEADINGS = ("Work", "Against", "Ours", "Theirs", "Ratio", "Target")


def in_turn(tries: int, *works: Callable[[], object]) -> list[float]:
    """The best processor time of each. They take turns, so that a busy spell slows them alike."""
    rounds = [[fastest(work, tries=1) for work in works] for _ in range(tries)]
    return [min(times) for times in zip(*rounds)]


def print_group(group: str, quick: bool) -> bool:
    """Print a module's rows as lines of a Markdown table, and say whether all of them hold."""
    held = True
    for row in importlib.import_module(f"benchmarks.{group}").rows(quick):
        print(f"| {' | '.join(row.cells())} |", flush=True)
        held &= row.holds
    return held
