from solutions.mistakes import also_right, mistake


@also_right
def matrix_by_matrix(vocab_size: int, d_model: int, tied: bool) -> int:
    table = vocab_size * d_model
    head = 0 if tied else d_model * vocab_size
    return table + head


@mistake("An untied head is a second matrix, as large as the table. Count it too.")
def head_forgotten(vocab_size: int, d_model: int, tied: bool) -> int:
    return vocab_size * d_model


@mistake("A tied head is the table itself, so its parameters are counted only once.")
def tied_head_counted(vocab_size: int, d_model: int, tied: bool) -> int:
    return 2 * vocab_size * d_model


@mistake("`tied` is the wrong way round. Tied means one shared matrix, and untied two.")
def tied_reversed(vocab_size: int, d_model: int, tied: bool) -> int:
    return vocab_size * d_model * (1 + tied)


@mistake("It looks as if you give the head a bias for each token. It has none.")
def head_with_bias(vocab_size: int, d_model: int, tied: bool) -> int:
    return vocab_size * d_model + (0 if tied else vocab_size * (d_model + 1))
