import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import regex

from course.types import Word
from course.vocabularies import load_pattern
from solutions.mistakes import also_right, mistake

EQUIVALENT = {
    "single = [bytes([byte]) for byte in range(256)] -> "
    "single = [bytes([byte]) for byte in range(255)]": "UTF-8 never uses the byte 255",
}


def _spelled(pieces: Iterable[str]) -> dict[Word, int]:
    return Counter(tuple(bytes([b]) for b in piece.encode()) for piece in pieces)


@also_right
def by_slices(text: str, pattern: str) -> dict[Word, int]:
    counts: dict[Word, int] = {}
    for match in regex.compile(pattern).finditer(text):
        data = match.group().encode("utf-8")
        word = tuple(data[i : i + 1] for i in range(len(data)))
        counts[word] = counts.get(word, 0) + 1
    return counts


@mistake(
    "It looks as if each character is one token. A character may be several bytes: "
    "encode the whole pre-token first, and then split it."
)
def characters_not_bytes(text: str, pattern: str) -> dict[Word, int]:
    return Counter(tuple(c.encode() for c in piece) for piece in regex.findall(pattern, text))


@mistake("Looping over `bytes` gives ints. Turn each back into a one-byte token with `bytes([b])`.")
def ints_not_bytes(text: str, pattern: str) -> dict[tuple[int, ...], int]:
    return Counter(tuple(piece.encode()) for piece in regex.findall(pattern, text))


@mistake("`bytes(97)` is 97 zero bytes. The single byte of value 97 is `bytes([97])`.")
def bytes_of_a_length(text: str, pattern: str) -> dict[Word, int]:
    return Counter(tuple(map(bytes, piece.encode())) for piece in regex.findall(pattern, text))


@mistake(
    "It looks as if you split at white space. Use the pattern, which keeps a space "
    "with the word after it and loses nothing."
)
def split_at_spaces(text: str, pattern: str) -> dict[Word, int]:
    return _spelled(text.split())


@mistake("It looks as if you strip the text. White space at its ends is text too.")
def stripped_text(text: str, pattern: str) -> dict[Word, int]:
    return _spelled(regex.findall(pattern, text.strip()))


@mistake(
    "It looks as if you normalise the text. A tokenizer must give back the bytes it was given."
)
def normalised_text(text: str, pattern: str) -> dict[Word, int]:
    return _spelled(regex.findall(pattern, unicodedata.normalize("NFC", text)))


@mistake("Every count is 1. A pre-token that comes again has to add to its count.")
def repeats_not_counted(text: str, pattern: str) -> dict[Word, int]:
    return _spelled(set(regex.findall(pattern, text)))


@mistake("It looks as if you always use GPT-2's pattern. Use the `pattern` argument.")
def pattern_ignored(text: str, pattern: str) -> dict[Word, int]:
    return _spelled(regex.findall(load_pattern("r50k_base"), text))


@mistake("Python's own `re` cannot read these patterns. Use the `regex` package.")
def re_not_regex(text: str, pattern: str) -> dict[Word, int]:
    return _spelled(re.findall(pattern, text))


@mistake("`chr(b).encode()` gives two bytes from 128 on. The single byte is `bytes([b])`.")
def bytes_encoded_again(text: str, pattern: str) -> dict[Word, int]:
    pieces = regex.findall(pattern, text)
    return Counter(tuple(chr(b).encode() for b in piece.encode()) for piece in pieces)


@mistake("It looks as if you read line by line. A pre-token can span lines: split the whole text.")
def line_by_line(text: str, pattern: str) -> dict[Word, int]:
    lines = text.splitlines(keepends=True)
    return _spelled(piece for line in lines for piece in regex.findall(pattern, line))
