"""The reference `encode_fast` against tiktoken, and its growth on one unbroken run."""

import math
from collections.abc import Iterator
from functools import partial

import regex

from benchmarks.rows import Row, in_turn
from course.corpora import load_corpus
from course.vocabularies import load_encoding, load_pattern, load_ranks
from solutions.encoding_and_decoding import encode_fast

VOCABULARY = "cl100k_base"
SHORT, LONG = 10_000, 100_000


def rows(quick: bool) -> Iterator[Row]:
    """`quick` takes fewer tries. The texts stay whole, since a cache gains with their length."""
    tries = 1 if quick else 3
    ours = partial(encode_fast, ranks=load_ranks(VOCABULARY), pattern=load_pattern(VOCABULARY))
    theirs = load_encoding(VOCABULARY).encode_ordinary
    novel = load_corpus("en_novel")
    for name, text, target in (
        ("the two English corpora", novel + load_corpus("en_speeches"), 2.5),
        ("the English novel alone", novel, None),
        ("the Japanese novel", load_corpus("ja_novel"), 12.0),
    ):
        if ours(text) != theirs(text):
            raise AssertionError(f"encode_fast and tiktoken differ on {name}")
        mine, peer = in_turn(tries, partial(ours, text), partial(theirs, text))
        yield Row(f"encode_fast, cl100k, {name}", "tiktoken", mine, peer, "s", target)

    letters = "".join(regex.findall("[a-z]", novel[: 2 * LONG]))
    n_log_n = LONG * math.log(LONG) / (SHORT * math.log(SHORT))
    for name, encode, most in (("encode_fast", ours, n_log_n), ("tiktoken", theirs, None)):
        long, short = in_turn(3, partial(encode, letters[:LONG]), partial(encode, letters[:SHORT]))
        work = f"{name}, one run of {LONG:,} letters"
        yield Row(work, f"one of {SHORT:,}", long, short, "s", most)
