from solutions.mistakes import also_right, mistake


def _count(vocab_size: int, d_model: int, tied: bool) -> int:
    return vocab_size * d_model * (2 - tied)


@also_right
def row_by_row(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    rows = vocab_size if tied else vocab_size + vocab_size
    return rows * (d_model // 8 * bits), 1 - body / (body + rows * d_model)


@mistake("This is the size in bits. A byte is 8 of them.")
def bits_not_bytes(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return count * bits, count / (count + body)


@mistake("`bits // 8` is 0 for a parameter of under 8 bits. Multiply first, then divide.")
def divided_too_early(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return count * (bits // 8), count / (count + body)


@mistake("It looks as if every parameter takes two bytes. Use the `bits` argument.")
def bits_ignored(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return count * 2, count / (count + body)


@mistake(
    "You compare the table with the body. The whole model includes the table and the head as well."
)
def share_of_the_body(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return count * bits // 8, count / body


@mistake("The share is a percentage. It should run from 0 to 1.")
def percentage(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return count * bits // 8, 100 * count / (count + body)


@mistake("An untied head is a second matrix. It counts in the bytes and in the share.")
def head_forgotten(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    return row_by_row(vocab_size, d_model, True, body, bits)


@mistake("`/` always gives a float. Use `//`, so that the bytes are an int.")
def bytes_as_float(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[float, float]:
    count = _count(vocab_size, d_model, tied)
    return count * bits / 8, count / (count + body)


@mistake("Your bytes include the body. Count only those of the table and the head.")
def body_in_the_bytes(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return (count + body) * bits // 8, count / (count + body)


@mistake("Your share leaves out an untied head. Count table and head together.")
def share_of_the_table_alone(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    return count * bits // 8, vocab_size * d_model / (count + body)


@mistake("Your share mixes bytes with `body`, which counts parameters. Use parameters for both.")
def share_of_mixed_units(
    vocab_size: int, d_model: int, tied: bool, body: int, bits: int
) -> tuple[int, float]:
    count = _count(vocab_size, d_model, tied)
    size = count * bits // 8
    return size, size / (size + body)
