"""What grading found, one file for each student. A file that exists is work that is done."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course.errors import CourseError
from course.files import write_whole
from course.syllabus import Lesson
from grader import cells
from grader.checking.describe import Shown
from grader.checking.verdict import Verdict
from grader.classroom.assignment import QUIZ, Paper
from grader.classroom.folder import ClassFolder

VERSION = 1


@dataclass(frozen=True)
class Question:
    """One question of a graded quiz, marked."""

    question: str
    section: str
    status: str  # "right", "wrong", "blank" or "unclear"
    reply: str
    misconceptions: list[tuple[str, str]]  # the belief, and why it is wrong
    note: str
    prompt: str = ""  # as this student saw it, with its options
    explanation: str = ""  # the right answer, and why


@dataclass(frozen=True)
class Marked:
    """What follows from an upload's files alone. It holds no points, which may yet change."""

    problem: str = ""  # why a person has to look; there is then nothing else
    retry: bool = False  # the problem may not be the upload's, so the next run tries again
    file: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    quiz: list[Question] = field(default_factory=list)
    written: dict[str, str | None] = field(default_factory=dict)  # None: not found
    cells: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for the student too
    flags: list[str] = field(default_factory=list)  # for the instructor alone
    by_hand: dict[str, str] = field(default_factory=dict)  # by grade id, why a person must mark it

    def auto_scores(self, paper: Paper) -> dict[str, float | None]:
        """By grade id. None is for a person to fill in."""
        scores: dict[str, float | None] = dict.fromkeys(paper.maxima)
        for name, points in paper.points.items():
            if name in self.verdicts:
                passed = self.verdicts[name].status == "passed"
                scores[cells.check_grade_id(name)] = points if passed else 0
        for question in paper.written:
            if self.written.get(question.grade_id) == "":
                scores[question.grade_id] = 0
        if paper.quiz_points and self.quiz:
            right = sum(question.status == "right" for question in self.quiz)
            scores[QUIZ] = paper.quiz_points * right / len(self.quiz)
        return scores | dict.fromkeys(scores.keys() & self.by_hand.keys())


@dataclass(frozen=True)
class Result:
    student: str  # the LMS's id
    key: str  # the id in the gradebook, which also names the student's folders
    name: str
    digest: str  # of the upload
    stamps: list[str]  # `Paper.stamps()` when it was marked
    marked: Marked
    submitted: str | None = None  # ISO 8601
    late: bool | None = None
    intake_notes: list[str] = field(default_factory=list)
    bookkeeping: dict[str, str] = field(default_factory=dict)
    maxima: dict[str, float] = field(default_factory=dict)  # behind the gradebook's scores
    original: str = ""  # `Upload.original`
    layout: str = ""  # of the download
    attempt: int | None = None  # `Upload.attempt`
    origin: str = ""  # `Upload.origin`


def _verdict(data: dict[str, Any]) -> Verdict:
    rows = tuple((label, Shown(**shown)) for label, shown in data["rows"])
    return Verdict(**{**data, "rows": rows})


class Results:
    def __init__(self, folder: ClassFolder, lesson: Lesson) -> None:
        self.folder = folder.state / "results" / lesson.stem

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"

    def save(self, result: Result) -> None:
        write_whole(self._path(result.key), json.dumps({"version": VERSION, **asdict(result)}))

    def load(self, key: str) -> Result | None:
        """None if there is no result or it is damaged: the upload is then graded again."""
        try:
            data = json.loads(self._path(key).read_bytes())
            if data.pop("version") > VERSION:
                raise CourseError(f"{self._path(key)} is from a newer Token School. Update it.")
            marked = data["marked"]
            marked["verdicts"] = {name: _verdict(v) for name, v in marked["verdicts"].items()}
            marked["quiz"] = [Question(**question) for question in marked["quiz"]]
            return Result(**{**data, "marked": Marked(**marked)})
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def __iter__(self) -> Iterator[Result]:
        keys = sorted(path.stem for path in self.folder.glob("*.json"))
        return filter(None, map(self.load, keys))
