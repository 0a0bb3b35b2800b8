from course.types import Tokens
from solutions.ids_to_logits import startup_check
from solutions.mistakes import also_right, mistake


def _require(sound: bool) -> None:
    if not sound:
        raise ValueError("the tokenizer does not fit the model")


@mistake(
    "Changed bytes get through. Two tokenizers of one size can give every id another meaning, and "
    "that is the fault which raises no error later. Compare each id's bytes."
)
def sizes_only(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(max(tokens) < rows and len(tokens) >= len(trained_on))


@mistake("You count the tokens. With gaps, the largest id can need more rows than that count.")
def counts_tokens(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(len(tokens) <= rows and trained_on.items() <= tokens.items())


@mistake("An id equal to `rows` gets through. The last row is number `rows - 1`.")
def one_row_short(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    startup_check(tokens, trained_on, rows + 1)


@mistake("You refuse spare rows. A padded table always has some, and they do no harm.")
def refuses_padding(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(max(tokens) + 1 == rows and trained_on.items() <= tokens.items())


@mistake("You refuse added tokens. They are fine if they have rows and disturb no old id.")
def refuses_added_tokens(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(max(tokens) < rows and tokens == trained_on)


@mistake("You check that the same tokens exist, but not under the same ids. A row goes by its id.")
def same_tokens_any_ids(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(max(tokens) < rows and set(trained_on.values()) <= set(tokens.values()))


@mistake("An id that the tokenizer has lost gets through. The model can still write that id.")
def misses_lost_ids(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    startup_check({**trained_on, **tokens}, trained_on, rows)


@mistake(
    "Your answer never raises. Returning False, printing, or a `ValueError` without `raise` stops "
    "nothing. If you do raise, check the test before it: either fault alone is enough."
)
def never_raises(tokens: Tokens, trained_on: Tokens, rows: int) -> bool:
    return max(tokens) < rows and trained_on.items() <= tokens.items()


@mistake("`tokens[i]` raises KeyError for an id that was lost. `tokens.get(i)` lets you report it.")
def lost_id_is_a_key_error(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(max(tokens) < rows and all(tokens[i] == token for i, token in trained_on.items()))


@mistake("You compare tokens as text, where all broken UTF-8 looks alike. Compare the bytes.")
def compares_text(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    def lossy(table: Tokens) -> Tokens:
        return {i: token.decode(errors="replace").encode() for i, token in table.items()}

    startup_check(lossy(tokens), lossy(trained_on), rows)


@mistake(
    "Once the first id matches, later ones get through. Every trained id has to be compared, and "
    "one that differs is enough: look for an early `return`, or `all` for `any`."
)
def first_id_only(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    startup_check(tokens, dict([next(iter(trained_on.items()))]), rows)


@also_right
def with_sets(tokens: Tokens, trained_on: Tokens, rows: int) -> None:
    _require(all(i < rows for i in tokens) and not set(trained_on.items()) - set(tokens.items()))
