"""Understanding what was typed, for each kind of question. It reads no key."""

import re
import unicodedata

from course.pieces import visible
from grader.quizzes.formulas import figure
from grader.quizzes.model import LETTERS, Posed, Split, UnclearReply
from grader.quizzes.numbers import read_number

_AS_MEANT = str.maketrans({**dict.fromkeys("·␣▁Ġ_", " "), "’": "'", "…": "..."})
_QUOTED = re.compile(r"""(["'`])(.*?)\1""")


def instruction(posed: Posed) -> str:
    """How to answer, in a line."""
    question = posed.question
    if question.kind == "tokens":
        spaces = " A space is `·` or `_`." if " " in posed.text else ""
        whole = "If it is one token, put `|` at both ends."
        return f"Copy `{visible(posed.text)}` and put `|` at each cut. {whole}{spaces}"
    if question.kind == "number":
        if not question.tolerance:
            return f"Give the exact number of {question.unit}."
        margin = figure(question.tolerance * 100)
        return f"Answer in {question.unit}. Anything within {margin}% of the exact value counts."
    return "Choose one." if question.kind == "single" else "Choose all that apply."


def read_choices(posed: Posed, reply: str) -> list[int]:
    """The positions of the options that `reply` names: `b`, `A, C`, `ac`, `a and c` or `1 3`."""
    letters = LETTERS[: len(posed.options)]
    text = unicodedata.normalize("NFKC", reply).upper()
    text = re.sub(r"\bAND\b|[\s,;.&+()\[\]{}\"']", "", text)
    text = text.translate(str.maketrans("12345678", LETTERS))
    if not text or not set(text) <= set(letters):
        raise UnclearReply(f"Which of A to {letters[-1]} do you choose?")
    chosen = sorted({letters.index(letter) for letter in text})
    if posed.question.kind == "single" and len(chosen) > 1:
        raise UnclearReply("Only one option is right here. Which do you choose?")
    return chosen


def read_split(text: str, reply: str) -> Split:
    """The pieces that `reply` cuts `text` into: `|·w|oe|`, `_w | oe` or `[" w", "oe"]`."""
    between_bars = reply.strip("\r\n`").split("|")
    candidates = [
        [piece.strip() for piece in between_bars],
        between_bars,
        reply.strip().strip("\"'").split("|"),
        [quoted[1] for quoted in _QUOTED.findall(reply)],
        re.split(r"[\s,/+]+", reply),
    ]
    for candidate in candidates:
        pieces = [piece.translate(_AS_MEANT) for piece in candidate if piece]
        if "".join(pieces) == text:
            return tuple(pieces)
    raise UnclearReply(
        f"Where do you cut `{visible(text)}`? Keep every character"
        f"{', spaces too,' if ' ' in text else ''} and add only bars."
    )


def read_values(posed: Posed, reply: str) -> list[float] | list[Split]:
    """What a reply to a computed question can mean, the likeliest first."""
    if posed.question.kind == "tokens":
        return [read_split(posed.text, reply)]
    return read_number(reply, posed.question.unit)
