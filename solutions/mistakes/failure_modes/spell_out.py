import unicodedata

import regex

from solutions.mistakes import also_right, mistake


@also_right
def by_category(word: str) -> str:
    spelt = ""
    for char in word:
        spelt += char if unicodedata.category(char).startswith("M") else " " + char
    return spelt


@mistake(
    "The first letter has no space before it, so it would be a different token from the same "
    'letter elsewhere. `" ".join` puts spaces only between.'
)
def spaces_only_between(word: str) -> str:
    return by_category(word)[1:]


@mistake("An accent is cut off from its letter. A mark stays with the character before it.")
def marks_cut_off(word: str) -> str:
    return "".join(" " + char for char in word)


@mistake(
    "It looks as if you use `unicodedata.combining`, which is 0 for many vowel signs. "
    "A mark is any character whose category begins with M."
)
def combining_class_only(word: str) -> str:
    return "".join(char if unicodedata.combining(char) else " " + char for char in word)


@mistake("The word has been normalised, which changes its characters. Only add spaces.")
def normalised(word: str) -> str:
    return by_category(unicodedata.normalize("NFC", word))


@mistake("Digits and punctuation are lost. Here every character that is no mark begins a letter.")
def alphabet_only(word: str) -> str:
    return by_category("".join(char for char in word if unicodedata.category(char)[0] in "LM"))


@mistake("The empty word has no letters, so it gets no space.")
def space_for_nothing(word: str) -> str:
    return by_category(word) or " "


@mistake(
    r"It looks as if you use `\X`, which also joins flags, emoji and parts of syllables. "
    "Here only marks join the character before them."
)
def graphemes(word: str) -> str:
    return "".join(" " + letter for letter in regex.findall(r"\X", word))


@mistake("A letter can have several marks, and you keep only the first. Take them all.")
def one_mark_only(word: str) -> str:
    return "".join(" " + letter for letter in regex.findall(r"\P{M}\p{M}?", word))


@mistake("Category M has three parts, Mn, Mc and Me, and you leave some out. Take all of M.")
def nonspacing_marks_only(word: str) -> str:
    return regex.sub(r"(?=\P{Mn})", " ", word)


@mistake("Marks that enclose, category Me, are cut off. Take all of category M.")
def enclosing_marks_cut_off(word: str) -> str:
    return regex.sub(r"(?=[^\p{Mn}\p{Mc}])", " ", word)


@mistake("The word has been decomposed, which changes its characters. Only add spaces.")
def decomposed(word: str) -> str:
    return by_category(unicodedata.normalize("NFD", word))
