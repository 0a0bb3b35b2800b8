import json
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from course.errors import CourseError
from course.exchange import CONFIG_FILE, RANKS_FILE, read_ranks
from course.types import Ranks
from grader.checking.cases import Case, Exercise, Wrong
from grader.checking.describe import verbatim
from grader.checking.watch import profiled
from grader.exercises.encoding_and_decoding._saving import FORBIDDEN, PATTERNS
from grader.exercises.encoding_and_decoding._tables import table


def _read_back(folder: Path) -> dict[str, Any]:
    for name in (RANKS_FILE, CONFIG_FILE):
        if not (folder / name).is_file():
            raise Wrong(f"There is no file `{name}` in the folder.")
    try:
        ranks = read_ranks(folder / RANKS_FILE)
    except CourseError as error:
        head = (folder / RANKS_FILE).read_bytes()[:60]
        why = f"tiktoken cannot read your `{RANKS_FILE}`, which begins {head!r}."
        raise Wrong(why, "unreadable") from error
    try:
        config = json.loads((folder / CONFIG_FILE).read_text(encoding="utf-8"))
    except ValueError as error:
        raise Wrong(f"Your `{CONFIG_FILE}` is not JSON: {error}.", "no JSON") from error
    for key in ("version", "pattern"):
        if not isinstance(config, dict) or key not in config:
            raise Wrong(f'Your `{CONFIG_FILE}` has no "{key}".')
    return {"ranks": ranks, "version": config["version"], "pattern": config["pattern"]}


def _saved(answer: Callable[..., Any], ranks: Ranks, pattern: str, again: bool) -> Any:
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if again:
            (folder / RANKS_FILE).write_bytes(b"b2xk 900\n" * 20)
            (folder / CONFIG_FILE).write_bytes(b'{"version": 1, "pattern": "old"}')
        answer(folder, ranks, pattern)
        with profiled(None):
            return _read_back(folder)


def _case(ranks: Ranks, pattern: str, again: bool = False) -> Case:
    folder = verbatim("holds an earlier save" if again else "empty")
    shown = {"folder": folder, "ranks": ranks, "pattern": pattern}
    return Case(ranks, pattern, again, observe=_saved, shown=shown)


def cases(rng: Random) -> Iterator[Case]:
    yield _case({b"a": 0}, ".+")
    yield _case({b"a": 0, b"b": 1}, ".+")
    yield _case({b"a": 5, b"b": 2}, ".+")
    yield _case({b"a": 0}, ".+", again=True)
    for token in (b" a", b"a ", b"\n", b"\x00", b"\xe6", b"\xfb\xff", "é".encode(), b"-" * 80):
        yield _case({b"a": 0, token: 1}, ".+")
    for pattern in PATTERNS:
        ids = rng.sample(range(200_000), 4)
        yield _case({rng.randbytes(rng.randint(1, 6)): index for index in ids}, pattern)
    yield _case(table(b" t", b"he", b" the"), PATTERNS[-1], again=True)


EXERCISE = Exercise(
    points=1,
    cases=cases,
    forbid=FORBIDDEN,
    hints=(
        '`folder / "config.json"` is a path, and `json.dumps` makes its text. '
        "For the other file, build one line for each item of `ranks`.",
        "`b64encode(token)` returns bytes. Decode them before they go into an f-string, "
        "or the line will start with `b'`.",
    ),
)
