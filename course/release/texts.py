"""A user's text files, however they were saved."""

import codecs
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from course.corpora import load_corpus, load_declaration
from course.errors import CourseError
from course.files import read_bytes
from course.finding_files import expand_home, files_under, is_folder, wildcard_matches
from course.plain_text import (
    check_encoding,
    read_strictly,
    refuse_devices,
    refuse_nuls,
    refuse_other_formats,
)
from course.presentation import listed
from course.views import show_note

_MOST_ALIKE = 3


def _read(path: Path, name: str, fallback: str | None) -> tuple[str, bool]:
    """A file's text, and whether it took `fallback` to read it."""
    refuse_devices(path, name)
    data = read_bytes(path)
    refuse_other_formats(data, name)
    try:
        return read_strictly(lambda each: refuse_nuls(data.decode(each)), data, fallback=fallback)
    except UnicodeError as error:
        raise CourseError(
            f"{name} is {error}. If it is text, save it as UTF-8, or name its encoding as the "
            'fallback, such as "cp1252".'
        ) from None


def _few(problems: dict[str, str]) -> list[str]:
    """The files' problems: in full for the first few with each suffix, then only their names."""
    by_suffix: dict[str, list[str]] = {}
    for name in problems:
        by_suffix.setdefault(Path(name).suffix, []).append(name)
    said = []
    for names in by_suffix.values():
        said += [problems[name] for name in names[:_MOST_ALIKE]]
        if rest := names[_MOST_ALIKE:]:
            said.append(f"also {listed(rest)}.")
    return said


def _find(place: object, missing: Callable[[str, str], None]) -> Iterator[tuple[Path, str]]:
    """Each file that a path, a folder or a wildcard names, with a short name for it."""
    path = Path(expand_home(place))
    matches = wildcard_matches(path)
    if not matches and "*" in str(path) and not os.path.lexists(path):
        missing(str(place), f"nothing matches {path.absolute()}.")
        return
    for match in matches or [path]:
        if not is_folder(match):
            yield match, match.as_posix()
            continue
        files = list(files_under(match))
        if not files and not matches:
            missing(str(place), f"the folder {match} has no files.")
        for file in files:
            yield file, (match.resolve().name / file.relative_to(match)).as_posix()


def find_files(places: Iterable[object], missing: Callable[[str, str], None]) -> dict[str, Path]:
    """Each file once, under a name of its own. `missing` gets each empty place, and the cause."""
    files: dict[str, Path] = {}
    seen = set()
    for place in places:
        for path, name in _find(place, missing):
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                name = Path(real).as_posix() if name in files else name
                files[name.encode(errors="backslashreplace").decode()] = path
    return files


def read_texts(
    *places: str | Path | Sequence[str | Path], fallback: str | None = None
) -> dict[str, str]:
    """The text of files, folders and wildcards, or of lists of them, by name. Line endings stay.

    UTF-8, UTF-16 and UTF-32 are recognised. `fallback` names the encoding of any other file.
    A file that cannot be read is named, with the cause, and the rest are still read.
    """
    check_encoding(fallback)
    texts: dict[str, str] = {}
    problems, fell_back = {}, []
    lists = (given if isinstance(given, list | tuple) else [given] for given in places)
    files = find_files(chain.from_iterable(lists), lambda _, cause: show_note(f"Skipped: {cause}"))
    for name, path in files.items():
        try:
            texts[name], took_fallback = _read(path, name, fallback)
            if took_fallback:
                fell_back.append(name)
        except CourseError as error:
            problems[name] = str(error)
        except OSError as error:
            problems[name] = f"{name} cannot be read: {error.strerror}."
    if not texts:
        raise CourseError("\n".join(["There is no text to audit.", *_few(problems)]))
    for problem in _few(problems):
        show_note(f"Skipped: {problem}")
    if fell_back:  # nearly any bytes pass for an old encoding, so the reader has to know which did
        show_note(f"Read as {fallback}: {listed(fell_back)}.")
    return texts


@contextmanager
def sample_files() -> Iterator[Path]:
    """A temporary folder of files, saved in the ways that people save them."""
    languages = load_declaration()
    contents = {
        "empty.txt": b"",
        "french_latin1.txt": "\n".join(languages["French"]).encode("latin-1", "replace"),
        "hindi_utf16.txt": "\n".join(languages["Hindi"]).encode("utf-16"),
        "notepad.txt": codecs.BOM_UTF8 + "\r\n".join(languages["English"]).encode(),
        "speech.txt": load_corpus("en_speeches")[-50_000:].encode(),
    }
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent) / "samples"
        folder.mkdir()
        for name, data in contents.items():
            (folder / name).write_bytes(data)
        yield folder
