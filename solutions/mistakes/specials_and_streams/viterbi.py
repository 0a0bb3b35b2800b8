import math
from collections.abc import Callable, Mapping
from functools import cache

from solutions.mistakes import also_right, mistake
from solutions.specials_and_streams import viterbi

Scores = Mapping[str, float]

_ENDS = "for end in range(1, len(text) + 1): -> for end in "
_STARTS = "for start in range(max(0, end - longest), end): -> for start in "
EQUIVALENT = {
    "best = {0: 0.0} -> best = {0: 1.0}": "every sum moves alike",
    "best = {0: 0.0} -> best = {0: -1.0}": "every sum moves alike",
    _ENDS + "range(0, len(text) + 1):": "no piece starts before 0",
    _ENDS + "range(1, len(text) + 2):": "the place past the end is never read",
    _STARTS + "range(min(0, end - longest), end):": "the added stretches are no pieces",
    _STARTS + "range(max(-1, end - longest), end):": "no split reaches -1",
    "if end not in best or total > best[end]: -> if end not in best or total >= best[end]:": (
        "any best split will do"
    ),
}


def _greedy(text: str, scores: Scores, key: Callable[[str], float]) -> list[str]:
    pieces = []
    while text:
        pieces.append(max((piece for piece in scores if text.startswith(piece)), key=key))
        text = text[len(pieces[-1]) :]
    return pieces


@also_right
def from_the_right(text: str, scores: Scores) -> list[str]:
    @cache
    def best(rest: str) -> tuple[float, list[str]]:
        options = [(-math.inf if rest else 0.0, list[str]())]
        for size in range(1, len(rest) + 1):
            if rest[:size] in scores:
                total, pieces = best(rest[size:])
                options.append((total + scores[rest[:size]], [rest[:size], *pieces]))
        return max(options)

    total, pieces = best(text)
    if total == -math.inf:
        raise ValueError(text)
    return pieces


@mistake(
    "It looks as if you take the longest piece from the left. A shorter one may leave a better "
    "rest: compare whole splits."
)
def longest_match(text: str, scores: Scores) -> list[str]:
    return _greedy(text, scores, len)


@mistake(
    "It looks as if you take the best next piece and never look back. What counts is the sum "
    "over the whole split."
)
def best_next_piece(text: str, scores: Scores) -> list[str]:
    return _greedy(text, scores, scores.__getitem__)


@mistake("You find the lowest sum. Scores are log-probabilities, so the one nearest zero is best.")
def lowest_sum(text: str, scores: Scores) -> list[str]:
    return viterbi(text, {piece: -score for piece, score in scores.items()})


@mistake("The pieces are in reverse. Walking back from the end finds the last one first.")
def not_reversed(text: str, scores: Scores) -> list[str]:
    return viterbi(text, scores)[::-1]


@mistake("It looks as if you try pieces only up to a fixed length. Take the limit from `scores`.")
def long_pieces_missed(text: str, scores: Scores) -> list[str]:
    return viterbi(text, {piece: score for piece, score in scores.items() if len(piece) <= 16})


@mistake("A piece whose score is 0.0 is taken for absent. Ask `piece in scores`, not `if score`.")
def zero_score_missed(text: str, scores: Scores) -> list[str]:
    return viterbi(text, {piece: score for piece, score in scores.items() if score})


@mistake("When the pieces cannot spell the text, you return an empty list. Raise ValueError.")
def no_split_no_error(text: str, scores: Scores) -> list[str]:
    try:
        return viterbi(text, scores)
    except ValueError:
        return []


@mistake(
    "It looks as if some low number stands for 'not reached', and a real sum is lower still. "
    "Use `-math.inf`."
)
def low_number_for_unreached(text: str, scores: Scores) -> list[str]:
    pieces = viterbi(text, scores)
    if sum(scores[piece] for piece in pieces) < -9999:
        raise ValueError(text)
    return pieces
