"""The texts on which the exercises that use a real vocabulary are checked."""

from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING

from course.vocabularies import VOCABULARIES, load_encoding
from grader.exercises.texts import AWKWARD, jumble, passage

if TYPE_CHECKING:
    from tiktoken import Encoding

# With a real U+FFFD, which an answer may take for damage of its own making.
TEXTS = sorted((*AWKWARD, " teacup", "a\ufffdb", "<|endofprompt|>"), key=len)


def texts_and_encodings(rng: Random) -> Iterator[tuple[str, "Encoding"]]:
    encodings = [load_encoding(name) for name in VOCABULARIES]
    for text in TEXTS:
        for encoding in encodings:
            yield text, encoding
    for encoding in encodings * 2:
        yield jumble(rng, 6), encoding
        yield passage(rng, rng.randint(20, 40), "ja_novel"), encoding
        yield passage(rng, rng.randint(100, 300)), encoding
