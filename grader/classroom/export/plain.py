"""The plain CSV."""

from collections.abc import Sequence
from pathlib import Path

from grader.classroom.export.records import Exported, Record


def write_csv(
    records: Sequence[Record], destination: Path, *, lessons: Sequence[str] | None = None
) -> Exported:
    """Write one row a student: id, name, points for each lesson, total, maximum and any review.

    `lessons` picks and orders the columns; by default they are all that `records` have.
    """
    raise NotImplementedError
