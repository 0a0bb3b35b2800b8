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
