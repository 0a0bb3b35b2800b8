from collections.abc import Sequence
from itertools import groupby

import regex

from solutions.mistakes import also_right, mistake

_BYTES = {f"<0x{byte:02X}>": byte for byte in range(256)}


def _marked(pieces: Sequence[str]) -> str:
    return "".join(
        bytes(_BYTES[piece] for piece in run).decode() if are_bytes else "".join(run)
        for are_bytes, run in groupby(pieces, _BYTES.__contains__)
    )


def _spaced(text: str) -> str:
    return text.replace("▁", " ").removeprefix(" ")


@also_right
def run_by_run(pieces: Sequence[str]) -> str:
    return _spaced(_marked(pieces))


@mistake("The text begins with a space that it never had. Drop the marker at the very start.")
def first_marker_kept(pieces: Sequence[str]) -> str:
    return _marked(pieces).replace("▁", " ")


@mistake("All the leading spaces are lost. Only one was added, so drop only one.")
def leading_spaces_stripped(pieces: Sequence[str]) -> str:
    return _marked(pieces).lstrip("▁").replace("▁", " ")


@mistake(
    "It looks as if you call `strip`. White space at either end is text: drop one marker only."
)
def both_ends_stripped(pieces: Sequence[str]) -> str:
    return _marked(pieces).replace("▁", " ").strip()


@mistake("You drop the first character whatever it is. Drop it only if it is a marker.")
def first_character_dropped(pieces: Sequence[str]) -> str:
    return _marked(pieces)[1:].replace("▁", " ")


@mistake("A piece such as `<0x0A>` comes out as six characters. It stands for one byte.")
def bytes_left_as_text(pieces: Sequence[str]) -> str:
    return _spaced("".join(pieces))


@mistake(
    "It looks as if each byte piece becomes a character. A character may take up to four bytes: "
    "join the bytes first, and decode them as UTF-8."
)
def each_byte_a_character(pieces: Sequence[str]) -> str:
    return _spaced("".join(chr(_BYTES[piece]) if piece in _BYTES else piece for piece in pieces))


@mistake(
    "It looks as if you search the joined text for bytes. A text may itself spell `<0x41>`: "
    "only a whole piece is a byte."
)
def bytes_found_after_joining(pieces: Sequence[str]) -> str:
    return run_by_run([part for part in regex.split("(<0x[0-9A-F]{2}>)", "".join(pieces)) if part])


@mistake("You drop the first marker wherever it stands. Drop one only at the very start.")
def first_marker_anywhere(pieces: Sequence[str]) -> str:
    return _marked(pieces).replace("▁", "", 1).replace("▁", " ")


@mistake(
    "A piece that only begins like a byte is taken for one. The whole piece has to match: "
    "use `fullmatch`."
)
def only_the_start_matched(pieces: Sequence[str]) -> str:
    return run_by_run([piece[:6] if piece[:6] in _BYTES else piece for piece in pieces])
