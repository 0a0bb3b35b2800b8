from unicodedata import normalize

import regex

from solutions.mistakes import also_right, mistake


def _whole(word: str, letter: str) -> int:
    return len(regex.findall(regex.escape(letter) + r"(?!\p{M})", word))


@also_right
def decomposed_and_searched(word: str, letter: str) -> int:
    return _whole(normalize("NFD", word).casefold(), normalize("NFD", letter).casefold())


@mistake("A capital is counted as another letter. Lower both the word and the letter.")
def minds_case(word: str, letter: str) -> int:
    return _whole(normalize("NFC", word), normalize("NFC", letter))


@mistake("The word is lowered, but `letter` is not, so a capital never matches.")
def letter_not_lowered(word: str, letter: str) -> int:
    return minds_case(word.lower(), letter)


@mistake("An é stored as one character does not match one stored as two. Normalise both sides.")
def not_normalised(word: str, letter: str) -> int:
    return _whole(word.lower(), letter.lower())


@mistake("The word is normalised, but `letter` is not. It can come as two characters too.")
def letter_not_normalised(word: str, letter: str) -> int:
    return _whole(normalize("NFC", word.lower()), letter.lower())


@mistake(
    "It looks as if you search the string. Even in NFC some letters keep a separate mark, and "
    "the bare letter is found inside them. Compare whole letters."
)
def searches_the_string(word: str, letter: str) -> int:
    return normalize("NFC", word.lower()).count(normalize("NFC", letter.lower()))


@mistake("It looks as if you use NFKC or NFKD, which also turn ² into 2. Use NFC.")
def compatibility_form(word: str, letter: str) -> int:
    return _whole(normalize("NFKC", word.lower()), normalize("NFKC", letter.lower()))


@also_right
def lowered_then_split(word: str, letter: str) -> int:
    letters = regex.findall(r"\P{M}\p{M}*", normalize("NFC", word.lower()))
    return letters.count(normalize("NFC", letter.lower()))
