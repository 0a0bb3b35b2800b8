"""Longest match, which is the answer to one exercise and a mistake in others."""

from course.types import Ranks


def longest_first(piece: bytes, ranks: Ranks, most: int = 1000) -> list[int]:
    ids = []
    while piece:
        size = max(n for n in range(1, min(len(piece), most) + 1) if piece[:n] in ranks)
        ids.append(ranks[piece[:size]])
        piece = piece[size:]
    return ids
