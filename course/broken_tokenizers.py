"""GPT-2's tokenizer by way of tiktoken, with one fault planted or none: what a test is tried on."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial

import regex

from course.errors import CourseError
from course.vocabularies import load_encoding, load_pattern, load_ranks, load_tokens

FAULTS = {
    "strips": "`encode` strips white space from both ends of the text",
    "tabs": "`encode` drops tabs",
    "line ends": "`encode` reads a carriage return and line feed as a line feed",
    "normalises": "`encode` normalises the text to NFC, which joins an accent to its letter",
    "code page": "`encode` reads the text's UTF-8 bytes as if they were Latin-1",
    "runs": "`encode` adds a digit to a run of three equal digits",
    "look-ahead": "`encode` keeps a run of spaces whole, so the next word loses its space",
    "longest match": "`encode` takes the longest known token from the left",
    "special": "`encode` turns the text `<|endoftext|>` into the special token",
    "token by token": "`decode` turns each token into text on its own",
    "cut character": "`decode` drops bytes that are not valid UTF-8",
    "unknown id": "`decode` skips an id that is no token",
}

_NAME = "r50k_base"
_REWRITES: dict[str | None, Callable[[str], str]] = {
    "strips": str.strip,
    "tabs": lambda text: text.replace("\t", ""),
    "line ends": lambda text: text.replace("\r\n", "\n"),
    "normalises": partial(unicodedata.normalize, "NFC"),
    "code page": lambda text: text.encode().decode("latin-1"),
    "runs": partial(re.sub, r"(\d)\1\1", r"\g<0>\1"),
}


def _greedily(piece: bytes) -> Iterable[int]:
    ranks = load_ranks(_NAME)
    while piece:
        size = max(n for n in range(min(len(piece), 128) + 1) if piece[:n] in ranks)
        yield load_encoding(_NAME).encode_single_token(piece[:size])
        piece = piece[size:]


def make_tokenizer(
    fault: str | None = None,
) -> tuple[Callable[[str], list[int]], Callable[[Iterable[int]], str]]:
    """`encode(text)` and `decode(ids)` with the fault of that name, or sound ones."""
    if fault is not None and fault not in FAULTS:
        raise CourseError(f"There is no fault {fault!r}. Choose from: {', '.join(FAULTS)}.")
    gpt2, pattern, tokens = load_encoding(_NAME), load_pattern(_NAME), load_tokens(_NAME)

    def encode(text: str) -> list[int]:
        text.encode()  # a lone surrogate raises, as in the lesson; tiktoken would replace it
        if fault == "special":
            return gpt2.encode(text, allowed_special="all")
        if fault == "look-ahead":
            pieces = regex.findall(pattern.replace(r"\s+(?!\S)", r"\s+"), text)
            return [index for piece in pieces for index in gpt2.encode_ordinary(piece)]
        if fault == "longest match":
            pieces = regex.findall(pattern, text)
            return [index for piece in pieces for index in _greedily(piece.encode())]
        return gpt2.encode_ordinary(_REWRITES.get(fault, str)(text))

    def decode(ids: Iterable[int]) -> str:
        given = list(ids)
        known = [index for index in given if index in tokens]
        if known != given and fault != "unknown id":
            raise ValueError("an id is not in the vocabulary")
        if fault == "token by token":
            return "".join(gpt2.decode([index]) for index in known)
        return gpt2.decode(known, errors="ignore" if fault == "cut character" else "replace")

    return encode, decode
