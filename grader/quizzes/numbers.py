"""Reading a number as people type it: 205M, 204,800,000, 2.05e8, $2,500, 1.05 GB, 31%."""

import math
import re
import unicodedata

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
    r"an?|per|each|day|daily|in|total|more|extra|exactly|(param(eter)?|weight|tok(en)?|id|char)s?|bpb"
)
_WORDS = re.split(" ", "zero one two three four five six seven eight nine ten eleven twelve")

_HEDGE = re.compile(r"^(?:about|around|roughly|approx(?:imately|\.)?|ca\.|[~≈=])\s*")
_SHAPE = re.compile(
    r"(?P<sign>[-+]?)\s*(?P<dollar>(?:us ?)?\$|usd)?\s*"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,_' ]*[0-9])?)\.?"
    r"(?:(?:\s*e|\s*[x×*·]\s*10\s*(?:\^|\*\*)\s*)(?P<power>[-+]?[0-9]{1,3}))?"
    r"(?:\s*/\s*(?P<divisor>[1-9][0-9]*))?"
    r"(?P<words>[a-z\s/%$¢×]*)"
)
_RAISED = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[.,_' ])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"  # the Indian grouping, 20,48,00,000
    r"(?:(?!(?P=mark))[.,](?P<fraction>[0-9]+))?"
)
_LONGEST = 80


def _tidy(reply: str) -> str:
    text = _RAISED.sub(lambda raised: "^" + raised[0], reply)
    text = unicodedata.normalize("NFKC", text).lower()
    text = text.translate(str.maketrans("−–’⁄٫٬", "--'/.,"))
    text = "".join(str(unicodedata.decimal(char, char)) for char in text)
    text = _HEDGE.sub("", " ".join(text.split()).strip("\"'`")).rstrip(".!? ")
    first, space, rest = text.partition(" ")
    return f"{_WORDS.index(first)}{space}{rest}" if first in _WORDS else text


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


def read_number(reply: str, unit: str = "") -> list[float]:
    """Every value, in `unit`, that `reply` can mean, the likeliest first.

    `2.500` is two and a half in London and 2,500 in Berlin, so it has two readings.
    """
    shape = _SHAPE.fullmatch(_tidy(reply)) if len(reply) <= _LONGEST else None
    if shape is None:
        raise UnclearReply(
            "Which one number do you mean? Forms such as `1,500`, `1.5k` and `1.5e3` all work."
        )
    tail = shape["words"] + (" usd" if shape["dollar"] else "")
    for sign, word in {"%": "percent", "$": "usd", "¢": "cent", "×": "x", "/": "per"}.items():
        tail = tail.replace(sign, f" {word} ")
    factors = _factors(tail.replace("per cent", "percent").split(), unit or "units")
    readings = [
        float(f"{shape['sign']}{magnitude:.20f}e{shape['power'] or 0}")
        * factor
        / int(shape["divisor"] or 1)
        for factor in factors
        for magnitude in _magnitudes(shape["digits"])
    ]
    if not all(map(math.isfinite, readings)):
        raise UnclearReply("Is that exponent right? The number is too large to hold.")
    return list(dict.fromkeys(float(f"{reading:.14g}") for reading in readings))
