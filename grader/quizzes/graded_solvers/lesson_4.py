"""Functions for the keys of lesson 4's graded questions."""

import itertools
from collections.abc import Mapping


def best_scoring(text: str, scores: Mapping[str, float]) -> list[str]:
    """The split into scored pieces with the highest total, found by trying every split."""
    splits = [
        [text[start:end] for start, end in itertools.pairwise((0, *cuts, len(text)))]
        for count in range(len(text))
        for cuts in itertools.combinations(range(1, len(text)), count)
    ]
    possible = [split for split in splits if all(piece in scores for piece in split)]
    return max(possible, key=lambda split: sum(scores[piece] for piece in split))
