import math

from solutions.mistakes import also_right, mistake


@mistake("A size that is already a multiple gets a whole extra block. It needs no padding.")
def always_adds_a_block(vocab_size: int, multiple: int) -> int:
    return (vocab_size // multiple + 1) * multiple


@mistake("You round down, which leaves the last tokens without a row.")
def rounds_down(vocab_size: int, multiple: int) -> int:
    return vocab_size // multiple * multiple


@mistake("You round to the nearest multiple. When that is the lower one, tokens lose their rows.")
def rounds_to_nearest(vocab_size: int, multiple: int) -> int:
    return round(vocab_size / multiple) * multiple


@mistake("You return the number of rows to add. The result is the whole padded size.")
def only_the_padding(vocab_size: int, multiple: int) -> int:
    return -vocab_size % multiple


@mistake("You round with a bit mask, which works only when `multiple` is a power of two.")
def powers_of_two_only(vocab_size: int, multiple: int) -> int:
    return (vocab_size + multiple - 1) & -multiple


@also_right
def with_ceil(vocab_size: int, multiple: int) -> int:
    return math.ceil(vocab_size / multiple) * multiple
