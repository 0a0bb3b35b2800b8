from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from grader.checking.cases import Case, Exercise, Wrong, drain
from grader.checking.describe import verbatim
from grader.checking.watch import profiled
from grader.exercises.ids_to_logits._devices import case_maker

PARAMETERS = "model prompt steps vocab_size context temperature"


def observe(answer: Any, model: Any, prompt: Any, steps: int, *rest: Any) -> list[Any]:
    import torch

    stream = answer(model, prompt, steps, *rest)
    if not isinstance(stream, Iterator):
        drain(stream)
    ids = []
    try:
        for token_id in islice(stream, steps + 2):
            ids.append(token_id)
            if not torch.is_grad_enabled():
                raise Wrong("Gradients were still off in the caller's code after a yield.")
            if model.calls > len(ids):
                raise Wrong("The model ran again before an id that was ready had been yielded.")
    finally:
        getattr(stream, "close", lambda: None)()  # leaves any no_grad block now, not later
    return ids


def under_no_grad(answer: Any, model: Any, prompt: Any, steps: int, *rest: Any) -> None:
    import torch

    with torch.no_grad():
        stream = answer(model, prompt, steps, *rest)
        try:
            for _ in islice(stream, steps):
                if torch.is_grad_enabled():
                    raise Wrong("The caller had gradients off, and your answer turned them on.")
        finally:
            getattr(stream, "close", lambda: None)()


@profiled(None)  # the small cases have shown what the answer calls, and watching is slow
def favoured_share(answer: Any, model: Any, *args: Any) -> float:
    """With two ids and a context of one, the favoured id is always the one not just seen."""
    ids = observe(answer, model, *args)
    return round(sum(a != b for a, b in zip(ids, ids[1:])) / max(len(ids) - 1, 1), 2)


def near_expected_share(actual: Any, _: Any) -> None:
    if not abs(actual - 0.62) < 0.13:  # the sigmoid of 4 / 8, within six standard errors
        kind = "too cold" if actual > 0.62 else "too hot"
        raise Wrong("At this temperature the share should be near 0.62.", kind)


def cases(rng: Random) -> Iterator[Case]:
    from grader.exercises.ids_to_logits._toys import Adder

    make = case_maker(PARAMETERS, observe)

    def case(
        prompt: Any, steps: int, size: int, context: int, padding: int = 0, **more: Any
    ) -> Case:
        return make(Adder(size, padding, context), prompt, steps, size, context, 0.0, **more)

    yield case([1], 1, 7, 8)
    yield case([1], 0, 7, 8)
    yield case([1], 3, 7, 8)
    yield case([1, 3], 2, 7, 8)
    yield case((2, 3, 1), 3, 7, 8)
    yield case([1], 2, 7, 8, padding=1)
    yield case([5], 2, 7, 8, padding=3)
    yield case([1, 3], 4, 7, 2)
    yield case([1, 2, 3, 4], 2, 7, 3)
    for _ in range(4):
        prompt = [rng.randrange(1, 29) for _ in range(rng.randint(2, 6))]
        yield case(prompt, 7, 29, rng.randint(3, 5), padding=3)
    yield case([1], 2, 7, 8, gpu=True)
    yield case([1, 2, 3], 3, 7, 3, padding=1, gpu=True)
    yield case([1], 2, 7, 8, observe=under_no_grad)
    yield make(Adder(7, 1, 8), [1], 3, 7, 8, 1.0)
    args = Adder(2, 0, 1, margin=4.0), [0], 500, 2, 1, 8.0
    result = verbatim("how often the favoured id, 4 logits ahead, is drawn")
    shown = {**dict(zip(PARAMETERS.split(), args)), "result": result}
    yield make(*args, observe=favoured_share, judge=near_expected_share, shown=shown)


EXERCISE = Exercise(
    points=3,
    cases=cases,
    hints=(
        "Keep your own list of ids, starting as a copy of the prompt. Each step appends one.",
        "The device is `next(model.parameters()).device`. The logits that you need are "
        "`model(window)[:, -1]`; pass them through `mask_padding` and then `sample`.",
        "In the loop: build `torch.tensor([ids[-context:]], device=device)`, call the model inside "
        "`with torch.no_grad():`, leave that block, append `int(...)` of the draw, and yield it.",
    ),
)
