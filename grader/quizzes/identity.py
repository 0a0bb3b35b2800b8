"""Whether the id typed into a quiz is one of the ways to write the student's own.

This decides only whether the instructor is told. It has no part in drawing the numbers.
"""

import re
import unicodedata
from collections.abc import Iterable

# Unicode has no rule that takes the accents off these letters.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_SILENT = re.compile("[\u0300-\u036f\u02bb\u02bc'`\u2018\u2019\u00b4\u2010-\u2015-]")
_NAME_AND_NUMBER = re.compile(r"(\D+?)(?:_LATE)?[\W_]+(\d+)\)?")
# In a name with no spaces, fewer letters could be another name's ending: Ada and Adam.
_SHORTEST_MIDDLE_NAME = 3
_SHORTEST_FULL_NAME = 6


def _words(text: str) -> list[str]:
    """Plain words, with the family name last. Of an email address, only the mailbox counts."""
    family, _, given = text.partition("@")[0].partition(",")
    text = unicodedata.normalize("NFKD", _SILENT.sub("", f"{given} {family}")).casefold()
    text = _SILENT.sub("", text).translate(_PLAIN)
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def _orders(words: list[str]) -> list[str]:
    """The words joined as they stand, and then with each possible family name first."""
    return ["".join(words[at:] + words[:at]) for at in range(len(words))]


def _without_middle_names(words: list[str]) -> set[str]:
    return {name for at in range(2, len(words)) for name in _orders([words[0], *words[at:]])}


def _lacks_a_middle_name(typed: list[str], joined: str) -> bool:
    """Canvas joins "Family, Given Middle" into one word, so the middle name is what is left."""
    return min(len(typed[0]), len(typed[-1])) > 1 and any(
        joined.startswith(name)
        and _SHORTEST_FULL_NAME <= len(name) <= len(joined) - _SHORTEST_MIDDLE_NAME
        for name in _orders(typed)[1:]
    )


def _same(typed: list[str], own: list[str]) -> bool:
    if not typed or not own:
        return False
    if re.search(r"\d", "".join(typed + own)):
        one, other = (re.sub(r"(?<!\d)0+(?=\d)", "", "".join(words)) for words in (typed, own))
        return one == other
    return bool(
        "".join(own) in {*_orders(typed), *_without_middle_names(typed)}
        or "".join(typed) in {*_orders(own), *_without_middle_names(own)}
        or (len(own) == 1 and _lacks_a_middle_name(typed, own[0]))
    )


def is_own_id(typed: str, known: Iterable[str]) -> bool:
    """`known` holds the student's ids and names. A name with a number must have both right."""
    own = list(known)
    for text in tuple(own):
        if "_" in text and (parts := _NAME_AND_NUMBER.fullmatch(text)):
            own += parts.groups()

    def is_known(text: str) -> bool:
        return any(_same(_words(text), _words(other)) for other in own)

    parts = _NAME_AND_NUMBER.fullmatch(typed)
    return is_known(typed) or (parts is not None and all(map(is_known, parts.groups())))
