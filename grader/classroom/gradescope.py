"""A Gradescope autograder: the zip to upload, and what runs in Gradescope's container."""

import json
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.files import write_whole
from course.syllabus import ROOT
from grader.checking import report
from grader.classroom.assignment import QUIZ, Paper, tidy
from grader.classroom.bundle import course_files, wheel, zip_bytes
from grader.classroom.folder import TEMPLATES
from grader.classroom.grading.results import Marked, Result
from grader.classroom.grading.submission import Packet, mark_packet
from grader.classroom.intake import take_in
from grader.classroom.reporting.gradebook import Grade
from grader.classroom.reporting.student_grade import Standing
from grader.classroom.sandbox.rules import Limits, Rules

_NOBODY = 65534
_SCRIPTS = {"setup.sh": "gradescope_setup.txt", "run_autograder": "gradescope_run.txt"}


def autograder_zip(paper: Paper, limits: Limits) -> bytes:
    """It holds the hidden values and the quiz keys, but no answer and not the class's secret."""
    name, package = wheel(course_files())
    texts = {
        name: (TEMPLATES / file).read_text(encoding="utf-8") for name, file in _SCRIPTS.items()
    }
    texts |= {"paper.json": paper.dumps(), "limits.json": json.dumps(asdict(limits))}
    files = {file: text.encode() for file, text in texts.items()}
    return zip_bytes({**files, name: package}, executable=list(_SCRIPTS))


def _tests(paper: Paper, marked: Marked) -> Iterator[dict[str, Any]]:
    scores = marked.auto_scores(paper)
    grades = {grade_id: Grade(score) for grade_id, score in scores.items()}
    standing = Standing(paper, Result("", "", "", "", [], marked), grades)
    rows = [(v.name, got, most, report.as_text(v)) for v, got, most in standing.exercises()]
    if paper.quiz_points:
        lines = [f"Question {at}: {q.status}." for at, q in enumerate(marked.quiz, 1)]
        text = "\n".join([*lines, *marked.flags])
        rows.append((QUIZ, tidy(scores[QUIZ] or 0), paper.quiz_points, text))
    for name, score, most, text in rows:
        # A quiz that is marked at each upload could be passed by trying every option.
        visibility = "after_published" if name == QUIZ else "visible"
        test = {"name": name, "score": score, "max_score": most, "output": text}
        yield test | {"output_format": "text", "visibility": visibility}


def _identities(root: Path) -> list[str]:
    try:
        users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
        found = [str(u[key]) for u in users for key in ("sid", "email", "name") if u.get(key)]
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        found = []
    return [*found, *(text.partition("@")[0] for text in found if "@" in text)] or ["student"]


def _unprivileged() -> int | None:
    """The account for students' code in a container, where bubblewrap cannot run."""
    if sys.platform != "linux" or os.getuid():
        return None
    needed = [path.resolve() for path in (Path(sys.base_prefix), Path(sys.prefix), ROOT)]
    way = [folder for path in needed for folder in (path, *path.parents)]
    return _NOBODY if all(folder.stat().st_mode & stat.S_IXOTH for folder in way) else None


def _mark(root: Path, paper: str) -> Marked:
    limits = Limits(**json.loads((root / "source" / "limits.json").read_bytes()))
    with tempfile.TemporaryDirectory() as scratch:
        download = Path(scratch, "download.zip")
        handed_in = (
            p for p in (root / "submission").rglob("*") if p.is_file() and not p.is_symlink()
        )
        names = {f"student/{p.relative_to(root / 'submission').as_posix()}": p for p in handed_in}
        download.write_bytes(zip_bytes({name: path.read_bytes() for name, path in names.items()}))
        try:
            uploads = take_in(download, Path(scratch, "work"), layout="folders").uploads
        except CourseError as error:
            return Marked(problem=str(error).replace(str(download), "The upload"))
        files = {
            f"{upload.folder.name}/{name}" if len(uploads) > 1 else name: (
                upload.folder / name
            ).read_bytes()
            for upload in uploads
            if not upload.problem
            for name in upload.files
        }
    if not files:
        return Marked(problem=str(uploads[0].problem))
    student, *aliases = _identities(root)
    rules = Rules(limits, hide=(str(root),), uid=_unprivileged())
    return mark_packet(paper, rules, Packet(student, files, tuple(aliases)))


def main(root: Path) -> None:
    """Grade `root`/submission into `root`/results/results.json."""
    text = (root / "source" / "paper.json").read_text(encoding="utf-8")
    paper, marked = Paper.loads(text), _mark(root, text)
    if marked.problem:  # Gradescope has no way to say "no score", and the student is there to act
        output = f"Nothing was graded. {marked.problem} Upload {paper.lesson.filename} again."
        results: dict[str, Any] = {"score": 0, "output": output, "tests": []}
    else:
        output = " ".join([f"Graded {marked.file}.", *marked.notes])
        results = {"output": output, "tests": list(_tests(paper, marked))}
    results |= {"output_format": "text", "stdout_visibility": "hidden"}
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
