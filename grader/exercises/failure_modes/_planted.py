"""Small tokenizers for the release audit's check: a sound one, and faults to plant in it."""

import re
import unicodedata
from collections.abc import Callable, Collection
from random import Random

from course.release.records import Candidate

WORDS = (" sea", " ship", " sail", " oar", " rope", " deck")
GREEK = (" θάλασσα", " πλοίο", " πανί", " κουπί", " σκοινί", " αμπάρι")

_LOSSES: dict[str, Callable[[str], str]] = {
    "lowers capitals": str.lower,
    "strips outer space": str.strip,
    "composes accents": lambda text: unicodedata.normalize("NFC", text),
    "turns CRLF into LF": lambda text: text.replace("\r\n", "\n"),
    "drops the sign ¤": lambda text: text.replace("¤", ""),  # which only a file can show
}
_DIGITS = {
    "cuts digits by no rule": r"[0-4]\d|\d",
    "pairs digits from the left": r"\d\d?",
    "pairs digits from the right": r"\d\d(?!\d(?:\d\d)*(?!\d))|\d",
}
# The alternatives in each group exclude one another. Some of them are no fault.
TRAITS = (
    tuple(_LOSSES),
    (
        "obeys a typed <end>",
        "has a one-id lookalike",
        "obeys a typed <end> after a start token",
        "spells out a typed <end> after a start token",
    ),
    tuple(_DIGITS),
    ("has no Greek tokens",),
    ("has tokens for user names", "has a token for the sign ¤"),
    ("has no free id", "has gaps, and no reserved names", "has [unused] names"),
)


def plant(traits: Collection[str], rng: Random) -> Candidate:
    """A tokenizer with a token for each byte and each known word, and these traits."""
    digits = next((_DIGITS[trait] for trait in traits if trait in _DIGITS), "")
    words = [*WORDS, *(() if "has no Greek tokens" in traits else GREEK)]
    if "has tokens for user names" in traits:
        words += [f" user{chr(97 + n)}" for n in range(rng.randint(4, 9))]
    if "has a token for the sign ¤" in traits:
        words.append("¤")  # one character, but two bytes
    if digits:
        words += [f"{n:02}" for n in range(50 if "cuts digits by no rule" in traits else 100)]
    names = ["<end>", "<start>"]
    if "has [unused] names" in traits:
        names += ["[unused0]", "[unused1]", "[unused2]"]
    elif not {"has no free id", "has gaps, and no reserved names"} & {*traits}:
        names += [f"<|reserved_{n}|>" for n in range(rng.randint(1, 4))]
    if "has a one-id lookalike" in traits:
        words.append("<end>")

    # The special tokens come first, so ids and bytes differ, and 0 is a special id.
    gap = rng.randint(1, 3) * ("has gaps, and no reserved names" in traits)
    specials = {name: index for index, name in enumerate(names)}
    first = len(names) + gap
    pieces = [bytes([byte]) for byte in range(256)] + [word.encode() for word in words]
    tokens = dict(enumerate(pieces, first))
    known = {word: [index] for index, word in enumerate(words, first + 256)}
    if any(trait.startswith("obeys") for trait in traits):
        known["<end>"] = [0]
    start = [1] * any(trait.endswith("after a start token") for trait in traits)
    losses = [_LOSSES[trait] for trait in traits if trait in _LOSSES]
    choices = [word for word in known if not word.isdigit()] + [digits] * bool(digits)
    cut = re.compile("|".join([*choices, "."]), re.DOTALL | re.ASCII)
    spelling = {0: b"<end>", 1: b""} | tokens

    def encode(text: str) -> list[int]:
        for loss in losses:
            text = loss(text)
        ids = start * text.startswith("<end>")
        for piece in cut.findall(text):
            if piece not in known:
                known[piece] = [first + byte for byte in piece.encode()]
            ids += known[piece]
        return ids

    def decode(ids: list[int]) -> str:
        return b"".join([spelling[index] for index in ids]).decode(errors="replace")

    name = "a tokenizer that " + " and ".join(traits) if traits else "a sound tokenizer"
    return Candidate(name, encode, decode, tokens, specials, first + len(tokens) + gap)
