"""Functions that only the keys' formulas may call.

A class bundle keeps those that its practice questions name, so none may call another. They lean on
libraries or on brute force, so that none gives an exercise's answer away.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence

import regex
import tiktoken

from course.vocabularies import load_encoding, load_pattern


def real_split(text: str, vocabulary: str) -> list[str]:
    """A real tokenizer's tokens, for text whose characters it keeps whole."""
    encoding = load_encoding(vocabulary)
    return [encoding.decode([token], "strict") for token in encoding.encode_ordinary(text)]


def pattern_split(text: str, vocabulary: str) -> list[str]:
    return regex.findall(load_pattern(vocabulary), text)


def matches(pattern: str, text: str) -> list[str]:
    return regex.findall(pattern, text)


def replay_merges(text: str, merged: Sequence[str]) -> list[str]:
    """What tiktoken makes of `text` when it knows the bytes and then these tokens, in order."""
    tokens = [bytes([byte]) for byte in range(256)] + [token.encode() for token in merged]
    ranks = {token: rank for rank, token in enumerate(tokens)}
    toy = tiktoken.Encoding("toy", pat_str=r"[\s\S]+", mergeable_ranks=ranks, special_tokens={})
    return [tokens[token].decode() for token in toy.encode_ordinary(text)]


def longest_first(text: str, known: Iterable[str]) -> list[str]:
    """The longest known token from the left, again and again."""
    return regex.findall(r"\L<known>|.", text, known=list(known))


def best_scoring(text: str, scores: Mapping[str, float]) -> list[str]:
    """The split into scored pieces with the highest total, found by trying every split."""
    splits = [
        [text[start:end] for start, end in itertools.pairwise((0, *cuts, len(text)))]
        for count in range(len(text))
        for cuts in itertools.combinations(range(1, len(text)), count)
    ]
    possible = [split for split in splits if all(piece in scores for piece in split)]
    return max(possible, key=lambda split: sum(scores[piece] for piece in split))
