from solutions.mistakes import also_right, mistake


@also_right
def pass_by_pass(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    positions = [prompt_tokens] + [1] * (reply_tokens - 1)
    first, *rest = (2 * body * count + 2 * d_model * vocab_size for count in positions)
    return first, sum(rest)


@mistake(
    "It looks as if the head runs at every position of the prompt. Training does that, but "
    "a reply needs the scores at the last one only."
)
def head_at_every_position(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = vocab_size * d_model
    return 2 * prompt_tokens * (body + head), 2 * (reply_tokens - 1) * (body + head)


@mistake("Prefill has to run the head once, to choose the reply's first token.")
def no_head_in_prefill(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = vocab_size * d_model
    return 2 * prompt_tokens * body, 2 * (reply_tokens - 1) * (body + head)


@mistake("Decoding takes one step too many. Prefill has already given the reply's first token.")
def one_step_too_many(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = vocab_size * d_model
    return 2 * (prompt_tokens * body + head), 2 * reply_tokens * (body + head)


@mistake("The head is missing from decoding. It scores the whole vocabulary at every step.")
def no_head_in_decoding(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = vocab_size * d_model
    return 2 * (prompt_tokens * body + head), 2 * (reply_tokens - 1) * body


@mistake(
    "This is half the work. Each parameter takes 2 operations: a multiplication and an addition."
)
def one_operation_a_parameter(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = vocab_size * d_model
    return prompt_tokens * body + head, (reply_tokens - 1) * (body + head)


@mistake(
    "It looks as if you charge for the table as well as the head. A lookup copies one row, "
    "and does no arithmetic."
)
def lookup_charged(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = 2 * vocab_size * d_model
    return 2 * (prompt_tokens * body + head), 2 * (reply_tokens - 1) * (body + head)


@mistake("The head is a matrix: it has `d_model` parameters for each token of the vocabulary.")
def head_without_width(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    return pass_by_pass(prompt_tokens, reply_tokens, vocab_size, 1, body)


@mistake("Prefill is one position short. The last goes through the body as well as the head.")
def last_position_skips_the_body(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    return pass_by_pass(prompt_tokens - 1, reply_tokens, vocab_size, d_model, body)


@mistake("Your prefill counts the head at half its work. Like the body, it takes 2 a parameter.")
def prefill_head_not_doubled(
    prompt_tokens: int, reply_tokens: int, vocab_size: int, d_model: int, body: int
) -> tuple[int, int]:
    head = vocab_size * d_model
    return 2 * prompt_tokens * body + head, 2 * (reply_tokens - 1) * (body + head)
