from collections.abc import Mapping, Sequence

from course.types import Pair, Ranks
from solutions.mistakes import also_right, mistake

Specials = Mapping[str, int]
Merges = Sequence[Pair]


def _added(ranks: Ranks, merges: Merges, count: int, free: int) -> dict[bytes, int]:
    table = dict(ranks)
    for token in map(b"".join, merges):
        if len(table) < len(ranks) + count and token not in table:
            table[token] = free
            free += 1
    return table


def _free(ranks: Ranks, specials: Specials) -> int:
    return 1 + max(max(ranks.values()), max(specials.values(), default=0))


@also_right
def one_at_a_time(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return _added(ranks, merges, count, _free(ranks, specials))


@mistake(
    "The special tokens' ids are ignored, so a new token can take one. Start past the largest "
    "id of either table."
)
def specials_ignored(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return _added(ranks, merges, count, _free(ranks, {}))


@mistake("The first new id comes from counting tokens, but ids can have gaps. Use the largest id.")
def numbered_by_count(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return _added(ranks, merges, count, len(ranks) + len(specials))


@mistake(
    "A token that was there already gets a new id, so its trained row is lost. "
    "Pass over it, and leave its id as it is."
)
def old_token_renumbered(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    new = enumerate(merges[:count], _free(ranks, specials))
    return {**ranks, **{left + right: rank for rank, (left, right) in new}}


@mistake("`count` is the number of tokens to add, not of merges to read. Some merges add nothing.")
def counts_merges(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return one_at_a_time(ranks, specials, merges[:count], count)


@mistake("Two merges can make the same token. Look in the growing table, not only in the old one.")
def new_token_twice(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    new = [pair for pair in merges if b"".join(pair) not in ranks]
    return old_token_renumbered(ranks, specials, new, count)


@mistake("With a `count` of 0 a token is still added. Test the count before adding, not after.")
def stops_too_late(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return one_at_a_time(ranks, specials, merges, max(count, 1))


@mistake("The token with id 0 is taken for missing, since 0 is false. Test with `in`.")
def id_zero_is_missing(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    truthy = {token: rank for token, rank in ranks.items() if rank}
    return {**ranks, **_added(truthy, merges, count, _free(ranks, specials))}


@mistake("The special tokens need not come last. Start past the largest id of either table.")
def after_the_specials(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return _added(ranks, merges, count, 1 + max(specials.values() or ranks.values()))


@mistake("Copy it even when there is nothing to add, or a change to one will change the other.")
def same_table(ranks: Ranks, specials: Specials, merges: Merges, count: int) -> Ranks:
    return one_at_a_time(ranks, specials, merges, count) if count else ranks
