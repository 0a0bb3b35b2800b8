from collections.abc import Iterable, Sequence

from course.types import Pair
from solutions.mistakes import also_right, mistake

_BYTES = [bytes([byte]) for byte in range(256)]


def _numbered(tokens: Iterable[bytes], first: int = 0) -> dict[bytes, int]:
    return {token: rank for rank, token in enumerate(tokens, first)}


@also_right
def one_at_a_time(merges: Sequence[Pair]) -> dict[bytes, int]:
    ranks = {value.to_bytes(1): value for value in range(256)}
    for pair in merges:
        ranks[b"".join(pair)] = len(ranks)
    return ranks


@mistake("The 256 single bytes are missing. Without them, some text could not be encoded at all.")
def bytes_left_out(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered(map(b"".join, merges), 256)


@mistake(
    "It looks as if you use `chr(n).encode()`, which gives two bytes from 128 on. "
    "The single byte is `bytes([n])`."
)
def characters_not_bytes(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered([*(chr(n).encode() for n in range(256)), *map(b"".join, merges)])


@mistake("The merges are numbered from 0, so they share ids with the bytes. Start them at 256.")
def merges_numbered_from_zero(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered(_BYTES) | _numbered(map(b"".join, merges))


@mistake("The table is the wrong way round. Ranks map a token to its id.")
def id_to_token(merges: Sequence[Pair]) -> dict[int, bytes]:
    return dict(enumerate([*_BYTES, *map(b"".join, merges)]))


@mistake("The merges have been sorted. Their order is the information: number them as they come.")
def merges_sorted(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered([*_BYTES, *map(b"".join, sorted(merges))])


@mistake("The byte 255 is missing. `range(256)` runs from 0 to 255.")
def last_byte_left_out(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered([*_BYTES[:255], *map(b"".join, merges)])


@mistake("`bytes(97)` is 97 zero bytes. The single byte of value 97 is `bytes([97])`.")
def bytes_of_a_length(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered([*map(bytes, range(256)), *map(b"".join, merges)])


@mistake("A merge's key is the token that it makes, `left + right`, and not the pair.")
def pairs_as_keys(merges: Sequence[Pair]) -> dict[bytes | Pair, int]:
    keys: list[bytes | Pair] = [*_BYTES, *merges]
    return {key: rank for rank, key in enumerate(keys)}


@mistake("The merges start at 257. The bytes end at 255, so the first free id is 256.")
def an_id_skipped(merges: Sequence[Pair]) -> dict[bytes, int]:
    return _numbered(_BYTES) | _numbered(map(b"".join, merges), 257)
