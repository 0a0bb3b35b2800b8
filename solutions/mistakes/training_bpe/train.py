from collections import Counter
from collections.abc import Callable, Mapping

import regex

from course.types import Pair, Word
from course.vocabularies import load_pattern
from solutions.mistakes import also_right, mistake
from solutions.mistakes.training_bpe.best_pair import first_seen_wins, smallest_pair_wins
from solutions.training_bpe import best_pair, count_pairs, count_pretokens, merge, train


def _learn(
    words: Mapping[Word, int],
    vocab_size: int,
    choose: Callable[[Mapping[Pair, int]], Pair] = best_pair,
    least: int = 1,
) -> list[Pair]:
    merges = []
    for _ in range(vocab_size - 256):
        counts = count_pairs(words)
        if max(counts.values(), default=0) < least:
            break
        merges.append(choose(counts))
        words = {merge(word, merges[-1]): count for word, count in words.items()}
    return merges


@also_right
def without_helpers(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    words = [[bytes([b]) for b in piece.encode()] for piece in regex.findall(pattern, text)]
    merges = []
    for _ in range(256, vocab_size):
        counts = Counter(pair for word in words for pair in zip(word, word[1:]))
        if not counts:
            break
        _, (left, right) = max((count, pair) for pair, count in counts.items())
        merges.append((left, right))
        for word in words:
            for i in range(len(word)):
                if word[i : i + 2] == [left, right]:
                    word[i : i + 2] = [left + right]
    return merges


@mistake("You learn `vocab_size` merges. The 256 bytes count too, so there is room for 256 fewer.")
def bytes_not_counted(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, vocab_size + 256, pattern)


@mistake("You learn one merge too many. A `vocab_size` of 257 has room for exactly one.")
def one_merge_too_many(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, vocab_size + 1, pattern)


@mistake("You learn one merge too few. No id is set aside here for a special token.")
def one_merge_too_few(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, vocab_size - 1, pattern)


@mistake("When every word is one token there is no pair to choose. Stop, and return what you have.")
def no_stop_when_pairs_run_out(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _learn(count_pretokens(text, pattern), vocab_size, least=0)


@mistake("It looks as if you stop when the best pair occurs once. Stop only when there is none.")
def stops_at_single_pairs(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _learn(count_pretokens(text, pattern), vocab_size, least=2)


@mistake(
    "The same pair wins every round, so the words are not changing. Keep what `merge` returns."
)
def words_never_merged(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, 257, pattern) * (vocab_size - 256)


@mistake("A tie goes to the pair seen first. It should go to the greatest, as in `best_pair`.")
def ties_by_first_seen(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _learn(count_pretokens(text, pattern), vocab_size, first_seen_wins)


@mistake("A tie goes to the smallest pair. It should go to the greatest, as in `best_pair`.")
def ties_to_the_smallest(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _learn(count_pretokens(text, pattern), vocab_size, smallest_pair_wins)


@mistake("Your merges cross from one pre-token into the next. Split the text by `pattern` first.")
def merges_across_pretokens(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, vocab_size, r"[\s\S]+")


@mistake("It looks as if you always use GPT-2's pattern. Use the `pattern` argument.")
def pattern_ignored(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return train(text, vocab_size, load_pattern("r50k_base"))


@mistake(
    "It looks as if each distinct word counts once. Carry each word's count through the merges."
)
def word_counts_lost(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    return _learn(dict.fromkeys(count_pretokens(text, pattern), 1), vocab_size)


@mistake(
    "It looks as if you read line by line, which hides runs of newlines. Split the whole text."
)
def line_by_line(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    words: Counter[Word] = Counter()
    for line in text.splitlines(keepends=True):
        words.update(count_pretokens(line, pattern))
    return _learn(words, vocab_size)


@mistake("The words' counts are lost after the first merge. A merged word keeps its count.")
def counts_lost_in_merging(text: str, vocab_size: int, pattern: str) -> list[Pair]:
    first = train(text, min(vocab_size, 257), pattern)
    words = {merge(word, pair): 1 for pair in first for word in count_pretokens(text, pattern)}
    return first + _learn(words, vocab_size - 1)


@mistake("You return the new tokens. Return the pairs that they were made from.")
def tokens_not_pairs(text: str, vocab_size: int, pattern: str) -> list[bytes]:
    return [left + right for left, right in train(text, vocab_size, pattern)]
