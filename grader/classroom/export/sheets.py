"""Finding the headings, the students and the grade columns in a Canvas or Moodle sheet."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from course.errors import CourseError
from grader.classroom.export.table import Row, Table, has_open_quote, readings

# Moodle's identifier is its word for a participant, in the site's language, and then the number.
PARTICIPANT = re.compile(r"([^\W\d_]\D*?)\s*(\d+)")
NUMBER = re.compile(r"\+?\d[\d.,．'’\s]*(?:[Ee][+-]?\d+)?")

_CANVAS_IDS = ("id", "sis user id", "sis login id", "integration id")
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|points|grade)")
_CANVAS_ASSIGNMENT = re.compile(r".*\((\d+)\)", re.DOTALL)
_MOODLE_GRADE = {"grade", "bewertung", "note", "calificacion", "valutazione", "avaliacao"}
_TITLE_ROWS = 50


@dataclass
class Sheet:
    path: Path
    kind: Literal["canvas", "moodle"]
    table: Table
    header: Row
    students: list[Row]
    ids: list[int]  # the columns that may hold a student's id, the LMS's own first
    names: list[int]
    grades: list[int]  # the columns that may take a grade
    above: list[Row] = field(default_factory=list)  # Canvas's rows between headings and students
    points_possible: Row | None = None

    def id_of(self, row: Row, column: int) -> str:
        match = PARTICIPANT.fullmatch(row[column])
        return (
            match[2] if match and self.kind == "moodle" and column == self.ids[0] else row[column]
        )

    def name_of(self, row: Row) -> str:
        return ", ".join(row[column] for column in self.names)

    def maximum_cell(self, column: int) -> tuple[Row, int] | None:
        """Where the sheet says how much the assignment in this column is out of."""
        if self.kind == "canvas":
            return (self.points_possible, column) if self.points_possible else None
        headings = [words(cell) for cell in self.header.cells]
        if "maximum grade" in headings:
            at = headings.index("maximum grade")
        elif words(self.header[column]) != "grade" and _is_maximum(self.students, column + 1):
            at = column + 1
        else:
            return None
        usual = Counter(row[at] for row in self.students if row[at]).most_common(1)
        return next(((row, at) for row in self.students if usual and row[at] == usual[0][0]), None)


def words(text: str) -> str:
    """Text without case, accents or punctuation, for comparing headings and names."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", bare.casefold()))


def read_sheet(path: Path) -> Sheet:
    tables = list(readings(path))
    for read in (_canvas, _moodle):
        found = [
            sheet
            for table in tables
            if (sheet := next(filter(None, (read(path, table, at) for at in _starts(table))), None))
        ]
        if found:
            return _checked(max(found, key=lambda sheet: len(sheet.header.raw)))
    raise CourseError(
        f"{path} is neither a Canvas gradebook, with the headings Student and ID, nor a Moodle "
        'grading worksheet, with identifiers such as "Participant 17" in its first column. '
        "Download the sheet again: "
        "from Canvas's gradebook with Export, or from the Moodle assignment's grading actions."
    )


def _starts(table: Table) -> list[int]:
    return [at for at, row in enumerate(table.rows) if len(row.raw) > 1][:_TITLE_ROWS]


def _checked(sheet: Sheet) -> Sheet:
    """Refuse a sheet whose cells may have slipped, since a grade could land in the wrong one."""
    for row in sheet.table.rows:
        if row.line >= sheet.header.line and has_open_quote(row):
            raise CourseError(f"{sheet.path}, line {row.line}: a quotation mark is never closed.")
    if not sheet.students:
        raise CourseError(f"{sheet.path} has headings but no students.")
    width = len(sheet.header.raw)
    for row in sheet.students:
        extra = row.cells[width:]
        slipped = extra and sheet.kind == "canvas" and not NUMBER.fullmatch(row[sheet.ids[0]])
        if any(extra) or slipped:
            raise CourseError(
                f"{sheet.path}, line {row.line}, has {len(row.raw)} cells under {width} headings. "
                "Put quotation marks round any cell with a separator in it, or download the sheet "
                "again."
            )
    return sheet


def _canvas(path: Path, table: Table, at: int) -> Sheet | None:
    header = table.rows[at]
    headings = [words(cell) for cell in header.cells]
    names = [i for i, h in enumerate(headings) if h in ("student", "student name", "lastname")][:1]
    if not names or "id" not in headings:
        return None
    names += [i for i, heading in enumerate(headings) if heading == "firstname"]
    ids = [headings.index(heading) for heading in _CANVAS_IDS if heading in headings]
    sheet = Sheet(path, "canvas", table, header, [], ids, names, [])
    for row in table.rows[at + 1 :]:
        identified = any(row[column] for column in ids)
        labelled = "points possible" in words(row[names[0]]) or "(read only)" in row.cells
        if labelled and not NUMBER.fullmatch(row[ids[0]]):
            sheet.points_possible = row
            sheet.above.append(row)
        elif identified and row[ids[0]] != header[ids[0]]:
            sheet.students.append(row)
        elif any("manual posting" in words(cell) or cell == "Muted" for cell in row.cells):
            sheet.above.append(row)
    others = [
        column
        for column, heading in enumerate(headings)
        if heading not in ("", "section", "root account") and column not in (*ids, *names)
        if not (sheet.points_possible and sheet.points_possible[column].startswith("("))
    ]
    # An assignment's heading ends in its id. One without is a custom column or a new assignment.
    sheet.grades = [
        column
        for column in others
        if canvas_id(header[column]) or not _CANVAS_TOTAL.search(headings[column])
    ]
    return sheet


def canvas_id(heading: str) -> str | None:
    match = _CANVAS_ASSIGNMENT.fullmatch(heading)
    return match[1] if match else None


def _moodle(path: Path, table: Table, at: int) -> Sheet | None:
    """Headings are in the site's language, so the columns are known by their order and content."""
    header = table.rows[at]
    headings = [words(cell) for cell in header.cells]
    if sum(map(bool, headings)) < 3 or any(NUMBER.fullmatch(cell) for cell in header.cells):
        return None
    body = [row for row in table.rows[at + 1 :] if any(row.cells)]
    first = next(i for i, heading in enumerate(headings) if heading)
    key = headings.index("identifier") if "identifier" in headings else first
    matches = [(row, m[1]) for row in body if (m := PARTICIPANT.fullmatch(row[key]))]
    if not matches or (matches[0][0] is not body[0] and headings[key] != "identifier"):
        known = "identifier" in headings and "grade" in headings and not body
        return Sheet(path, "moodle", table, header, [], [key], [], []) if known else None
    word = words(Counter(word for _, word in matches).most_common(1)[0][0])
    students = [row for row, own in matches if words(own) == word]
    if len(students) * 4 < len(body) or PARTICIPANT.fullmatch(header[key]):
        return None
    # Most languages repeat the grade's heading in another, as in "Last modified (grade)".
    echoes = {words(m[1]) for cell in header.cells if (m := re.search(r"\((.+)\)$", cell))} - {""}
    echoed = [i for i, heading in enumerate(headings) if heading in echoes]
    grades = [i for i, heading in enumerate(headings) if heading in _MOODLE_GRADE] or echoed
    if not grades:
        grades = [
            column
            for column in range(key + 1, len(headings) - 1)
            if _is_maximum(students, column + 1)
            and all(not row[column] or NUMBER.fullmatch(row[column]) for row in students)
        ]
    # Any list of "Student 001, Student 002" would otherwise pass for a worksheet.
    sure = headings[key] == "identifier" or echoed
    if not sure and not any(_is_maximum(students, column + 1) for column in grades):
        return None
    # Between the identifier and the status stand the name and ids, unless marking is anonymous.
    between = list(range(key + 1, min(grades, default=len(headings)) - 1))
    named = [i for i, heading in enumerate(headings) if heading == "full name"] or between[:1]
    between += [
        i for i, h in enumerate(headings) if h in ("id number", "email address", "username")
    ]
    ids = [key, *(column for column in dict.fromkeys(between) if column not in named)]
    return Sheet(path, "moodle", table, header, students, ids, named, grades)


def _is_maximum(students: list[Row], column: int) -> bool:
    """Whether nearly every row has the same number here."""
    cells = (row[column] for row in students if NUMBER.fullmatch(row[column]))
    counts = Counter(re.sub(r"[.,]0*$", "", cell) for cell in cells)
    return max(counts.values(), default=0) >= 0.75 * len(students)
