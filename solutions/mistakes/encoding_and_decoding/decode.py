import codecs
from collections.abc import Iterable

from course.types import Tokens
from solutions.encoding_and_decoding import decode
from solutions.mistakes import also_right, mistake


def _parts(ids: Iterable[int], tokens: Tokens) -> list[bytes]:
    parts = []
    for index in ids:
        if index not in tokens:
            raise ValueError(index)
        parts.append(tokens[index])
    return parts


@also_right
def incrementally(ids: Iterable[int], tokens: Tokens) -> str:
    return "".join(codecs.iterdecode(_parts(ids, tokens), "utf-8", "replace"))


@mistake(
    "You turn each token into text on its own, which breaks a character that spans two. "
    "Join the bytes first, and decode once."
)
def token_by_token(ids: Iterable[int], tokens: Tokens) -> str:
    return "".join(part.decode(errors="replace") for part in _parts(ids, tokens))


@mistake('A model can stop in the middle of a character. Decode with `errors="replace"`.')
def bad_bytes_raise(ids: Iterable[int], tokens: Tokens) -> str:
    return b"".join(_parts(ids, tokens)).decode()


@mistake('Bad bytes vanish without a trace. Use `errors="replace"`, not `"ignore"`.')
def bad_bytes_dropped(ids: Iterable[int], tokens: Tokens) -> str:
    return b"".join(_parts(ids, tokens)).decode(errors="ignore")


@mistake("An unfinished character at the very end is lost. It should come out as U+FFFD.")
def never_flushed(ids: Iterable[int], tokens: Tokens) -> str:
    return codecs.getincrementaldecoder("utf-8")("replace").decode(b"".join(_parts(ids, tokens)))


@mistake("An unknown id raises the dict's own `KeyError`. Raise `ValueError` instead.")
def key_error(ids: Iterable[int], tokens: Tokens) -> str:
    return b"".join(tokens[index] for index in ids).decode(errors="replace")


@mistake(
    "An unknown id is skipped in silence. It means that model and tokenizer do not match, "
    "so raise `ValueError`."
)
def unknown_id_skipped(ids: Iterable[int], tokens: Tokens) -> str:
    return b"".join(tokens.get(index, b"") for index in ids).decode(errors="replace")


@mistake("You judge an id by the table's size, but ids can have gaps. Ask `in tokens`.")
def ids_assumed_dense(ids: Iterable[int], tokens: Tokens) -> str:
    given = list(ids)
    if not all(0 <= index < len(tokens) for index in given):
        raise ValueError(given)
    return key_error(given, tokens)


@mistake("You go through `ids` twice, and a generator is empty the second time. Use one loop.")
def ids_read_twice(ids: Iterable[int], tokens: Tokens) -> str:
    _parts(ids, tokens)
    return decode(ids, tokens)


@mistake("White space at the ends is lost. Return the text as it is.")
def text_stripped(ids: Iterable[int], tokens: Tokens) -> str:
    return decode(ids, tokens).strip()
