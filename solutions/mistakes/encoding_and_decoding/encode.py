import re
import unicodedata
from collections.abc import Iterable
from itertools import chain

import regex

from course.types import Ranks
from course.vocabularies import load_pattern, load_ranks
from solutions.encoding_and_decoding import encode, encode_piece
from solutions.mistakes import also_right, mistake


def _each(pieces: Iterable[str], ranks: Ranks) -> list[int]:
    return list(chain.from_iterable(encode_piece(piece.encode(), ranks) for piece in pieces))


@also_right
def whole_tokens_first(text: str, ranks: Ranks, pattern: str) -> list[int]:
    pieces = (match[0].encode() for match in regex.compile(pattern).finditer(text))
    return [i for p in pieces for i in ([ranks[p]] if p in ranks else encode_piece(p, ranks))]


@mistake(
    "It looks as if the whole text is encoded as one piece, so merges cross the cuts. "
    "Split it with `pattern` first."
)
def text_not_cut(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _each([text], ranks)


@mistake("It looks as if you always cut with GPT-2's pattern. Use the one that you are given.")
def pattern_ignored(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(text, ranks, load_pattern("r50k_base"))


@mistake("It looks as if you always use GPT-2's ranks. Pass on the ones that you are given.")
def ranks_ignored(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(text, load_ranks("r50k_base"), pattern)


@mistake("White space at the ends of the text is lost. It is text too: do not strip it.")
def text_stripped(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(text.strip(), ranks, pattern)


@mistake("It looks as if you cut at white space and drop it. Let `pattern` do the cutting.")
def split_at_spaces(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _each(text.split(), ranks)


@mistake("It looks as if you work line by line. A pre-token can span lines: cut the whole text.")
def line_by_line(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return [i for line in text.splitlines(keepends=True) for i in encode(line, ranks, pattern)]


@mistake("It looks as if you normalise the text. Encode the characters as they were given.")
def text_normalised(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(unicodedata.normalize("NFC", text), ranks, pattern)


@mistake("You give a list for each pre-token. Use `extend` or `+=` to make one flat list.")
def nested_lists(text: str, ranks: Ranks, pattern: str) -> list[list[int]]:
    return [_each([piece], ranks) for piece in regex.findall(pattern, text)]


@mistake("Python's own `re` does not know `\\p{L}`. Use the `regex` package.")
def re_not_regex(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _each(re.findall(pattern, text), ranks)


@mistake("A pre-token is a `str`, and `encode_piece` takes bytes. Pass it `piece.encode()`.")
def piece_left_as_text(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return [i for piece in regex.findall(pattern, text) for i in encode_piece(piece, ranks)]


@mistake("It looks as if you match without regard to case. Use `pattern` with no flags.")
def case_ignored(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _each(regex.findall(pattern, text, flags=regex.IGNORECASE), ranks)
