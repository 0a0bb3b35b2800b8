from tiktoken import Encoding

from solutions.mistakes import also_right, mistake


def _fits(text: str, budget: int, encoding: Encoding) -> bool:
    return len(encoding.encode_ordinary(text)) <= budget


@also_right
def longest_that_fits(text: str, budget: int, encoding: Encoding) -> str:
    while not _fits(text, budget, encoding):
        text = text[:-1]
    return text


@also_right
def whole_tokens_only(text: str, budget: int, encoding: Encoding) -> str:
    ids = encoding.encode_ordinary(text)
    for kept in range(budget, 0, -1):
        cut = encoding.decode(ids[:kept])
        whole = cut.encode() == encoding.decode_bytes(ids[:kept])
        if whole and _fits(cut, budget, encoding):
            return cut
    return ""


@mistake(
    "It looks as if you decode the first ids as they are. When they end inside a character, "
    "`decode` puts U+FFFD in its place. Leave that character out."
)
def broken_character(text: str, budget: int, encoding: Encoding) -> str:
    return encoding.decode(encoding.encode_ordinary(text)[:budget])


@mistake("The first ids may end inside a character, and then their bytes cannot be decoded.")
def broken_character_raises(text: str, budget: int, encoding: Encoding) -> str:
    return encoding.decode_bytes(encoding.encode_ordinary(text)[:budget]).decode()


@mistake(
    "No character is broken, but the cut text splits into other tokens than it did as part of "
    "the whole, and into more of them. Count the result's own tokens, and cut further if need be."
)
def not_counted_again(text: str, budget: int, encoding: Encoding) -> str:
    return encoding.decode(encoding.encode_ordinary(text)[:budget], errors="ignore")


@mistake(
    "It looks as if you remove U+FFFD from the result, but the text may really hold that "
    'character. Decode with `errors="ignore"`, so that none is added.'
)
def real_replacement_removed(text: str, budget: int, encoding: Encoding) -> str:
    return longest_that_fits(text, budget, encoding).rstrip("\ufffd")


@mistake("It looks as if you keep `budget` characters. The budget is in tokens.")
def characters_not_tokens(text: str, budget: int, encoding: Encoding) -> str:
    return text[:budget]


@mistake("You stop one token early. The result may take exactly `budget` tokens.")
def one_token_short(text: str, budget: int, encoding: Encoding) -> str:
    return whole_tokens_only(text, budget - 1, encoding)


@mistake(
    "It looks as if you stop at the first beginning that is over budget. A longer one may fit "
    "again, since half a word can take more tokens than the whole word."
)
def stops_at_first_overflow(text: str, budget: int, encoding: Encoding) -> str:
    end = 0
    while end < len(text) and _fits(text[: end + 1], budget, encoding):
        end += 1
    return text[:end]


@mistake(
    "It looks as if you search the lengths by halving. That needs the count to rise with the "
    "length, but half a word can take more tokens than the whole word. Start from the ids."
)
def binary_search(text: str, budget: int, encoding: Encoding) -> str:
    low, high = 0, len(text)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if _fits(text[:middle], budget, encoding) else (low, middle - 1)
    return text[:low]


@mistake("It looks as if you strip the result. White space that fits is kept.")
def stripped_result(text: str, budget: int, encoding: Encoding) -> str:
    return whole_tokens_only(text, budget, encoding).strip()


@mistake("`encode` refuses text that spells a special token. Use `encode_ordinary`.")
def special_refused(text: str, budget: int, encoding: Encoding) -> str:
    encoding.encode(text)
    return whole_tokens_only(text, budget, encoding)


@mistake(
    "Your cut falls between tokens and between characters, but what is left splits differently "
    "once the rest has gone. Count the result's own tokens even then."
)
def whole_tokens_not_counted_again(text: str, budget: int, encoding: Encoding) -> str:
    ids = encoding.encode_ordinary(text)[:budget]
    while not text.startswith(encoding.decode(ids)):
        ids.pop()
    return encoding.decode(ids)


@mistake("The result may spell a special token too. Count its tokens with `encode_ordinary`.")
def special_refused_in_the_result(text: str, budget: int, encoding: Encoding) -> str:
    cut = whole_tokens_only(text, budget, encoding)
    encoding.encode(cut)
    return cut
