import math

from solutions.mistakes import also_right, mistake


@also_right
def by_bytes_a_token(loss: float, token_count: int, text: str) -> float:
    return loss * math.log2(math.e) / (len(text.encode()) / token_count)


@mistake("This is nats per byte. Divide by `math.log(2)` to get bits.")
def nats_not_bits(loss: float, token_count: int, text: str) -> float:
    return loss * token_count / len(text.encode())


@mistake("You multiply by ln 2. A nat is about 1.44 bits, so the figure should go up: divide.")
def multiplied_by_ln2(loss: float, token_count: int, text: str) -> float:
    return loss * token_count * math.log(2) / len(text.encode())


@mistake(
    "This is bits per token, which still depends on the tokenizer. Spread the total over the bytes."
)
def bits_per_token(loss: float, token_count: int, text: str) -> float:
    return loss / math.log(2)


@mistake("`loss` is the mean of one token. Multiply by `token_count` for the whole text.")
def mean_taken_for_total(loss: float, token_count: int, text: str) -> float:
    return loss / math.log(2) / len(text.encode())


@mistake(
    "It looks as if you divide by the characters. A character may be several bytes: encode "
    "the text first."
)
def characters_not_bytes(loss: float, token_count: int, text: str) -> float:
    return loss * token_count / math.log(2) / len(text)


@mistake("The ratio is upside down. Multiply by the tokens, and divide by the bytes.")
def ratio_upside_down(loss: float, token_count: int, text: str) -> float:
    return loss / math.log(2) * len(text.encode()) / token_count


@mistake("This is close, but something is rounded. Use `math.log(2)`, and do not round the result.")
def ln2_rounded(loss: float, token_count: int, text: str) -> float:
    return loss * token_count / 0.693 / len(text.encode())


@mistake("This is close, but rounded. The example rounds only to show it: return every digit.")
def result_rounded(loss: float, token_count: int, text: str) -> float:
    return round(by_bytes_a_token(loss, token_count, text), 3)
