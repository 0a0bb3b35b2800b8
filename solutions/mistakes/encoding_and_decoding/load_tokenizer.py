import binascii
import json
from pathlib import Path
from typing import Any

from solutions.encoding_and_decoding import load_tokenizer
from solutions.mistakes import also_right, mistake

Loaded = tuple[dict[Any, Any], str]


def _config(folder: Path) -> Any:
    with (folder / "config.json").open(encoding="utf-8") as file:
        return json.load(file)


def _text(folder: Path) -> str:
    return (folder / "ranks.tiktoken").read_text(encoding="utf-8")


def _ranks(text: str) -> dict[bytes, int]:
    fields = text.split()
    return dict(zip(map(binascii.a2b_base64, fields[::2]), map(int, fields[1::2])))


@also_right
def field_by_field(folder: Path) -> Loaded:
    match _config(folder):
        case {"version": 1, "pattern": pattern}:
            return _ranks(_text(folder)), pattern
    raise ValueError("unknown version")


@mistake("The version is not checked. Anything but 1 should raise `ValueError`.")
def version_ignored(folder: Path) -> Loaded:
    return _ranks(_text(folder)), _config(folder)["pattern"]


@mistake("The ids are still strings. Turn each into an `int`.")
def ids_left_as_text(folder: Path) -> Loaded:
    ranks, pattern = load_tokenizer(folder)
    return {token: str(rank) for token, rank in ranks.items()}, pattern


@mistake("You take a line's number for its id. Read the id from the line.")
def ids_from_line_numbers(folder: Path) -> Loaded:
    ranks, pattern = load_tokenizer(folder)
    return {token: at for at, token in enumerate(ranks)}, pattern


@mistake("The last line is lost when no newline follows it. Use `splitlines()`.")
def last_line_dropped(folder: Path) -> Loaded:
    return _ranks(_text(folder).rpartition("\n")[0]), load_tokenizer(folder)[1]


@mistake("The tokens are still in base64. `b64decode` gives their bytes back.")
def tokens_left_in_base64(folder: Path) -> Loaded:
    ranks, pattern = load_tokenizer(folder)
    return {binascii.b2a_base64(t, newline=False).decode(): r for t, r in ranks.items()}, pattern
