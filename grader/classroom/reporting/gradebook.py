"""nbgrader's gradebook. nbgrader makes its tables and its assignments; this fills in submissions.

It speaks SQL, since nbgrader's own classes work out every total of the class on each look-up,
which makes the time for a student grow with the size of the class.
"""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime

from course.errors import CourseError
from course.syllabus import Lesson
from grader.classroom.assignment import Paper
from grader.classroom.folder import ClassFolder
from grader.classroom.grading.results import Result

_NOTEBOOK = """SELECT notebook.id, assignment.id FROM notebook
    JOIN assignment ON assignment.id = notebook.assignment_id
    WHERE assignment.name = ? AND notebook.name = ?"""
_SUBMISSION = """SELECT submitted_notebook.id FROM submitted_assignment
    JOIN submitted_notebook ON submitted_notebook.assignment_id = submitted_assignment.id
    WHERE submitted_assignment.assignment_id = ? AND student_id = ? AND notebook_id = ?"""


@dataclass(frozen=True)
class Grade:
    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    unconfirmed: bool = False  # the manual score was given to an earlier upload

    @property
    def points(self) -> float | None:
        score = self.auto if self.manual is None else self.manual
        return None if score is None else score + (self.extra or 0)


@contextmanager
def _connect(folder: ClassFolder) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(folder.gradebook, timeout=60)) as db:
            yield db
    except sqlite3.Error as error:
        raise CourseError(f"{folder.gradebook} cannot be used: {error}.") from error


def _ids(db: sqlite3.Connection, lesson: Lesson) -> tuple[str, str] | None:
    made = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'notebook'").fetchone()
    return db.execute(_NOTEBOOK, [lesson.stem] * 2).fetchone() if made else None


def create(folder: ClassFolder) -> None:
    """An empty gradebook, unless there is one.

    nbgrader would make it by running `alembic`, which is not on the PATH of an environment that
    has not been activated.
    """
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR
    from sqlalchemy import URL, create_engine

    with _connect(folder) as db, db:
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return
        engine = create_engine(URL.create("sqlite", database=str(folder.gradebook)))
        Base.metadata.create_all(engine)
        engine.dispose()
        db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
        db.execute("INSERT INTO alembic_version VALUES (?)", [version])


def knows(folder: ClassFolder, lesson: Lesson) -> bool:
    with _connect(folder) as db:
        return _ids(db, lesson) is not None


def cells_in_use(folder: ClassFolder, lesson: Lesson) -> set[str]:
    """The grade ids of a lesson that has submissions; otherwise none."""
    if not folder.gradebook.exists():
        return set()
    with _connect(folder) as db:
        notebook = (_ids(db, lesson) or [None])[:1]
        if not notebook[0]:
            return set()
        query = """SELECT name FROM source_cell WHERE notebook_id = ? AND EXISTS
            (SELECT 1 FROM submitted_notebook WHERE notebook_id = source_cell.notebook_id)"""
        return {name for (name,) in db.execute(query, notebook)}


class Book:
    """One lesson's part of the gradebook."""

    def __init__(self, db: sqlite3.Connection, paper: Paper) -> None:
        self.db, self.paper = db, paper
        if (ids := _ids(db, paper.lesson)) is None:
            raise CourseError(f"The gradebook has no assignment {paper.lesson.stem}.")
        self.notebook, self.assignment = ids
        query = "SELECT name, id, type FROM base_cell WHERE notebook_id = ?"
        found = db.execute(query, [self.notebook]).fetchall()
        self._graded = {name: id_ for name, id_, kind in found if kind != "SolutionCell"}
        self._commented = [(name, id_) for name, id_, kind in found if kind != "GradeCell"]

    def _submission(self, key: str) -> str | None:
        row = self.db.execute(_SUBMISSION, [self.assignment, key, self.notebook]).fetchone()
        return row[0] if row else None

    def _insert(self, table: str, **values: object) -> None:
        values = {"id": uuid.uuid4().hex, **values}
        marks = ", ".join("?" * len(values))
        statement = f"INSERT OR IGNORE INTO {table} ({', '.join(values)}) VALUES ({marks})"
        self.db.execute(statement, list(values.values()))

    def _enrol(self, result: Result) -> str:
        """The id of the student's notebook, with a row for each of its grades and comments."""
        self._insert("student", id=result.key)
        self.db.execute(
            "UPDATE student SET last_name = coalesce(last_name, ?), "
            "lms_user_id = coalesce(lms_user_id, ?) WHERE id = ?",
            [
                _inert(result.name) if result.name != result.key else None,
                _inert(result.student),
                result.key,
            ],
        )
        self._insert("submitted_assignment", assignment_id=self.assignment, student_id=result.key)
        where = "WHERE assignment_id = ? AND student_id = ?"
        who = [self.assignment, result.key]
        time = result.submitted and datetime.fromisoformat(result.submitted)
        stamp = time.isoformat(" ", "microseconds") if time else None
        self.db.execute(f"UPDATE submitted_assignment SET timestamp = ? {where}", [stamp, *who])
        (parent,) = self.db.execute(f"SELECT id FROM submitted_assignment {where}", who).fetchone()
        self._insert(
            "submitted_notebook", assignment_id=parent, notebook_id=self.notebook, flagged=False
        )
        notebook = self._submission(result.key)
        assert notebook
        for cell in self._graded.values():
            self._insert("grade", notebook_id=notebook, cell_id=cell, needs_manual_grade=False)
        for _, cell in self._commented:
            self._insert("comment", notebook_id=notebook, cell_id=cell)
        return notebook

    def record(self, result: Result, resubmitted: bool = False) -> None:
        """Write the automatic scores. Manual scores, extra credit and comments are not touched."""
        scores = result.marked.auto_scores(self.paper)
        with self.db:
            notebook = self._enrol(result)
            self.db.executemany(
                """UPDATE grade SET auto_score = :score, needs_manual_grade = CASE
                    WHEN manual_score IS NULL THEN :score IS NULL
                    ELSE needs_manual_grade OR :again END
                WHERE cell_id = :cell AND notebook_id = :notebook""",
                [
                    {
                        "score": scores.get(n, 0),
                        "again": resubmitted,
                        "cell": c,
                        "notebook": notebook,
                    }
                    for n, c in self._graded.items()
                ],
            )

    def grades(self, key: str) -> dict[str, Grade]:
        """By grade id. Empty if the student has no submission."""
        query = """SELECT auto_score, manual_score, extra_credit, needs_manual_grade
            AND manual_score IS NOT NULL FROM grade WHERE cell_id = ? AND notebook_id = ?"""
        notebook = self._submission(key)
        return {
            name: Grade(*row)
            for name, cell in self._graded.items()
            for row in self.db.execute(query, [cell, notebook]).fetchall()
        }

    def comments(self, key: str) -> dict[str, str]:
        query = "SELECT manual_comment FROM comment WHERE cell_id = ? AND notebook_id = ?"
        notebook = self._submission(key)
        return {
            name: text
            for name, cell in self._commented
            for (text,) in self.db.execute(query, [cell, notebook]).fetchall()
            if text
        }

    def submitters(self) -> list[str]:
        query = "SELECT student_id FROM submitted_assignment WHERE assignment_id = ? ORDER BY 1"
        return [key for (key,) in self.db.execute(query, [self.assignment])]

    def students(self) -> dict[str, tuple[str, str]]:
        """Everyone in the class by key: their id in the LMS, and their name."""
        rows = self.db.execute("SELECT id, lms_user_id, first_name, last_name FROM student")
        return {key: (lms or key, " ".join(filter(None, names))) for key, lms, *names in rows}


def _inert(text: str) -> str:
    """Formgrader puts a name into its pages as it stands, markup and all."""
    text = text.encode("utf-8", "replace").decode()
    return text.translate(str.maketrans('<>"', "‹›”"))[:128]


@contextmanager
def open_book(folder: ClassFolder, paper: Paper) -> Iterator[Book]:
    with _connect(folder) as db:
        yield Book(db, paper)
