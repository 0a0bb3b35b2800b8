from collections.abc import Iterator
from random import Random

from course.types import Pair
from grader.checking.cases import TOKENIZERS, Case, Exercise


def _drawn(rng: Random, count: int) -> list[Pair]:
    tokens = [b"a", b" ", b"\x00", b"\xe6", b"\xff", b"\n"]
    merges: list[Pair] = []
    while len(merges) < count:
        pair = (rng.choice(tokens), rng.choice(tokens))
        if b"".join(pair) not in tokens:
            merges.append(pair)
            tokens.append(b"".join(pair))
    return merges


def cases(rng: Random) -> Iterator[Case]:
    yield Case([])
    yield Case([(b"a", b"b")])
    yield Case([(b"y", b"z"), (b"a", b"b")])
    yield Case([(b"a", b"b"), (b"ab", b"c"), (b"a", b"a")])
    for count in (4, 8, 20):
        yield Case(_drawn(rng, count))


EXERCISE = Exercise(
    points=1,
    cases=cases,
    forbid=TOKENIZERS,
    hints=(
        "Start with the 256 single bytes, all of them, whether or not a merge uses them.",
        "`bytes([n])` is the single byte of value `n`. Each merge then adds `left + right` "
        "under the next free id, which is `len(ranks)`.",
    ),
)
