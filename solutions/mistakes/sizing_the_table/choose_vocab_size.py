from collections.abc import Mapping

from solutions.mistakes import also_right, mistake

Candidates = Mapping[int, tuple[int, int]]

_RAISES_ANYWAY = "`min` of nothing raises ValueError too, with a message that says less"
EQUIVALENT = {
    "if not work: -> if False:": _RAISES_ANYWAY,
    "raise ValueError(f'no candidate fits in {max_bytes:,} bytes') -> pass": _RAISES_ANYWAY,
}


def _fitting(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int
) -> Candidates:
    most_rows = (max_bytes // 2 - body) // (d_model * (2 - tied))
    return {size: tokens for size, tokens in candidates.items() if size <= most_rows}


def _work(candidates: Candidates, d_model: int, body: int) -> dict[int, int]:
    return {
        size: (prompt + reply - 1) * body + reply * size * d_model
        for size, (prompt, reply) in candidates.items()
    }


def _first_close(work: Mapping[int, int], slack: float) -> int:
    least = min(work.values())
    return next(size for size in sorted(work) if work[size] / least - 1 <= slack)


@also_right
def in_order(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    fitting = _fitting(candidates, d_model, tied, body, max_bytes)
    return _first_close(_work(fitting, d_model, body), slack)


@mistake("Your choice does not fit in `max_bytes`. Drop such sizes first.")
def memory_ignored(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return _first_close(_work(candidates, d_model, body), slack)


@mistake("It looks as if only the table has to fit. The body takes memory too.")
def body_not_in_memory(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return in_order(candidates, d_model, tied, body, max_bytes + 2 * body, slack)


@mistake("It looks as if you compare parameters with `max_bytes`. Each parameter takes 2 bytes.")
def parameters_not_bytes(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return in_order(candidates, d_model, tied, body, 2 * max_bytes, slack)


@mistake("A model of exactly `max_bytes` fits. Look at `<` against `<=`.")
def exact_fit_refused(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return in_order(candidates, d_model, tied, body, max_bytes - 1, slack)


@mistake("An untied head takes as much memory again as the table.")
def untied_head_forgotten(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return in_order(candidates, d_model, True, body, max_bytes, slack)


@mistake(
    "This is the cheapest size, but a smaller one takes at most (1 + `slack`) times its work. "
    "Prefer that one."
)
def slack_ignored(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return in_order(candidates, d_model, tied, body, max_bytes, 0.0)


@mistake(
    "It looks as if you take the largest size that fits. Its head may cost more than its "
    "shorter texts save: compare the work."
)
def largest_that_fits(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return max(_fitting(candidates, d_model, tied, body, max_bytes))


@mistake(
    "It looks as if you compare token counts. With a larger vocabulary each step costs "
    "more, so compare operations."
)
def tokens_not_work(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    fitting = _fitting(candidates, d_model, tied, body, max_bytes)
    return _first_close({size: sum(tokens) for size, tokens in fitting.items()}, slack)


@mistake(
    "It looks as if you take the first size that is close enough. The candidates come in "
    "any order: take the smallest."
)
def first_listed(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    fitting = _fitting(candidates, d_model, tied, body, max_bytes)
    work = _work(fitting, d_model, body)
    least = min(work.values())
    return next(size for size in work if work[size] <= (1 + slack) * least)


@mistake(
    "It looks as if you measure against the cheapest of all sizes. One that does not fit "
    "sets no standard: drop those first."
)
def cheapest_before_fitting(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    fitting = _fitting(candidates, d_model, tied, body, max_bytes)
    work = _work(candidates, d_model, body)
    return min(size for size in fitting if work[size] <= (1 + slack) * min(work.values()))


@mistake("When no size fits, raise ValueError. A caller could overlook a None.")
def none_when_nothing_fits(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int | None:
    if not _fitting(candidates, d_model, tied, body, max_bytes):
        return None
    return in_order(candidates, d_model, tied, body, max_bytes, slack)


@mistake("It looks as if you add `body` to bytes. It counts parameters, and each takes 2 bytes.")
def body_taken_for_bytes(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    return in_order(candidates, d_model, tied, body, max_bytes + body, slack)


@mistake("It looks as if you compare only the decoding. A request's work includes its prefill.")
def prefill_left_out(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    fitting = _fitting(candidates, d_model, tied, body, max_bytes)
    work = {size: (reply - 1) * (body + size * d_model) for size, (_, reply) in fitting.items()}
    return min(size for size in work if work[size] <= (1 + slack) * min(work.values()))


@mistake("Of the sizes that are nearly the cheapest, you take the largest. Take the smallest.")
def largest_that_is_close(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    work = _work(_fitting(candidates, d_model, tied, body, max_bytes), d_model, body)
    return max(size for size in work if work[size] <= (1 + slack) * min(work.values()))


@mistake(
    "It looks as if an untied model does more work. It takes more memory, but only its head does "
    "arithmetic, as in a tied one."
)
def untied_work_doubled(
    candidates: Candidates, d_model: int, tied: bool, body: int, max_bytes: int, slack: float
) -> int:
    fitting = _fitting(candidates, d_model, tied, body, max_bytes)
    return _first_close(_work(fitting, d_model * (2 - tied), body), slack)
