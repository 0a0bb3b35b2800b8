from collections.abc import Sequence

from solutions.mistakes import also_right, mistake

Audit = tuple[list[int], list[int], float]


@also_right
def by_tally(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    tally = [0] * vocab_size
    for i in ids:
        tally[i] += 1
    unused = [i for i, count in enumerate(tally) if count == 0]
    rare = [i for i, count in enumerate(tally) if 0 < count < enough]
    return unused, rare, sum(tally[i] < enough for i in ids) / max(1, len(ids))


@mistake(
    "No id is ever unused. A `Counter` holds only what it has seen, so go through "
    "`range(vocab_size)` to find the others."
)
def unused_never_found(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    _, rare, share = by_tally(ids, vocab_size, enough)
    return [], rare, share


@mistake("The unused ids are listed as rare too. A rare id occurs at least once.")
def unused_among_the_rare(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    unused, rare, share = by_tally(ids, vocab_size, enough)
    return unused, sorted(unused + rare), share


@mistake("An id that occurs exactly `enough` times is not rare. Look at `<` against `<=`.")
def enough_is_rare(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    return by_tally(ids, vocab_size, enough + 1)


@mistake(
    "It looks as if you stop at the highest id that occurs. The vocabulary goes on to "
    "`vocab_size` - 1."
)
def stops_at_the_highest_seen(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    return by_tally(ids, max(ids, default=-1) + 1, enough)


@mistake(
    "This is the rare ids' share of the vocabulary. Add up how often they occur, and divide "
    "by the length of `ids`."
)
def share_of_the_vocabulary(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    unused, rare, _ = by_tally(ids, vocab_size, enough)
    return unused, rare, len(rare) / vocab_size


@mistake("In the share, each rare id counts only once. It should count as often as it occurs.")
def rare_counted_once(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    unused, rare, _ = by_tally(ids, vocab_size, enough)
    return unused, rare, len(rare) / max(1, len(ids))


@mistake("The rare ids are in the order in which they first occur. Sort them.")
def order_of_appearance(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    unused, rare, share = by_tally(ids, vocab_size, enough)
    wanted = set(rare)
    return unused, [i for i in dict.fromkeys(ids) if i in wanted], share


@mistake("With no ids you divide by zero. The share should then be 0.0.")
def empty_not_handled(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    unused, rare, share = by_tally(ids, vocab_size, enough)
    return unused, rare, share * len(ids) / len(ids)


@mistake("With no ids at all, every id of the vocabulary is unused.")
def nothing_unused_when_empty(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    return by_tally(ids, vocab_size, enough) if ids else ([], [], 0.0)


@mistake("The unused ids are out of order, as a set may leave them. Sort them.")
def unused_in_set_order(ids: Sequence[int], vocab_size: int, enough: int) -> Audit:
    _, rare, share = by_tally(ids, vocab_size, enough)
    return list(set(range(vocab_size)) - set(ids)), rare, share
