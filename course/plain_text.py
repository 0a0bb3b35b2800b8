"""Telling a user's plain text from other files. Tokens are counted, so no byte may be replaced."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from course.errors import CourseError
from course.files import WITH_MARK, sniff_encoding

T = TypeVar("T")

_NOT_TEXT = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive, as Word and Excel (.docx, .xlsx) files are",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"{\\rtf": "rich text (RTF)",
    b"\x1f\x8b": "compressed with gzip",
    b"\xfd7zXZ": "compressed with xz",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}


def full_of_nuls(text: str) -> bool:
    return text.count("\x00") > 1 + len(text) // 100  # a stray one turns up in logs and exports


def refuse_nuls(text: str) -> str:
    if full_of_nuls(text):
        raise UnicodeError("it is full of NULs, as binary files and UTF-16 are")
    return text


def refuse_devices(path: Path, name: str) -> None:
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise CourseError(f"{name} is a device or a pipe, not a file.")


def other_format(start: bytes) -> str | None:
    """What a file is, such as "a PDF", if its first bytes show that it is not plain text."""
    return next((kind for mark, kind in _NOT_TEXT.items() if start.startswith(mark)), None)


def refuse_other_formats(start: bytes, name: str) -> None:
    if kind := other_format(start):
        raise CourseError(f"{name} is {kind}, and not plain text.")


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise CourseError(f"There is no text encoding called {encoding!r}.") from None


def read_strictly(
    read: Callable[[str], T], start: bytes, *, encoding: str | None = None, fallback: str | None
) -> tuple[T, bool]:
    """What `read` returns when given the file's encoding, and whether that was `fallback`.

    A byte-order mark at the `start` of the file overrules `encoding` and `fallback`. If nothing
    fits, the `UnicodeError` has a message that follows the words "the file is".
    """
    encodings = [sniff_encoding(start)]
    if encodings[0] not in WITH_MARK:
        encodings = [encoding or encodings[0], *filter(None, [fallback])]
    for each in encodings:
        try:
            return read(each), each != encodings[0]
        except UnicodeDecodeError as error:
            cause = f"byte {error.start:,} is 0x{error.object[error.start]:02x}"
        except UnicodeError as error:
            cause = str(error)
    tried = " or ".join(each.removesuffix("-sig").upper() for each in encodings)
    raise UnicodeError(f"not {tried} text: {cause}")
