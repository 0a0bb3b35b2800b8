"""One measured comparison: how it is taken, and how it is printed."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass

from course.racing import fastest

HEADINGS = ("Work", "Against", "Ours", "Theirs", "Ratio", "Target")


@dataclass(frozen=True)
class Row:
    work: str
    peer: str  # another program, the same work at a smaller size, or a stated budget
    ours: float
    theirs: float
    unit: str
    target: float | None  # the most that the ratio may be; None where it is only reported

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def holds(self) -> bool:
        return self.target is None or self.ratio <= self.target

    def cells(self) -> list[str]:
        verdict = "met" if self.holds else "MISSED"
        target = "" if self.target is None else f"at most {self.target:.3g}: {verdict}"
        figures = [f"{float(f'{value:.3g}'):,g} {self.unit}" for value in (self.ours, self.theirs)]
        return [self.work, self.peer, *figures, f"{self.ratio:.3g}", target]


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
