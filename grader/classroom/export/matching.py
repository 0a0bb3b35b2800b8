"""Whose row is whose, when a spreadsheet has had its way with the ids."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from course.errors import CourseError
from grader.classroom.export.records import Record
from grader.classroom.export.sheets import Sheet, words

ROUNDED = re.compile(r"\d([.,]\d+)?E\+?\d+", re.IGNORECASE)


@dataclass
class Matches:
    rows: dict[str, list[int]] = field(default_factory=dict)
    """By student, positions in `Sheet.students`: more than one if their row is repeated."""
    doubtful: set[str] = field(default_factory=set)


def _exact(text: str) -> str:
    """Without the wrapping that keeps a spreadsheet from changing it."""
    return unicodedata.normalize("NFC", re.sub(r"""^'|^="(.*)"$""", r"\1", text.strip()))


def _loose(text: str) -> str:
    """What is left of an id once a spreadsheet has read it as a number, or someone retyped it."""
    text = unicodedata.normalize("NFKC", _exact(text)).casefold()
    if re.fullmatch(r"[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*((?!\1)[.,]0+)?", text):
        text = re.sub(r"\D", "", re.sub(r"[.,]0{1,2}$", "", text))
    number = re.fullmatch(r"\+?(\d+)([.,]0+)?", text)
    return (number[1].lstrip("0") or "0") if number else text


def _mailbox(text: str) -> str:
    return _loose(text).partition("@")[0]


def _name(text: str) -> str:
    return " ".join(sorted(words(text).split()))


def match_rows(sheet: Sheet, records: Sequence[Record], id_column: int | None) -> Matches:
    """Match by id, exactly and then loosely. A match that is not the only one is no match."""
    students = [record.student for record in records]
    columns = sheet.ids if id_column is None else [id_column]
    values = {c: [sheet.id_of(row, c) for row in sheet.students] for c in columns}
    alone = {c: _match(sheet, students, [values[c]], Matches()).rows for c in columns}
    # One download's ids are of one kind, so the column that knows most of them is that kind.
    best, *others = sorted(columns, key=lambda column: -len(alone[column]))
    for other in others:
        clash = any(alone[other].get(s, rows) != rows for s, rows in alone[best].items())
        if clash and len(alone[other]) == len(alone[best]):
            raise CourseError(
                f'The ids fit both "{sheet.header[best]}" and "{sheet.header[other]}" of '
                f"{sheet.path}, on different rows. Choose one with --id-column."
            )
    matches = _match(sheet, students, [values[best]], Matches())
    # A number found in another column is more likely a coincidence than the same student.
    worded = [s for s in students if not _loose(s).isdigit()]
    _match(sheet, worded, [values[column] for column in others], matches)
    if id_column is None:
        # A folder may be named after the student. A display name alone is never enough.
        _match(sheet, worded, [[sheet.name_of(row) for row in sheet.students]], matches, [_name])
    return matches


def _match(
    sheet: Sheet,
    students: list[str],
    columns: list[list[str]],
    matches: Matches,
    keys: Sequence[Callable[[str], str]] = (_exact, _loose, _mailbox),
) -> Matches:
    for key in keys:
        for values in columns:
            taken = {at for rows in matches.rows.values() for at in rows}
            rows, asking = defaultdict(list), defaultdict(list)
            for at, value in enumerate(values):
                if value:
                    rows[key(value)].append(at)
            for student in students:
                # Two addresses with one mailbox name may be two people.
                asking[student if key is _mailbox and "@" in student else key(student)].append(
                    student
                )
            for value, claimants in asking.items():
                waiting = [s for s in claimants if s not in matches.rows]
                found = [at for at in rows.get(value, []) if at not in taken]
                if not value or not waiting or not found:
                    continue
                people = {
                    (sheet.students[at][sheet.ids[0]], sheet.name_of(sheet.students[at]))
                    for at in rows[value]
                }
                if len(claimants) == 1 and len(people) == 1:
                    matches.rows[waiting[0]] = found
                elif len(found) == len(waiting) == 1 and len(people) == len(claimants):
                    matches.rows[waiting[0]] = found  # the others were matched exactly
                else:
                    matches.doubtful.update(waiting)
    return matches


def names_differ(record: Record, name: str) -> bool:
    """Whether two names have no part in common. Canvas's downloads run the parts together."""
    if record.name in ("", record.student) or not words(name):
        return False
    joined = words(record.name).replace(" ", "")
    return not any(part in joined for part in words(name).split())
