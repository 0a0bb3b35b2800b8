"""A user's files as streams of texts. Each is read through once before any is encoded."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TextIO

from course.errors import CourseError
from course.inspecting.json_fields import json_texts
from course.inspecting.json_stream import DECODER
from course.inspecting.notices import note_text
from course.inspecting.reader_output import Log, Text
from course.inspecting.tables import find_header, table_texts
from course.plain_text import read_strictly, refuse_devices, refuse_nuls, refuse_other_formats
from course.presentation import listed

Layout = Literal["text", "table", "json lines", "json"]

_BLOCK = 65_536  # characters
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TABLES = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_JSON = (".json", ".jsonl", ".ndjson")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class ReadOptions:
    """How the user asks for the files to be read."""

    fields: Sequence[str] = ()
    encoding: str | None = None  # of every file without a byte-order mark
    fallback: str | None = None  # of those that are not Unicode


@dataclass(slots=True)
class InputFile:
    name: str
    path: Path
    encoding: str
    layout: Layout = "text"
    texts: int = 0
    characters: int = 0


def _suffix(path: Path) -> str:
    return (Path(path.stem) if path.suffix.lower() in _OPENERS else path).suffix.lower()


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise CourseError(str(getattr(error, "strerror", None) or error)) from None


@contextmanager
def _decoded(source: InputFile) -> Iterator[tuple[TextIO, str]]:
    """The file with its line endings kept, and a copy of its start."""
    with _opened(source.path) as data, io.TextIOWrapper(data, source.encoding, newline="") as file:
        try:
            start = file.read(_BLOCK)
            file.seek(0)
            yield file, start
        except UnicodeDecodeError as error:  # it counts from the start of the last block read
            at = data.tell() - len(error.object) + error.start
            raise UnicodeError(f"byte {at:,} is 0x{error.object[error.start]:02x}") from None


def _layout(start: str, suffix: str, fields: Sequence[str]) -> Layout:
    if suffix in _TABLES:
        return "table"
    lines = [line.strip() for line in io.StringIO(start, newline="") if line.strip()] or [""]
    objects = sum(line.startswith('{"') for line in lines)
    if suffix in _JSON or re.match(r'\s*(\[\s*)?\{\s*"', start) or 2 * objects > len(lines):
        with suppress(ValueError, RecursionError):
            if isinstance(DECODER.decode(lines[0]), dict) or len(lines) > 1:
                return "json lines"
        is_document = re.match(r'\[\s*([\[{"]|$)|\{$', lines[0]) or suffix == ".json"
        return "json" if is_document else "json lines"
    header = find_header(start, fields) if fields else None
    is_table = header and len(header.names) > 1 and not header.rows_above
    return "table" if is_table else "text"


def _whole_characters(blocks: Iterable[str], log: Log) -> Iterator[str]:
    """JSON can hold half of an emoji. tiktoken reads that as U+FFFD, and the others refuse it."""
    for block in blocks:
        block, halves = (block, 0) if block.isascii() else _SURROGATE.subn("\ufffd", block)
        if halves:
            log.notices["surrogates"] += halves
        yield block


def _fields(source: InputFile, fields: Sequence[str], log: Log) -> Iterator[Text]:
    with _decoded(source) as (file, start):
        if source.layout != "table":
            for line, blocks in json_texts(file, source.layout == "json lines", fields, log):
                yield Text(line, _whole_characters(blocks, log))
            return
        usual = _TABLES.get(_suffix(source.path), ",")
        if fields and (header := find_header(start, fields, usual)):
            yield from table_texts(file, header, fields, log)
        elif header := find_header(start, (), usual):
            log.fields.update(
                name.strip() or f"column{n}" for n, name in enumerate(header.names, 1)
            )


def _blocks(source: InputFile) -> Iterator[str]:
    with _decoded(source) as (file, _):
        yield from iter(lambda: file.read(_BLOCK), "")


def texts(source: InputFile, fields: Sequence[str], log: Log) -> Iterator[Text]:
    if fields and source.layout != "text":
        return _fields(source, fields, log)
    return iter([Text(None, _blocks(source))])


def field_names(found: Counter[str]) -> str:
    return listed([name[:60] for name, _ in found.most_common() if name], 6)


def _read_through(source: InputFile, fields: Sequence[str]) -> Log:
    with _decoded(source) as (_, start):
        refuse_nuls(start)
    source.layout, log = _layout(start, _suffix(source.path), fields), Log()
    markup = None if fields else source.layout
    for text in texts(source, fields, log):
        source.texts += 1
        for block in text.blocks:
            source.characters += len(block)
            note_text(block, markup, log.notices)
    log.notices["empty"] += not source.characters
    if source.layout == "text" or not start.strip():
        log.notices["whole"] += bool(fields and source.characters)
    elif not fields:
        log.notices["markup"] += 1
        with suppress(CourseError):  # it is billed as it stands, well-formed or not
            deque(_fields(source, (), named := Log()), maxlen=0)
        log.fields = named.fields
    elif not log.matched:
        cause = f"it has no text in a field called {' or '.join(map(repr, fields))}"
        if names := field_names(log.fields + log.unbilled):
            cause += f". Its fields are {names}"
        elif log.causes:
            cause += ", and line {:,} {}".format(*log.causes[0])
        raise CourseError(cause)
    return log


def survey(name: str, path: Path, reading: ReadOptions) -> tuple[InputFile, Log]:
    """Read a file to its end, or raise with the cause."""
    with suppress(OSError):  # opening it will say what is wrong
        refuse_devices(path, "it")
    with _opened(path) as file:
        start = file.read(2000)
    refuse_other_formats(start, "it")

    def read(encoding: str) -> tuple[InputFile, Log]:
        source = InputFile(name, path, encoding)
        return source, _read_through(source, reading.fields)

    try:
        (source, log), took_fallback = read_strictly(
            read, start, encoding=reading.encoding, fallback=reading.fallback
        )
    except UnicodeError as error:
        flag = "--encoding" if reading.encoding else "--fallback"
        raise CourseError(
            f"it is {error}. If it is text, name its encoding with {flag}. Windows uses cp1252 in "
            "Western Europe, cp1251 for Russian and cp932 for Shift JIS"
        ) from None
    log.notices["fallback"] += took_fallback
    return source, log
