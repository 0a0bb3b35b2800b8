from collections import Counter, defaultdict
from itertools import pairwise

from course.types import Pair, Word
from solutions.mistakes import also_right, mistake
from solutions.training_bpe import best_pair, count_pairs, count_pretokens, merge, train

_SAME_BUCKET = "a pair whose count stays the same would only leave its bucket and come back"
EQUIVALENT = {"if not change: -> if False:": _SAME_BUCKET, "continue -> pass": _SAME_BUCKET}


def _count_once(
    text: str, pattern: str
) -> tuple[list[Word], list[int], Counter[Pair], dict[Pair, set[int]]]:
    """The words, how often each occurs, the pairs' counts, and the words that hold each pair."""
    counted = count_pretokens(text, pattern)
    words, weights = list(counted), list(counted.values())
    counts = Counter(count_pairs(counted))
    holders = defaultdict(set)
    for at, word in enumerate(words):
        for pair in pairwise(word):
            holders[pair].add(at)
    return words, weights, counts, holders


def _indexed(text: str, vocab_size: int, pattern: str, flaw: str = "") -> list[Pair]:
    """A trainer with the index and no buckets, with one flaw or none."""
    words, weights, counts, holders = _count_once(text, pattern)
    merges: list[Pair] = []
    while counts and 256 + len(merges) < vocab_size:
        best = max(counts, key=counts.__getitem__) if flaw == "ties" else best_pair(counts)
        merges.append(best)
        for at in holders.pop(best, ()):
            weight = 1 if flaw == "weights" else weights[at]
            for pair in pairwise(words[at]) if flaw != "subtract" else ():
                counts[pair] -= weight
                if counts[pair] <= 0 and flaw != "zeros":
                    del counts[pair]
            words[at] = merge(words[at], best)
            for pair in pairwise(words[at]):
                counts[pair] += weight
                if flaw != "index":
                    holders[pair].add(at)
        if flaw != "zeros":
            del counts[best]
    return merges


@also_right
def with_an_index_of_words(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _indexed(text, vocab_size, pattern)


def _tidy(text: str, vocab_size: int, pattern: str, flaw: str = "") -> list[Pair]:
    """The same, but it also takes words out of the index, and trusts its counts to reach zero."""
    words, weights, counts, holders = _count_once(text, pattern)
    leave = set.remove if flaw == "remove" else set.discard
    merges: list[Pair] = []
    while counts and 256 + len(merges) < vocab_size:
        best = sorted(counts, key=lambda pair: (counts[pair], pair))[-1]
        merges.append(best)
        for at in holders[best] if flaw == "copy" else list(holders[best]):
            old = list(pairwise(words[at]))
            for pair in set(old) if flaw == "once" else old:
                counts[pair] -= weights[at]
                leave(holders[pair], at)
            words[at] = merge(words[at], best)
            for pair in pairwise(words[at]):
                counts[pair] += weights[at]
                if flaw != "index":
                    holders[pair].add(at)
        counts = +counts
    return merges


@also_right
def sorting_all_pairs_each_time(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _tidy(text, vocab_size, pattern)


@mistake(
    "Most often, a step inside the loop still visits or copies every word, or rebuilds the counts "
    "or the index. Update only the words that hold the pair. If you do that already, time the "
    "earlier answers that you call, such as `count_pairs`: one can be right and still slow. "
    "If some merges are wrong too, fix those first, as they can cost time."
)
def still_recounts(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, vocab_size, pattern)


@mistake(
    "You merge pairs that no longer occur. Delete a pair when its count reaches zero, "
    "so that training stops when none is left."
)
def zero_counts_kept(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _indexed(text, vocab_size, pattern, "zeros")


@mistake(
    "A merge also destroys the pairs on either side of it, and yours keep their old counts. "
    "Subtract a word's old pairs before you add its new ones."
)
def neighbours_not_subtracted(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _indexed(text, vocab_size, pattern, "subtract")


@mistake(
    "It looks as if new pairs are counted but not entered in the index, "
    "so merging one of them changes no word."
)
def new_pairs_not_indexed(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _indexed(text, vocab_size, pattern, "index")


@mistake("It looks as if you update counts by 1. Use the number of times that the word occurs.")
def updates_not_weighted(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _indexed(text, vocab_size, pattern, "weights")


@mistake("A tie goes to the pair counted first. It should go to the greatest, as in `best_pair`.")
def ties_by_first_seen(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _indexed(text, vocab_size, pattern, "ties")


@mistake("The set that you loop over changes as you update the index. Loop over a copy of it.")
def index_changed_in_the_loop(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _tidy(text, vocab_size, pattern, "copy")


@mistake(
    "A word can hold a pair twice, as a|a|a does, but it is in that pair's set only once. "
    "Take it out with `discard`, which does not mind if it has gone."
)
def removed_from_the_index_twice(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _tidy(text, vocab_size, pattern, "remove")


@mistake(
    "It looks as if a pair is subtracted once a word. It was counted at every place where it "
    "stands, so subtract it at every place."
)
def subtracted_once_a_word(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _tidy(text, vocab_size, pattern, "once")


@mistake(
    "One pair wins again and again, so merging it changes no word. After you merge a word, "
    "enter it in the index under each pair that it now holds."
)
def merged_word_left_out_of_the_index(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _tidy(text, vocab_size, pattern, "index")
