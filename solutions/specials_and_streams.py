"""Lesson 4: special tokens and streams."""

import codecs
from collections.abc import Iterable, Iterator

from course.types import Tokens


def decode_stream(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    """Yield text as ids arrive. Joined, it is what `decode` gives for all the ids.

    Yield each complete character before you read the next id. Empty strings may be yielded or
    left out. As in `decode`, bad UTF-8 gives U+FFFD and an unknown id raises ValueError.
    The time per id must not grow with the length of the stream.

    >>> tokens = {0: b"caf\\xc3", 1: b"\\xa9", 2: b"\\xe6\\x97"}
    >>> [text for text in decode_stream([0, 1, 2], tokens) if text] == ["caf", "é", "\\ufffd"]
    True
    """
    ### BEGIN SOLUTION
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    for index in ids:
        if index not in tokens:
            raise ValueError(f"{index} is not a token's id")
        yield decoder.decode(tokens[index])
    yield decoder.decode(b"", final=True)
    ### END SOLUTION
