from collections import Counter
from collections.abc import Collection, Container

import regex

from solutions.mistakes import also_right, mistake


def _rate(known: Container[str], words: Collection[str]) -> float:
    return sum(word not in known for word in words) / max(1, len(words))


@also_right
def by_counting_the_known(seen: str, new: str) -> float:
    counts = Counter(new.split())
    if not counts:
        return 0
    return 1 - sum(counts[word] for word in set(seen.split())) / counts.total()


@mistake(
    "It looks as if each word of `new` counts only once. A word that occurs three times is "
    "three chances to fail, so keep the repeats."
)
def distinct_words(seen: str, new: str) -> float:
    return _rate(seen.split(), set(new.split()))


@mistake(
    "It looks as if you search the text `seen` itself, which also finds parts of words. "
    "Search its words."
)
def substring_search(seen: str, new: str) -> float:
    return _rate(seen, new.split())


@mistake("This is the share of words that are known. Count those that are not.")
def known_rate(seen: str, new: str) -> float:
    return 1 - _rate(seen.split(), new.split()) if new.split() else 0.0


@mistake("This is a percentage. The share runs from 0 to 1.")
def percentage(seen: str, new: str) -> float:
    return 100 * _rate(seen.split(), new.split())


@mistake("It looks as if you ignore case. Here `Whale` and `whale` are different words.")
def case_ignored(seen: str, new: str) -> float:
    return _rate(seen.lower().split(), new.lower().split())


@mistake("It looks as if you drop punctuation. Here `whale,` and `whale` are different words.")
def punctuation_dropped(seen: str, new: str) -> float:
    return _rate(regex.findall(r"\w+", seen), regex.findall(r"\w+", new))


@mistake(
    '`split(" ")` misses tabs and line ends, and makes empty words. '
    "With no argument, `split()` cuts at any run of white space."
)
def split_at_one_space(seen: str, new: str) -> float:
    return _rate(seen.split(" "), new.split(" "))


@mistake("When `new` has no words you divide by zero. Even text that is not empty may have none.")
def no_words_not_handled(seen: str, new: str) -> float:
    return sum(word not in seen.split() for word in new.split()) / len(new.split())


@mistake("The texts have changed places. Look up the words of `new` among those of `seen`.")
def texts_swapped(seen: str, new: str) -> float:
    return _rate(new.split(), seen.split())


@mistake("Text that is all white space has no words either. Test the list of words, not the text.")
def only_empty_text_handled(seen: str, new: str) -> float:
    return no_words_not_handled(seen, new) if new else 0.0


@mistake("An unknown word counts only once, however often it occurs. Count every occurrence.")
def distinct_unknown_words(seen: str, new: str) -> float:
    return len(set(new.split()) - set(seen.split())) / max(1, len(new.split()))
