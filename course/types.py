"""The names that the exercises' signatures use."""

from collections.abc import Mapping
from typing import Any, NoReturn, Self, TypeVar

Word = tuple[bytes, ...]
Pair = tuple[bytes, bytes]
Ranks = Mapping[bytes, int]  # token to id; a lower id merges first
Tokens = Mapping[int, bytes]  # id to token

K = TypeVar("K")
V = TypeVar("V")


class ReadOnlyError(TypeError):
    """Raised on an attempt to change a `FrozenDict`."""


class FrozenDict(dict[K, V]):
    """A dict that every cell and check can share, since none can change it.

    It is a real dict, so lookups are quick and libraries accept it. Its copies are ordinary dicts.
    """

    source = ""  # the call that made it, which a report shows in place of its contents

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ReadOnlyError("this table is shared and read-only: change a copy, dict(table)")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def named(self, source: str) -> Self:
        self.source = source
        return self

    def __reduce__(self) -> tuple[type, tuple[dict[K, V]]]:
        return dict, (dict(self),)
