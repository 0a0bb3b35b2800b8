"""tiktoken's encoder and Hugging Face's decoder, behind lesson 3's signatures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import regex
import tiktoken
from tokenizers import decoders

from course.errors import CourseError
from course.exchange import spell
from course.standins._types import require
from course.types import FrozenDict, Ranks, Tokens
from course.vocabularies import VOCABULARIES, load_encoding, load_pattern

_KEPT = 16
_WHOLE = r"[\s\S]+"
_PATTERNS = tuple(map(load_pattern, VOCABULARIES))
_SHIPPED = {f'load_ranks("{name}")': name for name in VOCABULARIES}
_SPARE = 2**31  # ids from here up stand for the bytes that a table lacks
_DECODER = decoders.ByteLevel()


def _build(ranks: dict[bytes, int], pattern: str) -> tiktoken.Encoding:
    return tiktoken.Encoding("stand-in", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


def _mended(ranks: Ranks) -> dict[bytes, int]:
    """A table on which tiktoken neither panics nor departs from plain BPE."""
    table = {bytes([byte]): _SPARE + byte for byte in range(256)} | dict(ranks)
    if len(set(table.values())) < len(table):
        raise CourseError("Two tokens in these ranks have the same id.")
    merged = [token for token in table if len(token) > 1]
    # tiktoken takes a piece that is a token whole, even one that no merges lead to. A byte that
    # joins with nothing makes it merge, which shows those tokens up.
    if unused := set(range(256)).difference(b"".join(merged)):
        extra, probe = bytes([max(unused)]), _build(table, _WHOLE)._encode_single_piece
        lost = {token for token in merged if len(probe(token + extra)) > 2}
        return {token: rank for token, rank in table.items() if token not in lost}
    return table


@dataclass
class _Table:
    ranks: Ranks  # never changed: a copy, unless it is read-only
    mended: dict[bytes, int]
    encodings: dict[str, tiktoken.Encoding] = field(default_factory=dict)


_recent: list[_Table] = []


def _table(ranks: Ranks) -> _Table:
    """Building an encoding is slow, so the last few are kept. Read-only tables are quickest."""
    for table in _recent:
        if table.ranks is ranks:
            return table
    for table in _recent:
        if table.ranks == ranks:
            return table
    table = _Table(ranks if isinstance(ranks, FrozenDict) else dict(ranks), _mended(ranks))
    _recent[:] = [table, *_recent[: _KEPT - 1]]
    return table


def _encoding(ranks: Ranks, pattern: str) -> tiktoken.Encoding:
    require("ranks", ranks, Mapping)
    name = _SHIPPED.get(getattr(ranks, "source", ""))
    if name and pattern in (_WHOLE, load_pattern(name)):
        return load_encoding(name)
    table = _table(ranks)
    if pattern not in table.encodings:
        table.encodings[pattern] = _build(table.mended, pattern)
    return table.encodings[pattern]


def _known(ids: list[int]) -> list[int]:
    if ids and max(ids) >= _SPARE:
        raise KeyError(bytes([max(ids) - _SPARE]))
    return ids


def encode_piece(piece: bytes, ranks: Ranks) -> list[int]:
    require("piece", piece, bytes)
    return _known(_encoding(ranks, _WHOLE)._encode_single_piece(piece)) if piece else []


def encode(text: str, ranks: Ranks, pattern: str) -> list[int]:
    require("text", text, str)
    if pattern in _PATTERNS:
        return _known(_encoding(ranks, pattern).encode_ordinary(text))
    # tiktoken's engine reads some patterns differently, and panics on an empty match.
    single = _encoding(ranks, _WHOLE)._encode_single_piece
    pieces = filter(None, (match[0].encode() for match in regex.finditer(pattern, text)))
    return _known([index for piece in pieces for index in single(piece)])


def encode_fast(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(text, ranks, pattern)


def decode(ids: Iterable[int], tokens: Tokens) -> str:
    given = list(ids)
    if unknown := [index for index in given if index not in tokens]:
        raise ValueError(f"no token has the id {unknown[0]}")
    return _DECODER.decode([spell(tokens[index]) for index in given])
