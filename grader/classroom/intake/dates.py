"""Dates as an LMS writes them for people: in the site's language, and with no time zone."""

import re
import unicodedata
from collections import defaultdict
from datetime import datetime
from functools import cache

from babel import Locale

_LANGUAGES = "en en_GB ca cs da de es et fi fr hr hu id it nb nl pl pt ro ru sk sl sv tr uk"
_WORD = re.compile(r"[^\W\d_]+")
_MORNING = re.compile(r"\d ?a\.? ?m\b|午前|上午|오전")
_AFTERNOON = re.compile(r"\d ?p\.? ?m\b|午後|下午|晚上|오후")


@cache
def _months() -> dict[str, set[int]]:
    """What each word may mean: "listopad" is October in Croatia and November in Poland."""
    months = defaultdict(set)
    for language in _LANGUAGES.split():
        for widths in Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in widths[width].items():
                    for word in _WORD.findall(name.casefold())[-1:]:  # Catalan has "de gener"
                        months[word].add(number)
    return dict(months)


def read_date(text: str) -> datetime | None:
    """A date and time such as `Sep 24, 2024 926 PM` or `Dienstag, 24. September 2024, 21:26`.

    None unless it is certain, so the month must be a word, or else the year must come first.
    """
    text = unicodedata.normalize("NFKC", text).casefold()
    numbers = re.findall(r"\d+", text)
    named = {month for word in _WORD.findall(text) for month in _months().get(word, ())}
    if len(named) == 1:
        date, clock = sorted(numbers[:2], key=len, reverse=True), numbers[2:]
        date.insert(1, str(*named))
    else:
        date, clock = numbers[:3], numbers[3:]
    if len(clock) == 1:  # a file's name cannot hold the colon
        clock = [clock[0][:-2], clock[0][-2:]]
    if len(clock) not in (2, 3) or len(date[0]) != 4:
        return None
    try:
        year, month, day, hour, minute, second = map(int, [*date, *clock, "0"][:6])
        if _AFTERNOON.search(text):
            hour = hour % 12 + 12
        elif _MORNING.search(text):
            hour %= 12
        return datetime(year, month, day, hour, minute, second)
    except (ValueError, OverflowError):
        return None
