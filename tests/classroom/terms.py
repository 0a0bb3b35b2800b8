"""What an instructor does and sees in a term, for the tests."""

import csv
import json
import os
import sqlite3
import sys
from contextlib import closing

from grader.classroom.bundle import zip_bytes
from grader.classroom.demo.samples import wrong_answers
from tests.classroom.classes import FILE, STEM, school

WRONG = wrong_answers("merge")["overlapping_merge"]
_CHANGES_A_FILE = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "sqlite3.connect")


def zipped(path, files):
    """A download. A file is a notebook or text."""
    texts = {name: c if isinstance(c, str) else json.dumps(c) for name, c in files.items()}
    path.write_bytes(zip_bytes({name: text.encode() for name, text in texts.items()}))
    return path


def canvas(path, uploads, file=FILE):
    """Canvas's download. A key is a user id and an attachment id."""
    return zipped(path, {f"student_{user}_{at}_{file}": one for (user, at), one in uploads.items()})


def rows(path, key):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def exported(folder, column=STEM):
    school("export", folder)
    return {s: row[column] for s, row in rows(folder / "exports/grades.csv", "student").items()}


def status(folder):
    return json.loads(school("status", folder, "--json").out)


def _grade_row(db, student, cell, stem):
    query = """SELECT grade.id, auto_score, manual_score FROM grade
        JOIN base_cell ON base_cell.id = grade.cell_id
        JOIN submitted_notebook AS notebook ON notebook.id = grade.notebook_id
        JOIN submitted_assignment AS handed_in ON handed_in.id = notebook.assignment_id
        JOIN assignment ON assignment.id = handed_in.assignment_id
        WHERE base_cell.name = ? AND student_id = ? AND assignment.name = ?"""
    return db.execute(query, [cell, student, stem]).fetchone()


def mark(folder, student, cell, points, stem=STEM):
    """What formgrader stores for a score, for a cleared one, and for Resolve with the same one."""
    with closing(sqlite3.connect(folder / "gradebook.db")) as db, db:
        row, auto, _ = _grade_row(db, student, cell, stem)
        statement = "UPDATE grade SET manual_score = ?, needs_manual_grade = ? WHERE id = ?"
        db.execute(statement, [points, points is None and auto is None, row])


def mark_of(folder, student, cell, stem=STEM):
    with closing(sqlite3.connect(folder / "gradebook.db")) as db:
        return _grade_row(db, student, cell, stem)[2]


def given_files(folder):
    """All that people gave to a class, and what grading found."""
    patterns = ("source/**/*", "submitted/**/*", ".token-school/results/**/*", "class.json")
    paths = [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def killed(step, folder, *arguments, after):
    """Run a command that dies, with no clean-up, once it has written to the class `after` times.

    Says whether it died. It had less to write otherwise.
    """
    if pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert code in (0, 9)
        return code == 9
    left, me = [after], os.getpid()

    def count(event, details):
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in _CHANGES_A_FILE) and os.getpid() == me:
            place = str(details[0])
            left[0] -= place.startswith(str(folder)) and "/intake" not in place
            if left[0] < 0:
                os._exit(9)

    try:
        sys.addaudithook(count)
        school(step, folder, *arguments)
        os._exit(0)
    finally:
        os._exit(1)
