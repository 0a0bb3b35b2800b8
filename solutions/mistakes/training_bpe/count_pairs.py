from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from course.types import Pair, Word
from solutions.mistakes import also_right, mistake


def _tally(words: Mapping[Word, int], pairs: Callable[[Word], Iterable[Pair]]) -> dict[Pair, int]:
    return Counter(pair for word, count in words.items() for pair in list(pairs(word)) * count)


@also_right
def by_repeating(words: Mapping[Word, int]) -> dict[Pair, int]:
    return _tally(words, pairwise)


@mistake("It looks as if you add 1 for each word. Add the number of times that the word occurs.")
def word_counts_ignored(words: Mapping[Word, int]) -> dict[Pair, int]:
    return Counter(pair for word in words for pair in pairwise(word))


@mistake("It looks as if a pair's count is replaced each time you meet it. Add to it instead.")
def count_overwritten(words: Mapping[Word, int]) -> dict[Pair, int]:
    return {pair: count for word, count in words.items() for pair in pairwise(word)}


@mistake("It looks as if a pair counts once a word. Count it at every place where it stands.")
def once_a_word(words: Mapping[Word, int]) -> dict[Pair, int]:
    return _tally(words, lambda word: set(pairwise(word)))


@mistake("The last pair of each word is missed. A word of n tokens has n - 1 pairs.")
def last_pair_missed(words: Mapping[Word, int]) -> dict[Pair, int]:
    return _tally(words, lambda word: pairwise(word[:-1]))


@mistake("It looks as if you step by two. Pairs overlap: a|b|c holds both (a, b) and (b, c).")
def steps_by_two(words: Mapping[Word, int]) -> dict[Pair, int]:
    return _tally(words, lambda word: zip(word[::2], word[1::2]))
