import torch
from torch import Tensor

from solutions.ids_to_logits import mask_padding
from solutions.mistakes import also_right, mistake


def _filled(logits: Tensor, vocab_size: int, value: float) -> Tensor:
    masked = logits.clone()
    masked[..., vocab_size:] = value
    return masked


@mistake("You set the padding to 0. After softmax a logit of 0 is an ordinary chance; use -inf.")
def masks_with_zero(logits: Tensor, vocab_size: int) -> Tensor:
    return _filled(logits, vocab_size, 0)


@mistake(
    "You use a large negative number. How large is enough depends on the dtype, the logits and "
    "the temperature; -inf is right for all of them."
)
def merely_very_negative(logits: Tensor, vocab_size: int) -> Tensor:
    return _filled(logits, vocab_size, torch.finfo(logits.dtype).min)


@mistake(
    "You write into the caller's tensor. A second name, a slice, a view and `detach()` all share "
    "its numbers: `clone()` first."
)
def in_place(logits: Tensor, vocab_size: int) -> Tensor:
    logits[..., vocab_size:] = -torch.inf
    return logits


@mistake("The id `vocab_size` itself is left open. The real ids end at `vocab_size - 1`.")
def one_too_late(logits: Tensor, vocab_size: int) -> Tensor:
    return mask_padding(logits, vocab_size + 1)


@mistake("You cut the padding off. Keep the shape, and put -inf in those places.")
def cut_off(logits: Tensor, vocab_size: int) -> Tensor:
    return logits[..., :vocab_size].clone()


@mistake("You mask the second dimension. The ids are always the last one: index with `...`.")
def two_dimensions_only(logits: Tensor, vocab_size: int) -> Tensor:
    masked = logits.clone()
    masked[:, vocab_size:] = -torch.inf
    return masked


@mistake(
    "You make a tensor on the CPU while the logits are on the GPU. Give it `device=logits.device`."
)
def mask_on_the_cpu(logits: Tensor, vocab_size: int) -> Tensor:
    return logits.masked_fill(torch.arange(logits.shape[-1]) >= vocab_size, -torch.inf)


@mistake(
    "Your result is float32 where the logits are not. It follows `.float()`, or any float32 tensor "
    "that you make. Keep `logits.dtype`."
)
def loses_the_dtype(logits: Tensor, vocab_size: int) -> Tensor:
    bias = torch.zeros(logits.shape[-1], device=logits.device)
    return logits + mask_padding(bias, vocab_size)


@mistake("With no padding your slice starts at -0, which is 0: all of it. Slice from `vocab_size`.")
def counts_from_the_end(logits: Tensor, vocab_size: int) -> Tensor:
    return mask_padding(logits, -(logits.shape[-1] - vocab_size))


@mistake("You multiply a mask by -inf, and 0 times -inf is nan. Assign -inf to the padding alone.")
def multiplies_by_infinity(logits: Tensor, vocab_size: int) -> Tensor:
    padding = torch.arange(logits.shape[-1], device=logits.device) >= vocab_size
    return logits + padding.to(logits.dtype) * -torch.inf


@also_right
def with_where(logits: Tensor, vocab_size: int) -> Tensor:
    real = torch.arange(logits.shape[-1]).to(logits.device) < vocab_size
    return torch.where(real, logits, torch.tensor(-torch.inf))


@also_right
def with_a_bias(logits: Tensor, vocab_size: int) -> Tensor:
    bias = logits.new_zeros(logits.shape[-1])
    bias[torch.arange(len(bias)) >= vocab_size] = -torch.inf
    return logits + bias
