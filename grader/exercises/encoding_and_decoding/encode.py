from collections.abc import Iterator
from random import Random

from course.vocabularies import load_pattern, load_ranks
from grader.checking.cases import TOKENIZERS, Case, Exercise
from grader.exercises.encoding_and_decoding._tables import view
from grader.exercises.texts import AWKWARD, passage


def cases(rng: Random) -> Iterator[Case]:
    gpt2 = load_ranks("r50k_base")
    for text in (*AWKWARD, passage(rng, 200)):
        yield Case(text, gpt2, load_pattern("r50k_base"), view=view(gpt2))


EXERCISE = Exercise(
    points=2,
    cases=cases,
    forbid=TOKENIZERS,
    hints=(
        "Cut the text as you did for training, and let `encode_piece` do the rest.",
        "`regex.findall(pattern, text)` gives the pre-tokens as strings. Turn each into UTF-8 "
        "bytes, encode it, and extend one list with its ids.",
    ),
)
