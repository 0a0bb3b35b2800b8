"""A CSV file that can be written back byte for byte, with a few cells changed.

The csv module forgets how each cell was quoted and each line ended, so it cannot do that.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from course.errors import CourseError
from course.files import WITH_MARK, read_bytes, text_encoding, write_whole
from course.plain_text import other_format

SEPARATORS = ",;\t|"
LEGACY = "cp1252"

_QUOTED = re.compile(r' *"((?:[^"]++|"")*+)"(.*)', re.DOTALL)


@dataclass
class CsvRow:
    line: int
    raw: list[str]  # as in the file, quotes and all
    end: str
    separator: str

    def __getitem__(self, column: int | None) -> str:
        """A cell's text without the space around it; empty if the row has no such cell."""
        if column is None or column >= len(self.raw):
            return ""
        return _unquote(self.raw[column]).strip().strip("\ufeff\u200b\u200e\u200f")

    def __setitem__(self, column: int, text: str) -> None:
        self.raw += [""] * (column + 1 - len(self.raw))
        if self.raw[column].startswith('"') or re.search(f'["\r\n{self.separator}]', text):
            text = '"' + text.replace('"', '""') + '"'
        self.raw[column] = text

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]

    @property
    def verbatim(self) -> list[str]:
        return [_unquote(cell) for cell in self.raw]


@dataclass
class CsvTable:
    rows: list[CsvRow]
    encoding: str
    mark: str  # the byte-order mark, if there was one

    def to_bytes(self) -> bytes:
        text = "".join(row.separator.join(row.raw) + row.end for row in self.rows)
        return (self.mark + text).encode(self.encoding, errors="surrogateescape")


def _unquote(raw: str) -> str:
    match = _QUOTED.match(raw)
    return match[1].replace('""', '"') + match[2] if match else raw


def readings(path: Path) -> Iterator[CsvTable]:
    """The file split at each separator in turn. Only its headings can show which is right."""
    data = read_bytes(path)
    if kind := other_format(data):
        raise CourseError(
            f"{path} is {kind}, and not a CSV file. Save it as CSV, or download the sheet again."
        )
    encoding = text_encoding(data, str(path), fallback=LEGACY)
    # With surrogateescape, any other one-byte code page is also written back unchanged.
    text = data.decode(encoding, errors="surrogateescape")
    mark = "\ufeff" if encoding in WITH_MARK else ""
    if encoding in ("utf-16", "utf-32"):  # these would write this computer's byte order
        encoding += "-le" if data[0] == 0xFF else "-be"
    if not text.strip():
        raise CourseError(f"{path} is empty.")
    for separator in SEPARATORS:
        if separator in text:
            yield CsvTable(list(_rows(text, separator)), encoding.removesuffix("-sig"), mark)


def _rows(text: str, separator: str) -> Iterator[CsvRow]:
    cell = re.compile(rf'((?: *"(?:[^"]++|"")*+")?[^{separator}\r\n]*)([{separator}]|\r*\n|\r|\Z)')
    raw: list[str] = []
    line = 1
    for match in cell.finditer(text):
        if match.start() == len(text) and not raw:
            return
        raw.append(match[1])
        if match[2] != separator:
            yield CsvRow(line, raw, match[2], separator)
            line += 1 + sum(part.count("\n") for part in raw)
            raw = []


def has_open_quote(row: CsvRow) -> bool:
    """Whether a stray quotation mark is unclosed, or has swallowed the rows after it."""
    for raw in row.raw:
        match = _QUOTED.match(raw)
        if raw.startswith('"') and (not match or (match[2].strip() and "\n" in match[1])):
            return True
    return False


def as_text(cell: str) -> str:
    """The cell with an apostrophe before it if a spreadsheet would take it for a formula."""
    return f"'{cell}" if re.match(r"\s*[=+\-@＝＋－＠]\s*\S|[\t\r]", cell) else cell


def format_points(points: float, decimal: str = ".") -> str:
    """Two decimals at most, which is as many as an LMS shows."""
    return f"{round(points, 2) + 0.0:.2f}".rstrip("0").rstrip(".").replace(".", decimal)


def standard_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """UTF-8 with commas. Excel needs the byte-order mark only when there is more than ASCII."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def save(path: Path, content: bytes) -> None:
    if path.is_dir():
        raise CourseError(f"{path} is a folder. Name the file to write.")
    try:
        write_whole(path, content)
    except OSError as error:
        raise CourseError(
            f"{path} cannot be written: {error.strerror}. If a spreadsheet has it open, close it."
        ) from error
