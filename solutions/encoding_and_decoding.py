"""Lesson 3: encoding and decoding."""

from collections.abc import Iterable

import regex

from course.types import Ranks, Tokens


def encode_piece(piece: bytes, ranks: Ranks) -> list[int]:
    """The ids of one pre-token, which may be empty. Each of its bytes is a token in `ranks`.

    Start from the single bytes. Of all neighbours whose joined bytes are in `ranks`, join the two
    that give the lowest rank: the leftmost two, if there is a tie. Repeat until none can be joined.

    >>> encode_piece(b"abc", {b"a": 0, b"b": 1, b"c": 2, b"bc": 3, b"ab": 4})
    [0, 3]
    """
    ### BEGIN SOLUTION
    parts = [bytes([byte]) for byte in piece]
    while True:
        joined = [left + right for left, right in zip(parts, parts[1:])]
        known = [(ranks[token], i) for i, token in enumerate(joined) if token in ranks]
        if not known:
            return [ranks[part] for part in parts]
        _, i = min(known)
        parts[i : i + 2] = [joined[i]]
    ### END SOLUTION


def encode(text: str, ranks: Ranks, pattern: str) -> list[int]:
    """The ids of `text`: those of each pre-token's UTF-8 bytes, in one flat list.

    The pre-tokens are the matches of `pattern`, a pattern for the `regex` package with no
    capturing groups. Nothing is stripped or normalised, and no spelling is special.

    >>> encode("ab a b", {b"a": 0, b"b": 1, b" ": 2, b"b ": 3, b" a": 4}, r" ?[^ ]+")
    [0, 1, 4, 2, 1]
    """
    ### BEGIN SOLUTION
    ids = []
    for piece in regex.findall(pattern, text):
        ids += encode_piece(piece.encode(), ranks)
    return ids
    ### END SOLUTION


def decode(ids: Iterable[int], tokens: Tokens) -> str:
    """The text that `ids` spell. They may come from a generator, which can be read only once.

    Bytes that are not valid UTF-8 become U+FFFD, as with Python's `errors="replace"`.
    An id that is not in `tokens` raises `ValueError`.

    >>> decode([7, 8, 9, 8], {7: b"caf", 8: b"\\xc3", 9: b"\\xa9"})
    'café�'
    """
    ### BEGIN SOLUTION
    try:
        data = b"".join([tokens[i] for i in ids])
    except KeyError as error:
        raise ValueError(f"no token has the id {error}") from None
    return data.decode("utf-8", errors="replace")
    ### END SOLUTION
