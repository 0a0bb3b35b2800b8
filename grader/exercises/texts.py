"""Inputs that many exercises share: every small one, the awkward ones, and drawn passages."""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import TypeVar

from course.corpora import load_corpus

T = TypeVar("T")

# Shortest first, so that a report shows the smallest that fails.
AWKWARD = (
    "",
    " ",
    "\n",
    "\x00",
    "A",
    "é",
    "日",
    "🦊",
    " a",
    "a ",
    "a\tb",
    "a\nb",
    "e\u0301",
    "\ufeffa",
    "a\x00b",
    "a\xa0b",
    "a\r\nb",
    "1000",
    "Yes,",
    "café",
    "x   y",
    "a\n\n\nb",
    "we'll",
    "I'LL",
    "किताब",
    "日本語。",
    "ﬁ ½ Ⅳ",
    "👩\u200d🚀 👍🏽",
    "  two  \n",
    "\tif x:\r\n\t\ty = 12345\r\n",
    "a<|endoftext|>",
)


def every(alphabet: Sequence[T], longest: int, shortest: int = 0) -> Iterator[tuple[T, ...]]:
    """Every sequence over `alphabet`, shortest first."""
    for length in range(shortest, longest + 1):
        yield from product(alphabet, repeat=length)


def passage(rng: Random, length: int, corpus: str = "en_speeches") -> str:
    """`length` characters from a drawn place in a corpus."""
    text = load_corpus(corpus)
    start = rng.randrange(len(text) - length)
    return text[start : start + length]


def jumble(rng: Random, parts: int) -> str:
    """Awkward texts run together."""
    return "".join(rng.choices(AWKWARD, k=parts))
