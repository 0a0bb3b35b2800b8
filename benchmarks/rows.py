"""One measured comparison."""

from dataclasses import dataclass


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
