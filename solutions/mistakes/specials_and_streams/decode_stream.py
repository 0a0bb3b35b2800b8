import codecs
from collections.abc import Iterable, Iterator

from course.types import Tokens
from solutions.mistakes import also_right, mistake
from solutions.specials_and_streams import decode_stream


def _looked_up(ids: Iterable[int], tokens: Tokens) -> Iterator[bytes]:
    for index in ids:
        if index not in tokens:
            raise ValueError(index)
        yield tokens[index]


@also_right
def by_catching_errors(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    held = b""
    for token in _looked_up(ids, tokens):
        held += token
        while held:
            try:
                text, held = held.decode(), b""
            except UnicodeDecodeError as error:
                yield held[: error.start].decode()
                if error.end == len(held):  # more bytes may mend it
                    held = held[error.start :]
                    break
                text, held = "\ufffd", held[error.end :]
            yield from text
    if held:
        yield "\ufffd"


@mistake(
    "It looks as if you decode each token alone. A character can be spread over several tokens: "
    "keep its first bytes until the rest arrive."
)
def each_token_alone(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    for token in _looked_up(ids, tokens):
        yield token.decode(errors="replace")


@mistake(
    "Bytes still held when the ids run out are lost. A reply can be cut off inside a character: "
    "after the loop, flush them as U+FFFD."
)
def never_flushed(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    yield from map(decoder.decode, _looked_up(ids, tokens))


@mistake('Bad UTF-8 raises an error. A model can write any bytes: use `errors="replace"`.')
def bad_bytes_raise(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    return codecs.iterdecode(_looked_up(ids, tokens), "utf-8")


@mistake('Bad UTF-8 vanishes. It should leave a U+FFFD: use `errors="replace"`, not `"ignore"`.')
def bad_bytes_dropped(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    return codecs.iterdecode(_looked_up(ids, tokens), "utf-8", "ignore")


@mistake("You read all the ids before you yield anything, so the reader waits for the whole reply.")
def reads_everything_first(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    yield from decode_stream(list(ids), tokens)


@mistake(
    "It looks as if you hold everything until it decodes without error. One bad byte then stops "
    "the stream for good. Hold only the bytes of an unfinished last character."
)
def waits_for_valid_bytes(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    held = b""
    for token in _looked_up(ids, tokens):
        held += token
        try:
            text, held = held.decode(), b""
        except UnicodeDecodeError:
            continue
        yield text
    yield held.decode(errors="replace")


@mistake(
    "When a token ends inside a character, you also hold back the complete characters before it. "
    "Yield those now, and keep only the unfinished bytes."
)
def holds_whole_tokens(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    held = b""
    for token in _looked_up(ids, tokens):
        held += token
        if not (text := held.decode(errors="replace")).endswith("\ufffd"):
            held = b""
            yield text
    yield held.decode(errors="replace")


@mistake(
    "It looks as if you take any U+FFFD for an unfinished character. Text can hold a real one, "
    "which is complete. Decide from the bytes."
)
def real_replacement_held(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    held = ""
    for text in decode_stream(ids, tokens):
        held += text
        ready = held.rstrip("\ufffd")
        held = held[len(ready) :]
        yield ready
    yield held


@mistake("An unknown id raises KeyError. Like `decode`, this function promises ValueError.")
def unknown_id_key_error(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    return codecs.iterdecode((tokens[index] for index in ids), "utf-8", "replace")


@mistake("An unknown id is skipped in silence. Like `decode`, raise ValueError.")
def unknown_id_skipped(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    return decode_stream((index for index in ids if index in tokens), tokens)


@mistake(
    "Each id costs more than the last. Often this comes from decoding or copying the whole stream "
    "again every time. Forget bytes once they have been yielded."
)
def work_grows_with_the_stream(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    data, done = b"", 0
    for token in _looked_up(ids, tokens):
        data += token
        text = codecs.utf_8_decode(data, "replace")[0]
        yield text[done:]
        done = len(text)
    yield data.decode(errors="replace")[done:]


@mistake("Each id's text comes out one id late. Yield it before you ask for the next id.")
def one_id_late(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    previous = ""
    for text in decode_stream(ids, tokens):
        yield previous
        previous = text
    yield previous


_DECODER = codecs.getincrementaldecoder("utf-8")("replace")


@mistake(
    "It looks as if all streams share one decoder or buffer, so one reply's bytes end up in "
    "another. Make it inside the function."
)
def state_shared_by_streams(ids: Iterable[int], tokens: Tokens) -> Iterator[str]:
    _DECODER.reset()
    yield from map(_DECODER.decode, _looked_up(ids, tokens))
    yield _DECODER.decode(b"", final=True)
