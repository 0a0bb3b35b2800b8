"""Functions that only the keys' formulas may call, with those of `graded_solvers` added.

They lean on libraries or on brute force, so that none gives an exercise's answer away.
"""

import regex

from course.vocabularies import load_encoding, load_pattern
from grader.quizzes import graded_solvers

globals().update(graded_solvers.functions())


def real_split(text: str, vocabulary: str) -> list[str]:
    """A real tokenizer's tokens, for text whose characters it keeps whole."""
    encoding = load_encoding(vocabulary)
    return [encoding.decode([token], "strict") for token in encoding.encode_ordinary(text)]


def pattern_split(text: str, vocabulary: str) -> list[str]:
    return regex.findall(load_pattern(vocabulary), text)


def matches(pattern: str, text: str) -> list[str]:
    return regex.findall(pattern, text)
