"""Reading a number as people type it: 205M, 2.05e8, 1.05 GB, 31%, $2,500 a day, 50k × 4,096."""

import math
import re
import unicodedata
from contextlib import suppress

from grader.quizzes.arithmetic import NOT_ONE_NUMBER, SCALE, TOO_LARGE, Token, work_out
from grader.quizzes.model import UnclearReply

_SCALES = {
    **dict.fromkeys(("k", "thousand"), 1e3),
    **dict.fromkeys(("m", "mn", "mm", "mil", "mio", "million"), 1e6),
    **dict.fromkeys(("b", "bn", "g", "billion"), 1e9),
    **dict.fromkeys(("t", "trillion"), 1e12),
    "hundred": 1e2,
    "lakh": 1e5,
    "crore": 1e7,
}
_SIZES = {
    "byte": 1.0,
    "kb": 1e3,
    "mb": 1e6,
    "gb": 1e9,
    "tb": 1e12,
    "kilobyte": 1e3,
    "megabyte": 1e6,
    "gigabyte": 1e9,
    "terabyte": 1e12,
    "kib": 2.0**10,
    "mib": 2.0**20,
    "gib": 2.0**30,
    "tib": 2.0**40,
}
_TIMES = {
    **dict.fromkeys(("s", "sec", "second"), 1.0),
    **dict.fromkeys(("ms", "millisecond"), 1e-3),
    **dict.fromkeys(("min", "minute"), 60.0),
}
_MONEY = {"dollar": 1.0, "usd": 1.0, "cent": 0.01}
_SHARES = {"percent": 0.01, "pct": 0.01, "time": 1.0, "x": 1.0}
_DIMENSIONS = (_SIZES, _TIMES, _MONEY, _SHARES)
# Words that name what is counted, or only pad a sentence, and so change no value.
_NEUTRAL = re.compile(
    r"in|all|total|overall|altogether|more|extra|exactly|input|output|bpb|(hour|dai|week|month|year)ly"
    r"|(param(eter)?|weight|tok(en)?|id|char|day|month)s?"
)
_WORDS = re.split(" ", "zero one two three four five six seven eight nine ten eleven twelve")

_HEDGE = re.compile(r"^(?:about|around|roughly|approx(?:imately|\.)?|ca\.|~)\s*")
_SCALE = f"(?:{'|'.join(_SCALES)})s?\\b"
_NUMBER = r"(?P<digits>[.,]?[0-9](?:[0-9.,_' ]*[0-9])?)\.?(?:\s*e(?P<power>[-+]?[0-9]{1,3}))?"
_TOKEN = re.compile(rf"{_NUMBER}|[a-z]+|//|\S")
_SPELLINGS = {
    r"\*\*": "^",
    r"[×·⋅∙*]\s*(?=[-(0-9.$])|(?<![a-z])(?:x|times)\s*(?=[(0-9.$])": "*",
    r"\(([a-z ]+)\)|,(?= ?[a-z])": r" \1 ",
    r"(?<=[0-9)])\(": "*(",  # after a space, as in 6 (2 * 3), it may hold the working
    r"%|\bper cent\b": " percent ",
    r"(?:\bus ?)?\$": " usd ",
    "¢": " cent ",
    "×": " x ",
    rf"^([0-9]/[2-9]) (?:of )?(?:an? )?(?={_SCALE})": r"(\1) ",  # 1/2 million
    rf"^([^-+*/^]*)/ ?(?=1 ?{_SCALE} [a-z])": r"\1 per ",  # $2.50/1M tokens
    r"/(?= *(?!usd)[a-z])": " per ",
}
# Where the words begin that say what the number is for: "a month", "for the whole batch".
_DESCRIPTION = re.compile(
    r"\b(?:an?|the|per|each|every|for|of|on|over|across|after|in(?= [a-z]+[0-9]))\b"
)
# The digits that a description may hold: "per 1M tokens", "in float32".
_COUNT = re.compile(r"\b(?:per|for|after|the|all) [0-9][0-9,]*(?= ?[a-z])|(?<=[a-z])-?[0-9]+")
_UNIT = "|".join(name for units in (*_DIMENSIONS, _SCALES) for name in units)
_PLURAL = re.compile(rf"(?!(?:{_UNIT})s?$)[a-z]{{2,}}[^su]s")  # 4 rows × 512
# In a description, these would change the value or leave it open.
_UNSETTLED = re.compile(rf"[^a-z ',]|\b(?:to|maybe|least|most|plus|minus|times|in (?:{_UNIT})s?)\b")
_OPEN = re.compile(r"\bor\b|[<>!]|^[0-9., ]+-[0-9., ]+%")  # a choice, a bound, or 10-20%
_RAISED = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[.,_' ])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"  # the Indian grouping, 20,48,00,000
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
_LONGEST = 200


def _tidy(reply: str) -> str:
    text = _RAISED.sub(lambda raised: "^" + raised[0], reply)
    text = unicodedata.normalize("NFKC", text).lower()
    text = text.translate(str.maketrans("−–—’⁄÷٫٬[]{}", "---'//.,()()"))
    text = "".join(str(unicodedata.decimal(char, char)) for char in text)
    text = " ".join(text.split()).strip("\"'`").rstrip(".!?= ")
    if len(reply) > _LONGEST or _OPEN.search(text):
        raise UnclearReply(NOT_ONE_NUMBER)
    result = re.split("[=≈]", text)[-1]  # the working before it is not marked
    text = _HEDGE.sub("", result.strip()).removeprefix("+")
    first, space, rest = text.partition(" ")
    text = f"{_WORDS.index(first)}{space}{rest}" if first in _WORDS else text
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    return " ".join(text.split())


def _without_description(text: str) -> str:
    if not (start := _DESCRIPTION.search(text)):
        return text
    amount, description = text[: start.start()], text[start.start() :]
    # In `2,000 * $1.25 per million`, the last words may be a division.
    divides = re.search("[*+]", amount) and re.match(
        rf"(?:per|an?) (?:[0-9]|{_SCALE})", description
    )
    if divides or _UNSETTLED.search(_COUNT.sub("", description)):
        raise UnclearReply(f"What does “{description}” mean here? Give one number.")
    return amount


def _magnitudes(digits: str) -> list[float]:
    """What the digits can mean, the usual English reading first."""
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", digits):
        whole, decimal = float(re.sub("[.,]", "", digits)), float(digits.replace(",", "."))
        return [whole, decimal] if "," in digits else [decimal, whole]
    if re.fullmatch(r"[0-9]*\.?[0-9]+|[0-9]+,[0-9]{1,2}|0?,[0-9]+", digits):
        return [float(digits.replace(",", "."))]
    if grouped := _GROUPED.fullmatch(digits):
        return [float(re.sub("[^0-9]", "", grouped["whole"]) + "." + (grouped["fraction"] or "0"))]
    raise UnclearReply(
        f"Which number is {digits}? Write it with a point for decimals and no other marks."
    )


def _singular(word: str, known: dict[str, float]) -> str:
    return word if word in known else word.removesuffix("s")


def _factors(words: list[str], unit: str) -> list[float]:
    """What to multiply by to reach `unit`, given the words that were typed with the digits."""
    name = unit.lower().removesuffix("s")
    dimension = next((units for units in _DIMENSIONS if name in units), {})
    scale, typed, scales = 1.0, None, []
    for word in words:
        if _singular(word, dimension) in dimension:
            factor = dimension[_singular(word, dimension)]
            if typed not in (None, factor):
                raise UnclearReply(f"Which unit do you mean? Give one number, in {unit}.")
            typed = factor
        elif _singular(word, _SCALES) in _SCALES:
            scales.append(word)
            scale *= _SCALES[_singular(word, _SCALES)]
        elif not _NEUTRAL.fullmatch(word) and word.removesuffix("s") not in [
            part.removesuffix("s") for part in unit.lower().split()
        ]:
            raise UnclearReply(f"What does “{word}” mean here? Give one number, in {unit}.")
    if not dimension:
        return [scale]
    if typed is not None:
        return [scale * typed / dimension[name]]
    if dimension is _SIZES and scales:  # 1.05G is a count of bytes, and B may be "bytes" itself
        return [factor / dimension[name] for factor in [scale] + [1.0] * (scales == ["b"])]
    if dimension in (_SIZES, _SHARES):  # 0.31 may mean 31%, and 1048576000 may mean bytes
        return [scale, scale / dimension[name]]
    return [scale]


def _value(number: re.Match[str], reading: int) -> float:
    return float(f"{_magnitudes(number['digits'])[reading]:.20f}e{number['power'] or 0}")


def _expression(
    found: list[re.Match[str]], unit: str, reading: int
) -> tuple[list[Token], list[str]]:
    """The arithmetic, and the words that say what unit its result is in."""
    last = max((at for at, token in enumerate(found) if not token[0].isalpha()), default=0)
    # In arithmetic, a scale belongs to the number before it. A lone number's may name its unit.
    is_lone = sum(bool(token["digits"]) for token in found) == 1
    scales = {} if is_lone else {**_SCALES, "percent": 0.01}
    tokens: list[Token] = []
    words = []
    for at, token in enumerate(found):
        word = token[0]
        if token["digits"] or not word.isalpha():
            tokens.append(_value(token, reading) if token["digits"] else word)
        elif word == "b" and at > last and not is_lone and unit.lower().removesuffix("s") in _SIZES:
            words.append("byte")
        elif (scale := _singular(word, scales)) in scales and word not in _TIMES:
            tokens += [SCALE, scales[scale]]
            if word == unit == "percent":  # 20% + 11% has come to 0.31
                words.append("time")
        elif at > last or word == "usd":
            words.append(word)
        elif not tokens or not (_NEUTRAL.fullmatch(word) or _PLURAL.fullmatch(word)):
            raise UnclearReply(
                f"What does “{word}” mean here? Put the unit last, after the number."
            )
    return tokens, words


def read_number(reply: str, unit: str = "") -> list[float]:
    """Every value, in `unit`, that `reply` can mean, the likeliest first.

    `2.500` is two and a half in London and 2,500 in Berlin, so it has two readings.
    """
    found = list(_TOKEN.finditer(_without_description(_tidy(reply))))
    if not any(token["digits"] for token in found):
        raise UnclearReply(NOT_ONE_NUMBER)
    tokens, words = _expression(found, unit, reading=0)
    values = [work_out(tokens)]
    with suppress(UnclearReply):  # the less usual reading may have no value
        values.append(work_out(_expression(found, unit, reading=-1)[0]))
    readings = [value * factor for factor in _factors(words, unit or "units") for value in values]
    if not all(map(math.isfinite, readings)):
        raise UnclearReply(TOO_LARGE)
    return list(dict.fromkeys(float(f"{reading:.14g}") for reading in readings))
