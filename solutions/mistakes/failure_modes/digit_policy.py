from collections.abc import Sequence

from solutions.mistakes import also_right, mistake

Splits = Sequence[Sequence[str]]


@also_right
def by_cutting_again(splits: Splits) -> str:
    size = max((len(group) for split in splits for group in split), default=0)
    if size <= 1:
        return "single" if size else "irregular"

    def cut(number: str) -> list[str]:
        return [number[at : at + size] for at in range(0, len(number), size)]

    if all(cut("".join(split)) == list(split) for split in splits):
        return "left"
    backwards = [[group[::-1] for group in reversed(split)] for split in splits]
    return "right" if all(cut("".join(split)) == split for split in backwards) else "irregular"


@mistake("Left and right are swapped. Counting from the left leaves the short group at the end.")
def sides_swapped(splits: Splits) -> str:
    return by_cutting_again([split[::-1] for split in splits])


@mistake("It looks as if you judge by the first number alone. The rule has to fit them all.")
def first_number_only(splits: Splits) -> str:
    return by_cutting_again(splits[:1])


@mistake("It looks as if each number gets an n of its own. There is one n, the longest of all.")
def size_for_each_number(splits: Splits) -> str:
    if not splits or by_cutting_again(splits) == "single":
        return by_cutting_again(splits)
    for name, part in (("left", slice(-1)), ("right", slice(1, None))):
        if all(len(group) == max(map(len, split)) for split in splits for group in split[part]):
            return name
    return "irregular"


@mistake('Where both directions fit, the answer is "left": test in the order given.')
def right_tested_first(splits: Splits) -> str:
    return "right" if sides_swapped(splits) == "left" else by_cutting_again(splits)


@mistake("`max` of nothing raises. With no splits there is no rule to see, so test for that first.")
def no_splits_crashes(splits: Splits) -> str:
    max(map(len, splits))
    return by_cutting_again(splits)


def _with_size(splits: Splits, size: int) -> str:
    if size <= 1:
        return "single" if size else "irregular"
    for name, part in (("left", slice(-1)), ("right", slice(1, None))):
        if all(len(group) == size for split in splits for group in split[part]):
            return name
    return "irregular"


@mistake("It looks as if n comes from the first number. Take the longest group of all the splits.")
def size_from_the_first_number(splits: Splits) -> str:
    return _with_size(splits, max(map(len, splits[0])) if splits else 0)


@mistake("It looks as if n comes from each number's first group, which may be the short one.")
def size_from_the_first_groups(splits: Splits) -> str:
    return _with_size(splits, max((len(split[0]) for split in splits), default=0))


@mistake('`max` of strings goes by the alphabet, so "3" beats "12". Compare their lengths.')
def largest_string(splits: Splits) -> str:
    return _with_size(splits, len(max((group for split in splits for group in split), default="")))


@mistake('With no splits there is no rule to see, so the answer is "irregular".')
def no_splits_are_single(splits: Splits) -> str:
    return by_cutting_again(splits) if splits else "single"
