"""Functions for the keys of lesson 3's graded questions."""

from collections.abc import Iterable, Sequence

import regex
import tiktoken


def replay_merges(text: str, merged: Sequence[str]) -> list[str]:
    """What tiktoken makes of `text` when it knows the bytes and then these tokens, in order."""
    tokens = [bytes([byte]) for byte in range(256)] + [token.encode() for token in merged]
    ranks = {token: rank for rank, token in enumerate(tokens)}
    toy = tiktoken.Encoding("toy", pat_str=r"[\s\S]+", mergeable_ranks=ranks, special_tokens={})
    return [tokens[token].decode() for token in toy.encode_ordinary(text)]


def longest_first(text: str, known: Iterable[str]) -> list[str]:
    """The longest known token from the left, again and again."""
    return regex.findall(r"\L<known>|.", text, known=list(known))
