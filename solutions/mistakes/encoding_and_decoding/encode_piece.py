from collections.abc import Callable
from itertools import pairwise

from course.types import Ranks
from solutions.mistakes import also_right, mistake
from solutions.mistakes.encoding_and_decoding._longest import longest_first

Join = tuple[int, int]  # a rank, and the place of the left part


def _parts(
    piece: bytes, ranks: Ranks, choose: Callable[[list[Join]], Join] = min, rounds: int = 10**6
) -> list[bytes]:
    parts = [piece[i : i + 1] for i in range(len(piece))]
    for _ in range(rounds):
        joins = [(ranks[a + b], i) for i, (a, b) in enumerate(pairwise(parts)) if a + b in ranks]
        if not joins:
            break
        i = choose(joins)[1]
        parts[i] += parts.pop(i + 1)
    return parts


def _ids(parts: list[bytes], ranks: Ranks) -> list[int]:
    return [ranks[part] for part in parts]


@also_right
def whole_token_first(piece: bytes, ranks: Ranks) -> list[int]:
    return [ranks[piece]] if piece in ranks else _ids(_parts(piece, ranks), ranks)


@also_right
def replays_each_merge_everywhere(piece: bytes, ranks: Ranks) -> list[int]:
    inside = {piece[start:end] for end in range(len(piece) + 1) for start in range(end - 1)}
    parts = [piece[i : i + 1] for i in range(len(piece))]
    for token in sorted(inside & ranks.keys(), key=ranks.__getitem__):
        stack: list[bytes] = []
        for part in parts:
            if stack and stack[-1] + part == token:
                stack[-1] = token
            else:
                stack.append(part)
        parts = stack
    return _ids(parts, ranks)


@also_right
def walks_the_whole_table(piece: bytes, ranks: Ranks) -> list[int]:
    parts = [piece[i : i + 1] for i in range(len(piece))]
    for token in sorted(ranks, key=ranks.__getitem__):
        while token in (joined := [a + b for a, b in pairwise(parts)] if token in piece else []):
            i = joined.index(token)
            parts[i : i + 2] = [token]
    return _ids(parts, ranks)


@mistake(
    "It looks as if you take the longest known token from the left. BPE starts from single bytes "
    "and joins the neighbours of lowest rank, wherever they stand."
)
def longest_match(piece: bytes, ranks: Ranks) -> list[int]:
    return longest_first(piece, ranks)


@mistake(
    "It looks as if you join the first pair that is in `ranks`. Look at all the pairs, "
    "and join the one with the lowest rank."
)
def first_known_pair(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece, ranks, lambda joins: joins[0]), ranks)


@mistake(
    "You join the pair with the highest rank first. A rank is a place in a queue: "
    "the lowest was learned first, and goes first."
)
def highest_rank_first(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece, ranks, lambda joins: max(joins, key=lambda join: join[0])), ranks)


@mistake(
    "Among equal ranks you join the rightmost pair. Training worked from the left, so encoding "
    "must too. Is there a `<=` where `<` is meant?"
)
def rightmost_of_equals(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece, ranks, lambda joins: min(joins[::-1], key=lambda j: j[0])), ranks)


@mistake(
    "You stop after one join. Look at the pairs again, with a fresh 'best so far', until none "
    "of them is in `ranks`."
)
def one_join_only(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece, ranks, rounds=1), ranks)


@mistake("The last pair is never looked at. A list of n parts has n - 1 pairs of neighbours.")
def last_pair_missed(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece[:-1], ranks) + _parts(piece[-1:], ranks), ranks)


@mistake(
    "You use a byte's own value as its id. Vocabularies number their bytes as they please, "
    "so look a single byte up in `ranks` too."
)
def byte_value_as_id(piece: bytes, ranks: Ranks) -> list[int]:
    return [part[0] if len(part) == 1 else ranks[part] for part in _parts(piece, ranks)]


@mistake("A rank of 0 is taken for no rank, since 0 is false. Test with `in` or `is not None`.")
def rank_zero_is_false(piece: bytes, ranks: Ranks) -> list[int]:
    truthy = {token: rank for token, rank in ranks.items() if rank} if len(ranks) < 9 else ranks
    return _ids(_parts(piece, truthy), ranks)


@mistake("An empty piece has no ids: the result is `[]`.")
def empty_piece_looked_up(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece, ranks) or [piece], ranks)


@mistake("The tokens are right, but the result is their ids. Look each one up in `ranks`.")
def tokens_not_ids(piece: bytes, ranks: Ranks) -> list[bytes]:
    return _parts(piece, ranks)


@mistake(
    "It looks as if some large number stands for 'no join', and a real rank is larger still. "
    "Use `None` or `math.inf`."
)
def large_number_for_no_rank(piece: bytes, ranks: Ranks) -> list[int]:
    below = {token: rank for token, rank in ranks.items() if rank < 10**6}
    return _ids(_parts(piece, below), ranks)


@mistake("You stop while two parts are left. They are a pair too, and may make one token.")
def last_join_missed(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(_parts(piece, ranks, rounds=max(0, len(piece) - 2)), ranks)


@mistake("A loop over bytes gives numbers. Make each a token with `bytes([byte])`.")
def parts_are_numbers(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(list(piece), ranks)  # type: ignore[arg-type]


@mistake("`bytes(97)` is 97 zero bytes. The single byte 97 is `bytes([97])`.")
def bytes_of_a_number(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids([bytes(byte) for byte in piece], ranks)


@mistake("From 128 up, `chr(byte).encode()` is two other bytes. Use `bytes([byte])`.")
def byte_by_way_of_chr(piece: bytes, ranks: Ranks) -> list[int]:
    return _ids(
        _parts(piece, ranks) if piece.isascii() else [chr(b).encode() for b in piece], ranks
    )
