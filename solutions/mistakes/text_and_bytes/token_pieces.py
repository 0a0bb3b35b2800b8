from tiktoken import Encoding

from course.vocabularies import load_encoding
from solutions.mistakes import also_right, mistake


@also_right
def all_at_once(text: str, encoding: Encoding) -> list[bytes]:
    return encoding.decode_tokens_bytes(encoding.encode(text, disallowed_special=()))


@mistake(
    "It looks as if each token passes through `str`. A token may hold part of a character, and "
    "`decode` replaces that with U+FFFD. Ask for the bytes directly."
)
def through_text(text: str, encoding: Encoding) -> list[bytes]:
    return [encoding.decode([i]).encode() for i in encoding.encode_ordinary(text)]


@mistake("The pieces should be `bytes`. Not every token can be written as a `str`.")
def text_not_bytes(text: str, encoding: Encoding) -> list[str]:
    return [encoding.decode([i]) for i in encoding.encode_ordinary(text)]


@mistake("These are the ids. Look up the bytes that each one stands for.")
def ids_not_pieces(text: str, encoding: Encoding) -> list[int]:
    return encoding.encode_ordinary(text)


@mistake("`encode` refuses text that spells a special token. Use `encode_ordinary`.")
def special_refused(text: str, encoding: Encoding) -> list[bytes]:
    return encoding.decode_tokens_bytes(encoding.encode(text))


@mistake(
    "Text that spells a special token has become that token. Here it is ordinary text: "
    "use `encode_ordinary`."
)
def special_allowed(text: str, encoding: Encoding) -> list[bytes]:
    return encoding.decode_tokens_bytes(encoding.encode(text, allowed_special="all"))


@mistake("It looks as if you always use GPT-2's vocabulary. Use the `encoding` argument.")
def encoding_ignored(text: str, encoding: Encoding) -> list[bytes]:
    return all_at_once(text, load_encoding("r50k_base"))


@mistake("It looks as if you strip the text. White space at its ends makes tokens too.")
def stripped_text(text: str, encoding: Encoding) -> list[bytes]:
    return all_at_once(text.strip(), encoding)
