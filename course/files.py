"""Reading the shipped data and users' text, and writing files whole or not at all."""

import codecs
import lzma
import os
import threading
from pathlib import Path

from course.errors import CourseError

DATA = Path(__file__).resolve().parent / "data"

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_shipped(name: str) -> bytes:
    """The uncompressed bytes of a file in `course/data`."""
    path = DATA / f"{name}.xz"
    try:
        return lzma.decompress(path.read_bytes())
    except (OSError, lzma.LZMAError) as error:
        raise CourseError(
            f"{path} is missing or damaged ({error}). Restore it from git, or install again."
        ) from error


def read_bytes(path: Path) -> bytes:
    """A user's file, or an error that names it and the cause."""
    if path.is_dir():
        raise CourseError(f"{path} is a folder, not a file.")
    try:
        return path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error


def sniff_encoding(data: bytes) -> str:
    """The codec that a byte-order mark names; UTF-16 if every other byte is zero; else UTF-8."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def decode_text(data: bytes, name: str, fallback: str | None = None) -> str:
    """Text as people save it, with its line endings kept and its byte-order mark dropped.

    Bytes that are not Unicode are read as `fallback`, or refused when there is none.
    """
    encoding = sniff_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        if fallback and encoding == "utf-8":
            return data.decode(fallback, errors="replace")
        label = encoding.removesuffix("-sig").upper()
        raise CourseError(
            f"{name} is not {label} text: byte {error.start:,} is 0x{error.object[error.start]:02x}"
            f" ({error.reason}). Save it as UTF-8."
        ) from error


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a kill leaves the old file or the new, never a part."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
