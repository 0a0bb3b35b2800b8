"""An upload that the instructor has mended in `submitted`. It counts until the student's next."""

from dataclasses import replace
from pathlib import Path

from grader.classroom.grading.results import Result
from grader.classroom.intake import Upload, retake

_NOTE = "Graded as mended in submitted/."


def with_mends(upload: Upload, old: Result | None, kept: Path, in_place: bool) -> Upload:
    """What to grade for a student whose files the last run copied to `kept`.

    `in_place` says that the upload was itself read from there.
    """
    if old is None or old.submitted != (upload.submitted and upload.submitted.isoformat()):
        return upload
    original = old.original or old.digest
    if in_place:  # the folder's name says less than the LMS's did
        mended = replace(upload, student=old.student, name=old.name, late=old.late)
        if upload.digest == old.digest:
            return replace(mended, notes=tuple(old.intake_notes), original=old.original)
        if upload.digest == original or not upload.files:
            return mended
    elif upload.digest == original and (found := retake(upload, kept)):
        mended = found
    else:
        return upload
    return replace(mended, notes=(*mended.notes, _NOTE), original=original)
