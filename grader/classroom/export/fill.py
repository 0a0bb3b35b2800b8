"""Fill in the instructor's own sheet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.classroom.export.records import Exported, Record


def fill_sheet(
    records: Sequence[Record],
    sheet: Path,
    destination: Path,
    *,
    lessons: Sequence[str] | None = None,
    columns: Mapping[str, str] | None = None,
    id_column: str | None = None,
    scale: bool = True,
    tidy: bool = False,
) -> Exported:
    """Write a copy of a Canvas gradebook or Moodle grading worksheet with the grades filled in.

    `lessons` (`--lesson`) picks the lessons; by default those of `columns`, or else all that
    `records` have. `columns` (`--column`) gives a lesson's column by its heading, a unique part
    of it or its Canvas id. `id_column` (`--id-column`) is the heading that the students' ids are
    under. Points are scaled to the sheet's maximum unless `scale` is false (`--no-scale`).
    The copy keeps the sheet's form; `tidy` (`--tidy`) makes it UTF-8 with commas and the headings
    first, as the LMS gave it. Messages use those option names.

    Raises `CourseError`, writing nothing, if the sheet is unusable, a column is ambiguous, or
    `destination` is the sheet itself.
    """
    raise NotImplementedError
