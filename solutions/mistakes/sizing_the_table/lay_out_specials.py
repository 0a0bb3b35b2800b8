from collections.abc import Sequence

from course.types import Ranks
from solutions.mistakes import also_right, mistake


@also_right
def one_at_a_time(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    layout: dict[str, int] = {}
    first = sorted(ranks.values())[-1] + 1
    for name in names:
        if name in layout or len(layout) == slots:
            raise ValueError(name)
        layout[name] = first + len(layout)
    while len(layout) < slots:
        layout[f"<|reserved_{len(layout) - len(names)}|>"] = first + len(layout)
    return layout


@mistake(
    "It looks as if you start at `len(ranks)`. When the ids have gaps, that is too low, and "
    "a special token may get an ordinary token's id. Start above the highest."
)
def starts_at_the_count(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    layout = one_at_a_time(ranks, names, slots)
    return {name: i for i, name in enumerate(layout, len(ranks))}


@mistake("The first special token has the id of the last ordinary one. Start one higher.")
def shares_the_highest_id(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    layout = one_at_a_time(ranks, names, slots)
    return {name: i - 1 for name, i in layout.items()}


@mistake(
    "It looks as if you take the last entry of `ranks` for the highest. They may come in any order."
)
def starts_after_the_last_entry(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    layout = one_at_a_time(ranks, names, slots)
    return {name: i for i, name in enumerate(layout, list(ranks.values())[-1] + 1)}


@mistake(
    "There are too many entries. `slots` counts the named tokens and the reserved ones together."
)
def slots_on_top_of_names(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    one_at_a_time(ranks, names, slots)
    return one_at_a_time(ranks, names, slots + len(names))


@mistake(
    "The reserved names are numbered by their slot. They start again from `<|reserved_0|>`, "
    "however many names come before."
)
def reserved_numbered_by_slot(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    layout = one_at_a_time(ranks, names, slots)
    return {
        name if name in names else f"<|reserved_{at}|>": i
        for at, (name, i) in enumerate(layout.items())
    }


@mistake("It looks as if you reorder the names. Their order decides their ids, so keep it.")
def names_sorted(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    return one_at_a_time(ranks, sorted(names), slots)


@mistake("A name that comes twice would get two ids, and a dict keeps only one. Raise ValueError.")
def repeated_name_accepted(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    if len(names) > slots:
        raise ValueError
    spare = [f"<|reserved_{n}|>" for n in range(slots - len(names))]
    return {name: i for i, name in enumerate([*names, *spare], max(ranks.values()) + 1)}


@mistake(
    "There are more names than slots, so some would have no row in the table. Raise ValueError."
)
def overflow_accepted(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    return one_at_a_time(ranks, names, max(slots, len(names)))


@mistake(
    "It looks as if you take the id of the token that sorts last. `max(ranks)` compares the "
    "tokens: the ids are `ranks.values()`."
)
def starts_after_the_greatest_token(
    ranks: Ranks, names: Sequence[str], slots: int
) -> dict[str, int]:
    layout = one_at_a_time(ranks, names, slots)
    return {name: i for i, name in enumerate(layout, ranks[max(ranks)] + 1)}


@mistake("The names may fill every slot. Raise only if there are more names than slots.")
def full_layout_refused(ranks: Ranks, names: Sequence[str], slots: int) -> dict[str, int]:
    if len(names) >= slots:
        raise ValueError
    return one_at_a_time(ranks, names, slots)
