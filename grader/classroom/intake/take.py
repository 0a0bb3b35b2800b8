"""Take in a whole download."""

from pathlib import Path

from grader.classroom.intake.records import Intake, Layout, Limits


def take_in(
    source: Path,
    work: Path,
    *,
    assignment: str | None = None,
    layout: Layout | None = None,
    limits: Limits | None = None,
) -> Intake:
    """Recognise `source`, a zip or a folder, and copy each student's latest attempt under `work`.

    `source` is only read. A student's folder under `work` is made afresh; the rest of `work` is
    left alone. `assignment` is the lesson's nbgrader name: it picks one of the assignments in
    nbgrader's folders, and elsewhere tells a lesson's name from a student's. `layout` overrides
    the recognition.

    Raises `CourseError` if the download is unreadable, unsafe, past a limit or holds no student.
    What is wrong with one student's upload is only that `Upload.problem`.
    """
    raise NotImplementedError
