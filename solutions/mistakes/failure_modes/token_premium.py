from collections.abc import Callable, Sequence
from unicodedata import normalize

from solutions.mistakes import also_right, mistake

Texts = Sequence[str]
Encode = Callable[[str], list[int]]


@also_right
def in_step(texts: Texts, english: Texts, encode: Encode) -> float:
    theirs, ours = [], []
    for text, original in zip(texts, english, strict=True):
        theirs += encode(text)
        ours += encode(original)
    if ours == []:
        raise ValueError
    return len(theirs) / len(ours)


@mistake(
    "It looks as if you average each passage's ratio, so a short passage weighs as much as a "
    "long one. Add up the tokens, and divide once."
)
def mean_of_ratios(texts: Texts, english: Texts, encode: Encode) -> float:
    in_step(texts, english, encode)
    return sum(len(encode(a)) / len(encode(b)) for a, b in zip(texts, english)) / len(texts)


@mistake("The ratio is upside down. A language that needs more tokens has a premium above 1.")
def upside_down(texts: Texts, english: Texts, encode: Encode) -> float:
    return 1 / in_step(texts, english, encode)


@mistake(
    "It looks as if you compare tokens a character. Languages need different numbers of "
    "characters to say the same thing, so compare the tokens alone."
)
def per_character(texts: Texts, english: Texts, encode: Encode) -> float:
    return in_step(texts, english, encode) * len("".join(english)) / len("".join(texts))


@mistake("The passages are joined before encoding, so tokens form across them. Encode each alone.")
def joined_first(texts: Texts, english: Texts, encode: Encode) -> float:
    in_step(texts, english, encode)
    return len(encode("".join(texts))) / len(encode("".join(english)))


@mistake("Lists of different lengths do not say the same thing. Raise ValueError for them.")
def lengths_not_compared(texts: Texts, english: Texts, encode: Encode) -> float:
    longer = max(len(texts), len(english))
    return in_step([*texts, ""][:longer], [*english, ""][:longer], encode)


@mistake("English with no tokens gives a division by zero. Test for it, and raise ValueError.")
def divides_by_zero(texts: Texts, english: Texts, encode: Encode) -> float:
    pairs = list(zip(texts, english, strict=True))
    return sum(len(encode(a)) for a, _ in pairs) / sum(len(encode(b)) for _, b in pairs)


@mistake("Text that is not empty can still have no tokens. Test the count, and not the text.")
def tests_the_text(texts: Texts, english: Texts, encode: Encode) -> float:
    if not any(english):
        raise ValueError
    return divides_by_zero(texts, english, encode)


@mistake("An empty list is not the only English without tokens. Test the count before dividing.")
def tests_the_list(texts: Texts, english: Texts, encode: Encode) -> float:
    if not english:
        raise ValueError
    return divides_by_zero(texts, english, encode)


@mistake("It looks as if you strip the texts. White space costs tokens too: encode them as given.")
def stripped(texts: Texts, english: Texts, encode: Encode) -> float:
    return in_step(texts, english, lambda text: encode(text.strip()))


@mistake("It looks as if you normalise the texts, which changes the count. Encode them as given.")
def normalised(texts: Texts, english: Texts, encode: Encode) -> float:
    return in_step(texts, english, lambda text: encode(normalize("NFC", text)))
