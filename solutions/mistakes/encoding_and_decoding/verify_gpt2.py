from collections.abc import Callable, Iterable
from unittest import TestCase

from course.vocabularies import load_encoding
from solutions.mistakes import also_right, mistake

Encode = Callable[[str], list[int]]
Decode = Callable[[list[int]], str]

_PLAIN = ("Hello, world!", "The quick brown fox")
_AWKWARD = (" woe", "a\tb", "a\r\nb", "e\u0301", "1000", "a  b", "<|endoftext|>", "🦊")

_TEXT = "text = ' teacup 1000 x   y\\ta\\r\\nb e\u0301 🦊<|endoftext|>"
_IDS = "assert encode(text) == ids, 'wrong ids"
_DECODED = "assert decode(ids) == gpt2.decode(ids), f'wrong text for "
EQUIVALENT = {
    f"{_TEXT}' -> {_TEXT}x'": "the longer text shows the same faults",
    f"{_IDS}' -> {_IDS}x'": "only the message differs",
    f"{_DECODED}{{ids}}' -> {_DECODED}x{{ids}}'": "only the message differs",
    "ids = ids[:-1] -> ids = ids[:-2]": "every other prefix still cuts the fox",
}


def _compare(encode: Encode, decode: Decode, texts: Iterable[str]) -> None:
    for text in texts:
        assert encode(text) == load_encoding("r50k_base").encode_ordinary(text), text
        assert decode(encode(text)) == text, text


def _odd_ids(decode: Decode) -> None:
    assert decode([8582]) == "\ufffd"
    TestCase().assertRaises(ValueError, decode, [60_000])


@also_right
def with_ids_written_out(encode: Encode, decode: Decode) -> None:
    for text in _AWKWARD:
        if decode(encode(text)) != text:
            raise RuntimeError(text)
    assert encode(" teacup") == [573, 330, 929]
    assert encode("x   y") == [87, 220, 220, 331]
    _odd_ids(decode)


@mistake(
    "Your test misses wrong ids that spell the right text. No round trip can see those: compare "
    "the ids with tiktoken's, on texts that show these faults."
)
def wrong_ids_missed(encode: Encode, decode: Decode) -> None:
    for text in _AWKWARD:
        assert decode(encode(text)) == text
    _odd_ids(decode)


@mistake(
    "Your test finds few faults or none. Either its texts are too ordinary to show them, or a "
    "difference does not reach an `assert`: printing or returning it fails nothing."
)
def hardly_a_fault_found(encode: Encode, decode: Decode) -> None:
    _compare(encode, decode, _PLAIN)


@mistake(
    "All three faults of `decode` get through. Test it on a character that spans tokens, on ids "
    "that stop inside one, and on an id that is no token."
)
def decode_faults_missed(encode: Encode, decode: Decode) -> None:
    _compare(encode, load_encoding("r50k_base").decode, _AWKWARD)


@mistake(
    "Your test misses the faults that need ids which `encode` never makes. Check what `decode` "
    "does with ids that stop inside a character, and with one that is no token."
)
def odd_ids_missed(encode: Encode, decode: Decode) -> None:
    _compare(encode, decode, _AWKWARD)


@mistake("A test reports by raising. Write `assert a == b` where you have `return a == b`.")
def returns_a_verdict(encode: Encode, decode: Decode) -> bool:
    try:
        with_ids_written_out(encode, decode)
    except Exception:
        return False
    return True
