"""Lesson 4: special tokens and streams."""

import codecs
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

import regex

from course.types import Ranks, Tokens
from solutions.encoding_and_decoding import encode, encode_piece


def encode_special(
    text: str, ranks: Ranks, pattern: str, specials: Mapping[str, int], allowed: Set[str]
) -> list[int]:
    """Like `encode`, but each name in `allowed` becomes its id from `specials`.

    `allowed` holds some of the names in `specials`, perhaps none. Read from the left; of allowed
    names that start at the same place, the longest wins. Each stretch around them is encoded whole,
    as ordinary text, even if it spells a name that is not allowed.

    >>> ranks = {bytes([byte]): byte for byte in range(256)}
    >>> encode_special("a<s><t>", ranks, r"\\S+", {"<s>": 300, "<t>": 301}, {"<s>"})
    [97, 300, 60, 116, 62]
    """
    ### BEGIN SOLUTION
    if not allowed:  # an empty pattern would match everywhere
        return encode(text, ranks, pattern)
    names = "|".join(map(regex.escape, sorted(allowed, key=len, reverse=True)))
    ids = []
    for part in regex.split(f"({names})", text):
        ids += [specials[part]] if part in allowed else encode(part, ranks, pattern)
    return ids
    ### END SOLUTION


def render_chat(
    messages: Sequence[tuple[str, str]], ranks: Ranks, pattern: str, specials: Mapping[str, int]
) -> list[int]:
    """The ids of a chat, ready for the model's reply. Each message is a (role, content) pair.

    A turn is its role's token, such as `<user>`, then its content, then `<end>`. After all the
    turns, whatever they were, comes one `<assistant>`. Every content is ordinary text, kept
    exactly. A role other than "system", "user" or "assistant" raises ValueError.

    >>> ranks = {bytes([byte]): byte for byte in range(256)}
    >>> specials = {"<system>": 300, "<user>": 301, "<assistant>": 302, "<end>": 303}
    >>> render_chat([("user", "Hi")], ranks, r"\\S+", specials)
    [301, 72, 105, 303, 302]
    """
    ### BEGIN SOLUTION
    ids = []
    for role, content in messages:
        if role not in ("system", "user", "assistant"):
            raise ValueError(f"{role!r} is not a role")
        ids += [specials[f"<{role}>"], *encode(content, ranks, pattern), specials["<end>"]]
    return [*ids, specials["<assistant>"]]
    ### END SOLUTION


def encode_stream(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    """Yield the ids that `encode` gives for the joined chunks, wherever they are cut.

    It must work for the three vocabularies' patterns. A chunk may be empty, and the stream endless.
    While pre-tokens are short, read at most 100,000 characters ahead of what you have yielded, and
    take time in proportion to the text. A long pre-token may cost more, but its ids must be right.
    Several streams may run at once.

    >>> ranks = {b"a": 0, b"b": 1, b" ": 2, b"ab": 3}
    >>> list(encode_stream(["a", "b a", "", "b"], ranks, r" ?[^ ]+"))
    [3, 2, 3]
    """
    ### BEGIN SOLUTION
    held = ""
    for chunk in chunks:
        pieces = regex.findall(pattern, held + chunk)
        for piece in pieces[:-2]:
            yield from encode_piece(piece.encode(), ranks)
        held = "".join(pieces[-2:])
    yield from encode(held, ranks, pattern)
    ### END SOLUTION


def decode_stream(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    """Yield text as ids arrive. Joined, it is what `decode` gives for all the ids.

    Yield each complete character before you read the next id. Empty strings may be yielded or
    left out. As in `decode`, bad UTF-8 gives U+FFFD and an unknown id raises ValueError.
    The time per id must not grow with the length of the stream. Several streams may run at once.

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


def mark_spaces(text: str) -> str:
    """Put a marker, ▁ (U+2581), in front of `text`, and one in place of each space (U+0020).

    Nothing else changes. The empty text stays empty.

    >>> mark_spaces("to  sea\\n")
    '▁to▁▁sea\\n'
    """
    ### BEGIN SOLUTION
    return "▁" + text.replace(" ", "▁") if text else ""
    ### END SOLUTION


def unmark_spaces(pieces: Sequence[str]) -> str:
    """The text that `pieces` spell, with `mark_spaces` undone.

    Each marker is a space, but one at the very start, if there is one, is dropped. A piece that
    is exactly like `<0xC3>`, with two upper-case hex digits, stands for that byte. Such pieces
    always add up to whole characters, other than the space and the marker.

    >>> unmark_spaces(["▁", "▁a", "▁caf", "<0xC3>", "<0xA9>"])
    ' a café'
    """
    ### BEGIN SOLUTION
    data = [
        bytes.fromhex(piece[3:5]) if regex.fullmatch("<0x[0-9A-F]{2}>", piece) else piece.encode()
        for piece in pieces
    ]
    return b"".join(data).decode().removeprefix("▁").replace("▁", " ")
    ### END SOLUTION


def viterbi(text: str, scores: Mapping[str, float]) -> list[str]:
    """Split `text` into pieces from `scores`, so that their scores have the highest sum.

    Any best split will do. If there is no split at all, raise ValueError. `scores` is never empty,
    and its values are log-probabilities. `text` is taken as it is, and has 0 to 200 characters.

    >>> viterbi("abc", {"a": -1.0, "ab": -2.0, "bc": -2.0, "c": -4.0})
    ['a', 'bc']
    """
    ### BEGIN SOLUTION
    longest = max(map(len, scores))
    best = {0: 0.0}  # for each place that a split can reach, the highest sum up to there
    last = {}  # and the piece that ends that split
    for end in range(1, len(text) + 1):
        for start in range(max(0, end - longest), end):
            piece = text[start:end]
            if start in best and piece in scores:
                total = best[start] + scores[piece]
                if end not in best or total > best[end]:
                    best[end], last[end] = total, piece
    end = len(text)
    if end not in best:
        raise ValueError(f"these pieces cannot spell {text!r}")
    pieces = []
    while end:
        pieces.append(last[end])
        end -= len(last[end])
    return pieces[::-1]
    ### END SOLUTION
