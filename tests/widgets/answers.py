"""Right and wrong answers for the widgets to run, written apart from the course's own."""

from collections import Counter
from itertools import pairwise

import regex


def train(text, vocab_size, pattern, pick=lambda counts: max(counts, key=lambda p: (counts[p], p))):
    words = [[bytes([b]) for b in m[0].encode()] for m in regex.finditer(pattern, text)]
    merges = []
    while len(merges) < vocab_size - 256:
        counts = Counter(pair for word in words for pair in pairwise(word))
        if not counts:
            break
        merges.append(pick(counts))
        for word in words:
            at = 0
            while at < len(word) - 1:
                if (word[at], word[at + 1]) == merges[-1]:
                    word[at : at + 2] = [word[at] + word[at + 1]]
                at += 1
    return merges


def train_first_seen(text, vocab_size, pattern):
    return train(text, vocab_size, pattern, pick=lambda counts: max(counts, key=counts.get))


def encode_piece(piece, ranks, side=1, most=None):
    parts = [bytes([b]) for b in piece]
    for _ in range(most or len(piece)):
        known = [
            (ranks[a + b], side * i) for i, (a, b) in enumerate(pairwise(parts)) if a + b in ranks
        ]
        if known:
            at = side * min(known)[1]
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
    return [ranks[part] for part in parts]


def longest_match(piece, ranks):
    ids = []
    while piece:
        end = max(end for end in range(1, len(piece) + 1) if piece[:end] in ranks)
        ids.append(ranks[piece[:end]])
        piece = piece[end:]
    return ids


def unwritten(*arguments):
    raise NotImplementedError


def raises(*arguments):
    return {}["<b>gone</b>"]


def endless(*arguments):
    while True:
        print("again")
