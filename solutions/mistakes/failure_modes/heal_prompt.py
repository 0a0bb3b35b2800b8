from collections.abc import Callable, Sequence

from course.types import Tokens
from solutions.mistakes import also_right, mistake

Healed = tuple[list[int], list[int]]


def _heal(ids: Sequence[int], tokens: Tokens, fits: Callable[[bytes, bytes], bool]) -> Healed:
    if len(ids) == 0:
        return [], sorted(tokens)
    *kept, last = ids
    return kept, [index for index in sorted(tokens) if fits(tokens[index], tokens[last])]


@also_right
def by_slicing(ids: Sequence[int], tokens: Tokens) -> Healed:
    return _heal(ids, tokens, lambda token, last: token[: len(last)] == last)


@mistake("The token that was taken off is not allowed back. It may have been the right one.")
def own_token_barred(ids: Sequence[int], tokens: Tokens) -> Healed:
    return _heal(ids, tokens, lambda token, last: token.startswith(last) and token != last)


@mistake("Tokens that hold those bytes anywhere are allowed. They have to begin with them.")
def anywhere_in_the_token(ids: Sequence[int], tokens: Tokens) -> Healed:
    return _heal(ids, tokens, lambda token, last: last in token)


@mistake("The test is the wrong way round. An allowed token begins with the one taken off.")
def prefixes_allowed(ids: Sequence[int], tokens: Tokens) -> Healed:
    return _heal(ids, tokens, lambda token, last: last.startswith(token))


@mistake(
    "It looks as if you decode the tokens, so different parts of characters all look like "
    "U+FFFD. Compare the bytes."
)
def compares_text(ids: Sequence[int], tokens: Tokens) -> Healed:
    as_text = {index: token.decode(errors="replace").encode() for index, token in tokens.items()}
    return by_slicing(ids, as_text)


@mistake("The last id is still in the prompt, so its text would come twice. Take it off.")
def last_id_kept(ids: Sequence[int], tokens: Tokens) -> Healed:
    return list(ids), by_slicing(ids, tokens)[1]


@mistake("The allowed ids come in the table's order, which can be any. Sort them.")
def not_sorted(ids: Sequence[int], tokens: Tokens) -> Healed:
    kept, allowed = by_slicing(ids, tokens)
    return kept, [index for index in tokens if index in allowed]


@mistake("An empty prompt has no last token. Take nothing off, and allow every id.")
def empty_prompt_crashes(ids: Sequence[int], tokens: Tokens) -> Healed:
    return list(ids[:-1]), by_slicing([ids[-1]], tokens)[1]


@mistake("Tokens shorter than the one taken off are allowed, and would lose some of its text.")
def either_way_round(ids: Sequence[int], tokens: Tokens) -> Healed:
    return _heal(ids, tokens, lambda token, last: token.startswith(last) or last.startswith(token))


@mistake("It looks as if you number the tokens yourself. Their ids are the keys of `tokens`.")
def positions_for_ids(ids: Sequence[int], tokens: Tokens) -> Healed:
    kept, allowed = by_slicing(ids, tokens)
    return kept, [place for place, index in enumerate(tokens) if index in allowed]
