"""Words whose letters are awkward, chosen so that a letter is also what a reader sees as one."""

from random import Random

WORDS = (
    "",
    "a",
    "A",
    "ab",
    "aa",
    "é",
    "日",
    "🦊",
    "e\u0301",
    "Aa",
    "a.b",
    "a\x00b",
    "\ufeffa",
    "café",
    "cafe\u0301",
    "e\u0323\u0301e",
    "1000",
    "we'll",
    "ﬁx²",
    "日本語。",
    "किताब",
    "น้ี",
    "Strawberry",
)
LETTERS = (
    *"aAeErR1.*\\éÉñяЯ日🦊",
    "e\u0301",
    "E\u0301",
    "n\u0303",
    "q\u0307",
    "\u1eb9\u0301",
    "\u1eb9",
    "q",
    "कि",
    "क",
)


def drawn_letters(rng: Random, count: int) -> list[str]:
    return rng.choices(rng.sample(LETTERS, 8), k=count)
