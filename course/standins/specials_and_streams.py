"""tiktoken, behind lesson 4's signatures."""

from collections.abc import Iterable, Iterator

from course.standins.encoding_and_decoding import decode
from course.types import Tokens


def decode_stream(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    """Holds ids back until they decode cleanly, so it may be a token later than a learner's own."""
    held: list[int] = []
    for index in ids:
        held.append(index)
        if not (text := decode(held, tokens)).endswith("\ufffd"):
            held.clear()
            yield text
    if held:
        yield decode(held, tokens)
