import unicodedata

import regex

from solutions.mistakes import also_right, mistake


@also_right
def by_ranges(text: str) -> tuple[int, int]:
    widths = [1 + sum(ord(c) >= limit for limit in (0x80, 0x800, 0x10000)) for c in text]
    return len(widths), sum(widths)


@mistake("The two numbers are the wrong way round: code points first, then bytes.")
def sizes_swapped(text: str) -> tuple[int, int]:
    return len(text.encode()), len(text)


@mistake(
    "It looks as if you take every character for one byte, which holds only for ASCII. "
    "Encode the text, and measure what comes out."
)
def one_byte_a_character(text: str) -> tuple[int, int]:
    return len(text), len(text)


@mistake("Both numbers count bytes. The first is the length of the text before it is encoded.")
def bytes_twice(text: str) -> tuple[int, int]:
    return len(text.encode()), len(text.encode())


@mistake('It looks as if you encode as UTF-16. Ask for `"utf-8"`.')
def utf16(text: str) -> tuple[int, int]:
    return len(text), len(text.encode("utf-16"))


@mistake("It looks as if you strip the text. White space at its ends counts too.")
def stripped_text(text: str) -> tuple[int, int]:
    return by_ranges(text.strip())


@mistake("It looks as if you normalise the text. An accent stored by itself is a code point too.")
def normalised_text(text: str) -> tuple[int, int]:
    return by_ranges(unicodedata.normalize("NFC", text))


@mistake("You count the symbols that a reader sees. One may be several code points: use `len`.")
def counts_symbols(text: str) -> tuple[int, int]:
    return len(regex.findall(r"\X", text)), len(text.encode())


@mistake("The numbers are right, but they should be a tuple: `return a, b`, with no brackets.")
def list_not_tuple(text: str) -> list[int]:
    return list(by_ranges(text))
