from collections.abc import Callable, Iterable, Mapping, Set

import regex

from course.types import Ranks
from solutions.encoding_and_decoding import encode
from solutions.mistakes import also_right, mistake
from solutions.specials_and_streams import encode_special

Specials = Mapping[str, int]

EQUIVALENT = {
    "names = '|'.join(map(regex.escape, sorted(allowed, key=len, reverse=True))) -> "
    "names = '|'.join(map(regex.escape, sorted(allowed, reverse=True)))": (
        "in reverse alphabetical order, too, a name comes before any name that begins it"
    ),
}


def _split(
    text: str, names: Iterable[str], escape: Callable[[str], str] = regex.escape
) -> list[str]:
    either = "|".join(map(escape, names))
    return regex.split(f"({either})", text) if either else [text]


def _longest_first(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (-len(name), name))


def _encode(
    parts: Iterable[str], ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    ids = []
    for part in parts:
        ids += [specials[part]] if part in allowed else encode(part, ranks, pattern)
    return ids


@also_right
def by_scanning(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    ids, start, at = [], 0, 0
    while at < len(text):
        name = max((name for name in allowed if text.startswith(name, at)), key=len, default="")
        if name:
            ids += [*encode(text[start:at], ranks, pattern), specials[name]]
            start = at + len(name)
        at += len(name) or 1
    return ids + encode(text[start:], ranks, pattern)


@mistake(
    "It looks as if every name in `specials` becomes an id, so any text can forge one. "
    "Only those in `allowed` may."
)
def allowed_ignored(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    return encode_special(text, ranks, pattern, specials, set(specials))


@mistake(
    "A name that is not allowed still becomes an id when it makes up a whole part. "
    "Ask whether the part is in `allowed`, not in `specials`."
)
def part_looked_up_in_specials(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    if not allowed:
        return encode(text, ranks, pattern)
    return _encode(_split(text, _longest_first(allowed)), ranks, pattern, specials, set(specials))


@mistake(
    "It looks as if you cut the text at names that are not allowed, too. They are ordinary text, "
    "and may share a token with their neighbours: cut only at those in `allowed`."
)
def cut_at_every_name(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    return _encode(_split(text, _longest_first(specials)), ranks, pattern, specials, allowed)


@mistake(
    "Of two names that start at the same place, you take whichever is listed first. "
    "Try the longest first."
)
def first_listed_wins(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    names = [name for name in specials if name in allowed]
    return _encode(_split(text, names), ranks, pattern, specials, allowed)


@mistake("Of two names that start at the same place, you take the shorter. Try the longest first.")
def shortest_wins(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    return _encode(_split(text, sorted(allowed)), ranks, pattern, specials, allowed)


@mistake(
    "It looks as if the names go into a regular expression as they are, where `|` means 'or'. "
    "Pass each through `regex.escape`."
)
def names_not_escaped(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    return _encode(_split(text, _longest_first(allowed), str), ranks, pattern, specials, allowed)


@mistake(
    "With nothing allowed, your expression is empty and matches between all the characters. "
    "In that case, just call `encode`."
)
def empty_expression(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    parts = _split(text, _longest_first(allowed)) if allowed else list(text)
    return _encode(parts, ranks, pattern, specials, allowed)


@mistake("The allowed names vanish. `regex.split` keeps only what stands in a capturing group.")
def names_dropped(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    ids = encode_special(text, ranks, pattern, specials, allowed)
    return [index for index in ids if index not in specials.values()]


@mistake("The text after the last name is lost. Encode what is left when the loop ends.")
def tail_lost(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    parts = _split(text, _longest_first(allowed))
    return _encode(parts[:-1] if allowed else parts, ranks, pattern, specials, allowed)


@mistake("White space beside a name is lost. It is part of the text: strip nothing.")
def parts_stripped(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    parts = _split(text, _longest_first(allowed))
    kept = (part if part in allowed or not allowed else part.strip() for part in parts)
    return _encode(kept, ranks, pattern, specials, allowed)


@mistake("A part that is only white space is lost. It is text too: skip only empty parts.")
def blank_parts_skipped(
    text: str, ranks: Ranks, pattern: str, specials: Specials, allowed: Set[str]
) -> list[int]:
    parts = _split(text, _longest_first(allowed))
    kept = (part for part in parts if part.strip() or not allowed)
    return _encode(kept, ranks, pattern, specials, allowed)
