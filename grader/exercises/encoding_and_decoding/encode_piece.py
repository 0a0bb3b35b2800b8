from collections.abc import Iterator
from random import Random

from course.vocabularies import load_ranks
from grader.checking.cases import TOKENIZERS, Case, Exercise
from grader.exercises.encoding_and_decoding._tables import view
from grader.exercises.texts import AWKWARD, passage


def cases(rng: Random) -> Iterator[Case]:
    gpt2 = load_ranks("r50k_base")
    for text in (*AWKWARD, " woe", " teacup", *passage(rng, 200).split()):
        yield Case(text.encode(), gpt2, view=view(gpt2))


EXERCISE = Exercise(
    points=3,
    cases=cases,
    forbid=TOKENIZERS,
    hints=(
        "Keep a list of parts, which starts as the single bytes. Each round makes one join, "
        "so the list gets shorter by one.",
        "In a round, look up `parts[i] + parts[i + 1]` in `ranks` for every `i`. Stop if none is "
        "there. Otherwise you want the lowest rank, and among equals the lowest `i`.",
        "`min` over `(rank, i)` tuples settles both at once. Join with "
        "`parts[i : i + 2] = [parts[i] + parts[i + 1]]`, and at the end look up each part.",
    ),
)
