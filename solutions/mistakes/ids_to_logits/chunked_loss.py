from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

from solutions.ids_to_logits import chunked_loss
from solutions.mistakes import also_right, mistake


def _chunks(hidden: Tensor, targets: Tensor, size: int) -> Iterator[tuple[Tensor, Tensor]]:
    return zip(hidden.split(size), targets.split(size))


@mistake(
    "The loss is right, but autograd keeps something of every chunk's logits for the backward "
    "pass, so all of them are held after all. Make them inside a `checkpoint`."
)
def autograd_keeps_every_chunk(
    hidden: Tensor, weight: Tensor, targets: Tensor, size: int
) -> Tensor:
    totals = [
        F.cross_entropy(rows @ weight.T, wanted, reduction="sum")
        for rows, wanted in _chunks(hidden, targets, size)
    ]
    return torch.stack(totals).sum() / len(targets)


@mistake("You build all N × V logits at once. Multiply `chunk_size` rows of `hidden` at a time.")
def all_logits_at_once(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    return F.cross_entropy(hidden @ weight.T, targets)


@mistake(
    "You average the chunks' means, so each token of a short last chunk counts for too much. "
    "Add up sums, and divide by N."
)
def mean_of_means(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    chunks = _chunks(hidden, targets, size)
    return torch.stack([chunked_loss(h, weight, t, size) for h, t in chunks]).mean()


@mistake("You return the sum of the tokens' losses. The plain loss is their mean.")
def sum_not_mean(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    return chunked_loss(hidden, weight, targets, size) * len(targets)


@mistake(
    "The loss is cut off from the graph, so nothing can be trained on it. `no_grad`, `detach`, "
    "`.item()` and a new `torch.tensor(...)` do that, and so can a checkpoint without "
    "`use_reentrant=False`."
)
def no_gradient(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    return chunked_loss(hidden, weight, targets, size).detach()


@mistake(
    "A tensor that you make is on the CPU while the inputs are on the GPU. Give it "
    "`device=hidden.device`. A running total can start from plain 0."
)
def total_on_the_cpu(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    return (torch.zeros(1) + chunked_loss(hidden, weight, targets, size))[0]


@mistake(
    "With a frozen `hidden`, the head stops learning. Often this comes from the older kind of "
    "checkpoint, which looks only at its own arguments: pass `use_reentrant=False`."
)
def reentrant_checkpoint(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    def total(rows: Tensor, wanted: Tensor) -> Tensor:
        return F.cross_entropy(rows @ weight.T, wanted, reduction="sum")

    totals = [checkpoint(total, *c, use_reentrant=True) for c in _chunks(hidden, targets, size)]
    return torch.stack(totals).sum() / len(targets)


@mistake(
    "Your chunks have more than `chunk_size` rows. It is the number of rows in a chunk: "
    "`tensor.split(n)` makes chunks of n rows, while `tensor.chunk(n)` makes n chunks."
)
def chunks_too_large(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    return chunked_loss(hidden, weight, targets, len(hidden.chunk(size)[0]))


@mistake(
    "A small probability rounds to 0, and its log is -inf. `F.cross_entropy` and `log_softmax` "
    "work on the logits, and never form it."
)
def log_of_softmax(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    def total(rows: Tensor, wanted: Tensor) -> Tensor:
        return F.nll_loss((rows @ weight.T).softmax(dim=-1).log(), wanted, reduction="sum")

    totals = [checkpoint(total, *c, use_reentrant=False) for c in _chunks(hidden, targets, size)]
    return torch.stack(totals).sum() / len(targets)


@mistake(
    "Your function reads a loop variable. The checkpoint runs it again after the loop has ended, "
    "when that holds the last chunk's value. Pass each chunk's targets as an argument."
)
def reads_the_loop_variable(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    def total(rows: Tensor) -> Tensor:
        return F.cross_entropy(rows @ weight.T, wanted, reduction="sum")

    totals = []
    for rows, wanted in _chunks(hidden, targets, size):  # noqa: B007
        totals.append(checkpoint(total, rows, use_reentrant=False))
    return torch.stack(totals).sum() / len(targets)


class _Fused(torch.autograd.Function):
    """Works out both gradients during the forward pass, so no logit is made twice."""

    @staticmethod
    def forward(ctx: Any, hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
        total, for_hidden, for_weight = hidden.new_zeros(()), [], torch.zeros_like(weight)
        for rows, wanted in _chunks(hidden, targets, size):
            logs = (rows @ weight.T).log_softmax(dim=-1)
            total += F.nll_loss(logs, wanted, reduction="sum")
            slope = logs.exp_()
            slope[torch.arange(len(rows)), wanted] -= 1
            for_hidden.append(slope @ weight)
            for_weight += slope.T @ rows
        ctx.save_for_backward(torch.cat(for_hidden) / len(targets), for_weight / len(targets))
        return total / len(targets)

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        return *(outer[0] * saved for saved in ctx.saved_tensors), None, None


@also_right
def with_its_own_backward(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    return _Fused.apply(hidden, weight, targets, size)


@also_right
def with_logsumexp(hidden: Tensor, weight: Tensor, targets: Tensor, size: int) -> Tensor:
    def normaliser(rows: Tensor, matrix: Tensor) -> Tensor:
        return F.linear(rows, matrix).logsumexp(dim=-1).sum()

    total = -(hidden * weight[targets]).sum()
    for start in range(0, len(hidden), size):
        total = total + checkpoint(
            normaliser, hidden[start : start + size], weight, use_reentrant=True
        )
    return total / len(hidden)
