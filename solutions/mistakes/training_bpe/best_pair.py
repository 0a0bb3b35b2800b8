from collections.abc import Mapping

from course.types import Pair
from solutions.mistakes import also_right, mistake


@also_right
def by_sorting(counts: Mapping[Pair, int]) -> Pair:
    most = max(counts.values())
    return sorted(pair for pair, count in counts.items() if count == most)[-1]


@mistake(
    "On a tie you take the first pair in the dict, so the result depends on the order of the text. "
    "Compare the pairs too."
)
def first_seen_wins(counts: Mapping[Pair, int]) -> Pair:
    return max(counts, key=counts.__getitem__)


@mistake("On a tie you take the last pair in the dict. Compare the pairs themselves.")
def last_seen_wins(counts: Mapping[Pair, int]) -> Pair:
    return sorted(counts, key=counts.__getitem__)[-1]


@mistake("On a tie you take the smallest pair. This course's rule takes the greatest.")
def smallest_pair_wins(counts: Mapping[Pair, int]) -> Pair:
    return min(counts, key=lambda pair: (-counts[pair], pair))


@mistake(
    "It looks as if you join each pair before comparing. Compare the tuples: "
    "the left tokens decide, and the right ones only if those are equal."
)
def joined_before_comparing(counts: Mapping[Pair, int]) -> Pair:
    return max(counts, key=lambda pair: (counts[pair], b"".join(pair)))


@mistake("You take the greatest pair whatever its count. The count comes first.")
def counts_ignored(counts: Mapping[Pair, int]) -> Pair:
    return max(counts)


@mistake("On a tie you compare only the left tokens. When those are equal, the right ones decide.")
def left_token_only(counts: Mapping[Pair, int]) -> Pair:
    return max(counts, key=lambda pair: (counts[pair], pair[0]))


@mistake("It looks as if you turn the tokens into text to compare them. Compare the bytes.")
def compared_as_text(counts: Mapping[Pair, int]) -> Pair:
    return max(counts, key=lambda pair: (counts[pair], [t.decode(errors="replace") for t in pair]))


@mistake("That is the right pair together with its count. Return the pair alone.")
def count_returned_too(counts: Mapping[Pair, int]) -> tuple[Pair, int]:
    return max(counts.items(), key=lambda item: (item[1], item[0]))
