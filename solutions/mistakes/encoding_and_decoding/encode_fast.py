from collections.abc import Callable
from functools import cache
from heapq import heappop, heappush

import regex

from course.types import Ranks
from solutions.encoding_and_decoding import encode, encode_piece
from solutions.mistakes import also_right, mistake

_CUT = "pieces = regex.findall(pattern, text"
_LOOKUP = "known[piece] = [ranks[data]] if {} else _merge_by_heap(data, ranks)"
EQUIVALENT = {
    f"{_CUT}, concurrent=False) -> {_CUT})": "only the speed differs",
    f"{_CUT}, concurrent=False) -> {_CUT}, concurrent=True)": "only the speed differs",
    f"{_LOOKUP.format('data in ranks')} -> {_LOOKUP.format(False)}": "merging finds the token too",
    "after = list(range(1, size + 2)) -> after = list(range(1, size + 3))": "it is never read",
}


def _linked(piece: bytes, ranks: Ranks, flaw: str = "") -> list[int]:
    """A heap over a linked list of parts, with one flaw or none."""
    parts = dict(enumerate(bytes([byte]) for byte in piece))
    right = {i: i + 1 for i in parts}
    left = {i: i - 1 for i in parts}
    heap: list[tuple[int, int, int, bytes]] = []

    def offer(i: int) -> None:
        if i in parts and right[i] in parts and (token := parts[i] + parts[right[i]]) in ranks:
            heappush(heap, (ranks[token], -i if flaw == "ties" else i, i, token))

    for i in parts:
        offer(i)
    while heap:
        _, _, i, token = heappop(heap)
        if i not in parts or right[i] not in parts:
            continue
        if parts[i] + parts[right[i]] == token or flaw == "stale":
            parts[i] += parts.pop(right[i])
            right[i] = right[right[i]]
            left[right[i]] = i
            if flaw != "left":
                offer(left[i])
            if flaw != "right":
                offer(i)
    return [ranks[part] for part in parts.values()]


def _cached(text: str, pattern: str, merge: Callable[[bytes], list[int]]) -> list[int]:
    once = cache(merge)
    return [index for piece in regex.findall(pattern, text) for index in once(piece.encode())]


@also_right
def linked_list_and_functools(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _cached(text, pattern, lambda piece: _linked(piece, ranks))


_memory: dict[int, tuple[Ranks, Callable[[bytes], list[int]]]] = {}


@also_right
def plain_when_short_and_remembers(text: str, ranks: Ranks, pattern: str) -> list[int]:
    def merge(piece: bytes) -> list[int]:
        return (encode_piece if len(piece) < 12 else _linked)(piece, ranks)

    return _cached(text, pattern, _memory.setdefault(id(ranks), (ranks, cache(merge)))[1])


@mistake(
    "Both timings fail: a repeated piece is not cheaper than a new one, and a long piece costs too "
    "much. Begin with the cache, and then keep the possible joins in a heap."
)
def slow_in_both_ways(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return encode(text, ranks, pattern)


@mistake(
    "A piece costs as much each time that it occurs. Keep its ids in one dict for the whole text, "
    "and look there before you merge. `setdefault` and `get` work out their default every time."
)
def repeats_merged_again(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return [i for piece in regex.findall(pattern, text) for i in _linked(piece.encode(), ranks)]


@mistake(
    "Each join costs more in a longer piece, so some step still goes through all of it: a rescan, "
    "`min`, `sort`, `heapify`, `index` or a copy. Use a heap, and push only the two new pairs."
)
def still_rescans(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _cached(text, pattern, lambda piece: encode_piece(piece, ranks))


@mistake(
    "It looks as if you act on a heap entry that is out of date. When you pop one, check that "
    "both its parts are still as they were when it was pushed."
)
def stale_entries_used(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _cached(text, pattern, lambda piece: _linked(piece, ranks, "stale"))


@mistake("After a join, the new part is never tried with its left neighbour. Push that pair too.")
def left_neighbour_forgotten(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _cached(text, pattern, lambda piece: _linked(piece, ranks, "left"))


@mistake("After a join, the new part is never tried with its right neighbour. Push that pair too.")
def right_neighbour_forgotten(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _cached(text, pattern, lambda piece: _linked(piece, ranks, "right"))


@mistake("Among equal ranks the leftmost goes first. Order the heap by rank, and then by position.")
def rightmost_of_equals(text: str, ranks: Ranks, pattern: str) -> list[int]:
    return _cached(text, pattern, lambda piece: _linked(piece, ranks, "ties"))


@mistake(
    "It looks as if you cut a long piece into blocks. That is quick, but no join can cross a cut, "
    "so the ids change. Merge the piece whole."
)
def long_piece_cut(text: str, ranks: Ranks, pattern: str) -> list[int]:
    def merge(piece: bytes) -> list[int]:
        blocks = (piece[at : at + 1000] for at in range(0, len(piece), 1000))
        return [index for block in blocks for index in _linked(block, ranks)]

    return _cached(text, pattern, merge)


_shared: dict[bytes, list[int]] = {}


@mistake(
    "It looks as if your cache outlives the call, so ids from one vocabulary are given for "
    "another. Make a new one in each call."
)
def cache_shared_by_vocabularies(text: str, ranks: Ranks, pattern: str) -> list[int]:
    def merge(piece: bytes) -> list[int]:
        if piece not in _shared:
            _shared[piece] = _linked(piece, ranks)
        return _shared[piece]

    return _cached(text, pattern, merge)
