from collections import deque
from collections.abc import Callable, Iterable, Iterator

import regex

from course.types import Ranks
from solutions.encoding_and_decoding import encode, encode_piece
from solutions.mistakes import also_right, mistake
from solutions.specials_and_streams import encode_stream


def _ids(pieces: Iterable[str], ranks: Ranks) -> Iterator[int]:
    for piece in pieces:
        yield from encode_piece(piece.encode(), ranks)


def _holding(
    chunks: Iterable[str], ranks: Ranks, pattern: str, keep: Callable[[list[str]], int]
) -> Iterator[int]:
    held = ""
    for chunk in chunks:
        pieces = regex.findall(pattern, held + chunk)
        settled = max(0, len(pieces) - keep(pieces))
        yield from _ids(pieces[:settled], ranks)
        held = "".join(pieces[settled:])
    yield from encode(held, ranks, pattern)


def _blocks(chunks: Iterable[str], size: int) -> Iterator[str]:
    block = ""
    for chunk in chunks:
        block += chunk
        if len(block) >= size:
            yield block
            block = ""
    yield block


@also_right
def through_a_queue(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    def pretokens() -> Iterator[str]:
        queue: deque[str] = deque()
        for chunk in chunks:
            text = "".join(queue) + chunk
            queue.clear()
            for match in regex.finditer(pattern, text):
                queue.append(match[0])
                if len(queue) > 5:
                    yield queue.popleft()
        yield from queue

    return (index for piece in pretokens() for index in encode(piece, ranks, r"[\s\S]+"))


@also_right
def in_blocks(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    return encode_stream(_blocks(chunks, 4096), ranks, pattern)


@mistake(
    "It looks as if you encode each chunk alone. A cut can fall inside a pre-token: "
    "carry the last two pre-tokens over to the next chunk."
)
def each_chunk_alone(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    return _holding(chunks, ranks, pattern, lambda pieces: 0)


@mistake(
    "It looks as if you hold back one pre-token. More text can change the last two, "
    "as when `'` and `l` become `'ll`."
)
def one_held_back(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    return _holding(chunks, ranks, pattern, lambda pieces: 1)


@mistake(
    "It looks as if you join the settled pre-tokens and pass them to `encode`. Cut off from what "
    "follows, white space splits differently. Give each pre-token to `encode_piece`."
)
def settled_text_split_again(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    held = ""
    for chunk in chunks:
        pieces = regex.findall(pattern, held + chunk)
        yield from encode("".join(pieces[:-2]), ranks, pattern)
        held = "".join(pieces[-2:])
    yield from encode(held, ranks, pattern)


@mistake("The end of the text is lost. When the chunks run out, encode what you still hold.")
def never_flushed(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    held = ""
    for chunk in chunks:
        pieces = regex.findall(pattern, held + chunk)
        yield from _ids(pieces[:-2], ranks)
        held = "".join(pieces[-2:])


@mistake(
    "At the end you encode all that you hold as one piece, but it is two pre-tokens. "
    "Split it with the pattern first."
)
def flushed_as_one_piece(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    held = ""
    for chunk in chunks:
        pieces = regex.findall(pattern, held + chunk)
        yield from _ids(pieces[:-2], ranks)
        held = "".join(pieces[-2:])
    yield from _ids([held], ranks)


@mistake("It looks as if you take an empty chunk for the end of the stream. More may follow it.")
def stops_at_an_empty_chunk(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    stream = iter(chunks)
    return encode_stream(iter(lambda: next(stream, ""), ""), ranks, pattern)


@mistake(
    "It looks as if you cut a pre-token that grows too long. That saves memory, but changes the "
    "ids. Hold it until it ends."
)
def long_pretoken_cut(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    return _holding(chunks, ranks, pattern, lambda pieces: 2 * (len("".join(pieces[-2:])) < 1000))


@mistake(
    "You gather too much text before you yield its ids. "
    "After each chunk, yield the ids of the pre-tokens that are settled."
)
def reads_everything_first(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    text = "".join(chunks)
    yield from _ids(regex.findall(pattern, text), ranks)


@mistake(
    "It looks as if you wait for a space before you cut. Japanese and compact JSON have none, so "
    "you would hold the whole stream. Let the pattern find the cuts."
)
def waits_for_a_space(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    def spaced() -> Iterator[str]:
        block = []
        for chunk in chunks:
            block.append(chunk)
            if " " in chunk:
                yield "".join(block)
                block.clear()
        yield "".join(block)

    return encode_stream(spaced(), ranks, pattern)


@mistake(
    "Each chunk costs more than the last. Often this comes from splitting all the text so far "
    "every time. Keep only what you have not encoded."
)
def splits_everything_again(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    text, done = "", 0
    for chunk in chunks:
        text += chunk
        fresh = regex.findall(pattern, text)[done:-2]
        yield from _ids(fresh, ranks)
        done += len(fresh)
    yield from _ids(regex.findall(pattern, text)[done:], ranks)


@mistake(
    "It looks as if you cut the text at its last space. A run of white space can be one pre-token, "
    "so a space is not always an edge. Let the pattern find the cuts."
)
def cut_at_the_last_space(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    held = ""
    for chunk in chunks:
        held += chunk
        if (at := held.rfind(" ")) > 0:
            yield from encode(held[:at], ranks, pattern)
            held = held[at:]
    yield from encode(held, ranks, pattern)


_pending: list[str] = []


@mistake(
    "It looks as if all streams share what is held back, so one's text ends up in another. "
    "Keep it in a local variable."
)
def state_shared_by_streams(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[int]:
    _pending.clear()
    for chunk in chunks:
        pieces = regex.findall(pattern, "".join(_pending) + chunk)
        _pending[:] = pieces[-2:]
        yield from _ids(pieces[:-2], ranks)
    yield from _ids(_pending, ranks)


@mistake("You yield a list for each pre-token. Use `yield from` to hand out its ids one by one.")
def yields_lists(chunks: Iterable[str], ranks: Ranks, pattern: str) -> Iterator[list[int]]:
    held = ""
    for chunk in chunks:
        pieces = regex.findall(pattern, held + chunk)
        yield from (encode_piece(piece.encode(), ranks) for piece in pieces[:-2])
        held = "".join(pieces[-2:])
    yield from (encode_piece(piece.encode(), ranks) for piece in regex.findall(pattern, held))
