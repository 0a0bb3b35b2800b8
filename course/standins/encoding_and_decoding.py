"""tiktoken, behind lesson 3's signatures."""

from collections.abc import Iterable

import tiktoken

from course.types import FrozenDict, Ranks, Tokens

_KEPT = 8
_WHOLE = r"[\s\S]+"
# Building an encoding is slow, so the last few are kept, each with the table that it was built on.
_recent: list[tuple[str, Ranks, tiktoken.Encoding]] = []
_decoder: list[tuple[Tokens, tiktoken.Encoding]] = []


def _encoding(ranks: Ranks, pattern: str) -> tiktoken.Encoding:
    for known_pattern, known_ranks, encoding in _recent:
        if known_pattern == pattern and (known_ranks is ranks or known_ranks == ranks):
            return encoding
    table = ranks if isinstance(ranks, FrozenDict) else dict(ranks)
    encoding = tiktoken.Encoding(
        "stand-in", pat_str=pattern, mergeable_ranks=table, special_tokens={}
    )
    _recent[:] = [(pattern, table, encoding), *_recent[: _KEPT - 1]]
    return encoding


def encode(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _encoding(ranks, pattern).encode_ordinary(text)


def encode_fast(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(text, ranks, pattern)


def encode_piece(piece: bytes, ranks: Ranks) -> list[int]:
    pattern = next((known for known, table, _ in _recent if table is ranks), _WHOLE)
    return _encoding(ranks, pattern)._encode_single_piece(piece) if piece else []


def decode(ids: Iterable[int], tokens: Tokens) -> str:
    if not _decoder or not (_decoder[0][0] is tokens or _decoder[0][0] == tokens):
        table = tokens if isinstance(tokens, FrozenDict) else dict(tokens)
        _decoder[:] = [(table, _encoding(dict(zip(table.values(), table)), _WHOLE))]
    try:
        return _decoder[0][1].decode(list(ids))
    except (KeyError, OverflowError) as error:
        raise ValueError(f"an id is not in the vocabulary: {error}") from None
