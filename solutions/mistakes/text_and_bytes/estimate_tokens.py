import math

from tiktoken import Encoding

from course.vocabularies import load_encoding
from solutions.mistakes import also_right, mistake


def _with_error(estimate: int, text: str, encoding: Encoding) -> tuple[int, float]:
    return estimate, estimate / len(encoding.encode_ordinary(text)) - 1 if text else 0


@also_right
def as_a_ratio(text: str, encoding: Encoding) -> tuple[int, float]:
    return _with_error(len(text[::4]), text, encoding)


@mistake("The estimate is rounded down. Round up: one code point still needs a token.")
def rounded_down(text: str, encoding: Encoding) -> tuple[int, float]:
    return _with_error(len(text) // 4, text, encoding)


@mistake("`round` goes to the nearest whole number. Use `math.ceil`, which always goes up.")
def rounded_to_nearest(text: str, encoding: Encoding) -> tuple[int, float]:
    return _with_error(round(len(text) / 4), text, encoding)


@mistake("Adding 1 rounds up too far when the length is a multiple of four. Use `math.ceil`.")
def one_always_added(text: str, encoding: Encoding) -> tuple[int, float]:
    return _with_error(len(text) // 4 + 1 if text else 0, text, encoding)


@mistake("It looks as if you divide the bytes by four. The rule is about code points.")
def bytes_not_code_points(text: str, encoding: Encoding) -> tuple[int, float]:
    return _with_error(math.ceil(len(text.encode()) / 4), text, encoding)


@mistake("The error has lost its sign. An estimate that is too low has a negative error.")
def sign_lost(text: str, encoding: Encoding) -> tuple[int, float]:
    estimate, error = as_a_ratio(text, encoding)
    return estimate, abs(error)


@mistake("The error has the wrong sign. Take the true count from the estimate.")
def sign_reversed(text: str, encoding: Encoding) -> tuple[int, float]:
    estimate, error = as_a_ratio(text, encoding)
    return estimate, -error


@mistake("It looks as if you divide by the estimate. The error is a share of the true count.")
def share_of_the_estimate(text: str, encoding: Encoding) -> tuple[int, float]:
    estimate = math.ceil(len(text) / 4)
    return estimate, 1 - len(encoding.encode_ordinary(text)) / estimate if text else 0.0


@mistake("The error is a percentage. Give it as a share: -0.25, not -25.")
def percentage(text: str, encoding: Encoding) -> tuple[int, float]:
    estimate, error = as_a_ratio(text, encoding)
    return estimate, 100 * error


@mistake("Empty text has no tokens, so you divide by zero. It should give `(0, 0.0)`.")
def empty_not_handled(text: str, encoding: Encoding) -> tuple[int, float]:
    estimate = math.ceil(len(text) / 4)
    return estimate, estimate / len(encoding.encode_ordinary(text)) - 1


@mistake("`encode` refuses text that spells a special token. Use `encode_ordinary`.")
def special_refused(text: str, encoding: Encoding) -> tuple[int, float]:
    estimate = math.ceil(len(text) / 4)
    return estimate, estimate / len(encoding.encode(text)) - 1 if text else 0.0


@mistake("It looks as if you always count with GPT-2's vocabulary. Use the `encoding` argument.")
def encoding_ignored(text: str, encoding: Encoding) -> tuple[int, float]:
    return as_a_ratio(text, load_encoding("r50k_base"))


@mistake("The error is that of the estimate before rounding. Round up first, then compare.")
def error_before_rounding(text: str, encoding: Encoding) -> tuple[int, float]:
    error = len(text) / 4 / len(encoding.encode_ordinary(text)) - 1 if text else 0.0
    return math.ceil(len(text) / 4), error


@mistake(
    "A text of white space gives `(0, 0.0)`, as if it were empty. It has code points and tokens "
    "too, so its estimate is at least 1."
)
def blank_taken_for_empty(text: str, encoding: Encoding) -> tuple[int, float]:
    return as_a_ratio(text, encoding) if text.strip() else (0, 0.0)
