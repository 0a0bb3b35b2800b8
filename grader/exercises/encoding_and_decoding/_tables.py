"""Small vocabularies, on which a wrong answer fails within a few bytes."""

from collections.abc import Callable
from functools import cache
from typing import Any

from course.types import FrozenDict, Ranks
from grader.checking.describe import as_tokens


@cache
def table(*merged: bytes) -> Ranks:
    """The 256 bytes under their own values, and then these tokens."""
    added = {token: 256 + at for at, token in enumerate(merged)}
    ranks = FrozenDict({bytes([byte]): byte for byte in range(256)} | added)
    return ranks.named(f"the 256 bytes, and {added}" if added else "the 256 bytes")


def view(ranks: Ranks) -> Callable[[Any], Any]:
    """Draws ids as tokens. The table is turned round only when there is a failure to show."""
    return lambda ids: as_tokens(dict(zip(ranks.values(), ranks)))(ids)
