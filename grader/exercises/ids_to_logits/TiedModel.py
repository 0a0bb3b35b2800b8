from collections.abc import Iterator
from random import Random
from typing import Any

from grader.checking.cases import Case, Exercise, Wrong
from grader.checking.describe import verbatim
from grader.exercises.ids_to_logits._devices import case_maker, numbers, require_tensor, some_ids


def _build(answer: Any, weight: Any, scale: Any) -> tuple[Any, Any]:
    """The answer's model and its table, once it is seen to hold the two parts and nothing else."""
    from torch import nn

    from grader.exercises.ids_to_logits._toys import RunningSum, embedding

    table, body = embedding(weight), RunningSum(scale.clone())
    model = answer(table, body)
    if not isinstance(model, nn.Module):
        raise Wrong("The model should be an nn.Module.")
    held = {id(parameter): parameter for parameter in model.parameters()}
    for name, parameter in ("table", table.weight), ("body", body.scale):
        if held.pop(id(parameter), None) is None:
            raise Wrong(
                f"`model.parameters()` lacks the {name} that was given, so it cannot train."
            )
    if held:
        matrices = any(parameter.ndim > 1 for parameter in held.values())
        raise Wrong(f"The model has an extra {'matrix' if matrices else 'vector'} of parameters.")
    if not table.weight.equal(weight):
        raise Wrong("Building the model changed the table's values.")
    return model, table


def logits(answer: Any, weight: Any, scale: Any, ids: Any) -> Any:
    return _build(answer, weight, scale)[0](ids)


def moved_later(answer: Any, weight: Any, scale: Any, ids: Any) -> Any:
    return _build(answer, weight.cpu(), scale.cpu())[0].to(ids.device)(ids)


def gradient(answer: Any, weight: Any, scale: Any, ids: Any) -> Any:
    model, table = _build(answer, weight, scale)
    result = model(ids)
    require_tensor(result)
    if result.requires_grad:
        result.square().sum().backward()
    if table.weight.grad is None:
        raise Wrong("No gradient can reach the table through your logits.")
    return table.weight.grad


def after_a_step(answer: Any, weight: Any, scale: Any, ids: Any) -> Any:
    model, table = _build(answer, weight, scale)
    model(ids)
    table.weight.data = table.weight.data + 1
    return model(ids)


def cases(rng: Random) -> Iterator[Case]:
    import torch

    make = case_maker("table scale ids", logits)

    def case(table: Any, scale: Any, ids: Any, result: str = "the logits", **options: Any) -> Case:
        body = verbatim(f"the running sum of its input, times {scale.tolist()}")
        shown = {"table": table, "body": body, "ids": ids, "result": verbatim(result)}
        return make(table, scale, ids, shown=shown, **options)

    small = torch.tensor([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]), torch.tensor([2.0, 3.0])
    for listed in [[0]], [[2, 1]], [[0, 1], [2, 2]]:
        yield case(*small, torch.tensor(listed))
    for rows, d_model in (3, 3), (4, 2), (5, 4):
        yield case(numbers(rng, rows, d_model), numbers(rng, d_model), some_ids(rng, rows, 2, 3))
    for ids in torch.tensor([[0]]), some_ids(rng, 3, 2, 2):
        yield case(*small, ids, "the table's gradient of the squared logits", observe=gradient)
        yield case(*small, ids, "the logits once 1 is added to the table", observe=after_a_step)
        yield case(*small, ids, gpu=True)
        yield case(*small, ids, "the logits after model.to(device)", observe=moved_later, gpu=True)


EXERCISE = Exercise(
    points=2,
    cases=cases,
    hints=(
        "`__init__` only has to store its two arguments on `self`. The head needs no storage.",
        "The logit of id v is the dot product of the body's output with row v of the table.",
        "`hidden = self.body(look_up(self.table.weight, ids))` is (B, T, d). "
        "Multiply it by the transpose of the same weight, (d, V).",
    ),
)
