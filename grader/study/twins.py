"""Finding what a new release has made of a cell: its twin, which may be one of several parts."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from grader import cells

Cells = Mapping[int, Mapping[str, Any]]  # by position in their notebook

_ALIKE = 0.6  # the share of words that makes a twin of any cell
_RELATED = 0.25  # enough for a cell of the course's, if the twin stands where that cell stood


class Twin(NamedTuple):
    """Positions in the new lesson."""

    place: int
    last_part: int  # later than `place` if the cell was cut into several


def _words(cell: Mapping[str, Any]) -> set[object]:
    """Words and pairs of words: unrelated cells share many of the first, but few of the second."""
    words = re.findall(r"\w+", cells.source_of(cell).lower())
    return {*words, *pairwise(words)}


def _gap(at: int, matched: Mapping[int, int], length: int) -> range:
    """The new positions between the matched cells above and below an old cell."""
    above = max((other for other in matched if other < at), default=-1)
    below = min((other for other in matched if other > at), default=-1)
    return range(matched.get(above, -1) + 1, matched.get(below, length))


def find_twins(old: Cells, new: Cells, matched: Mapping[int, int], length: int) -> dict[int, Twin]:
    """Pair the unmatched cells `old` and `new`, the most similar first, each at most once.

    `matched` maps the other cells' old positions to new ones. The lesson has `length` cells.
    """
    before = {at: _words(cell) for at, cell in old.items()}
    after = {place: _words(cell) for place, cell in new.items()}

    def shared(at: int, place: int) -> int:
        same_type = old[at].get("cell_type") == new[place]["cell_type"]
        return len(before[at] & after[place]) if same_type else 0

    pairs = []
    for at, cell in old.items():
        # The course's cells choose first, so that a learner's variation on one is left alone.
        is_own = not str(cell.get("id")).startswith(cells.PREFIX)
        gap = _gap(at, matched, length)
        for place in new:
            likeness = 2 * shared(at, place) / (len(before[at]) + len(after[place]) or 1)
            if likeness >= (_RELATED if place in gap and not is_own else _ALIKE):
                pairs.append((is_own, -likeness, at, place))
    found: dict[int, int] = {}
    for *_, at, place in sorted(pairs):
        if at not in found and place not in found.values():
            found[at] = place

    def last_part(at: int) -> int:
        last = place = found[at]
        while (place := place + 1) in new and place not in found.values():
            if shared(at, place) > len(after[place]) / 2:
                last = place
        return last

    return {at: Twin(place, last_part(at)) for at, place in found.items()}
