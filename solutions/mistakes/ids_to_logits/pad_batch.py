from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from solutions.ids_to_logits import pad_batch
from solutions.mistakes import also_right, mistake

Rows = Sequence[Sequence[int]]
Batch = tuple[Tensor, Tensor]


@mistake(
    "It looks as if your mask compares ids with `pad_id`. That also hides real tokens with the "
    "same id, such as the end-of-text token that GPT-2 pads with. Use the lengths."
)
def mask_from_ids(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, _ = pad_batch(sequences, pad_id, device)
    return ids, ids != pad_id


@mistake("You pad on the left, which moves every real token to a later position. Pad on the right.")
def left_padding(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, mask = pad_batch([row[::-1] for row in sequences], pad_id, device)
    return ids.flip(1), mask.flip(1)


@mistake("You pad with 0, which is a real token: `!` in GPT-2. Use `pad_id`.")
def pads_with_zero(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    return pad_batch(sequences, 0, device)


@mistake("Your mask is True on the padding. Here True marks a real token.")
def inverted_mask(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, mask = pad_batch(sequences, pad_id, device)
    return ids, ~mask


@mistake("Your mask holds 0 and 1. As an index those pick rows 0 and 1, so make it `torch.bool`.")
def integer_mask(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, mask = pad_batch(sequences, pad_id, device)
    return ids, mask.long()


@mistake("Your ids are floats, torch's default type. A row number has to be `torch.long`.")
def float_ids(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, mask = pad_batch(sequences, pad_id, device)
    return ids.float(), mask


@mistake(
    "A result stays on the CPU. Pass `device=device` when you make each tensor. "
    "`x.to(device)` returns a copy and leaves `x` where it was."
)
def left_on_the_cpu(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, mask = pad_batch(sequences, pad_id, torch.device("cpu"))
    return ids.to(device), mask


@mistake(
    "One of your tensors is on `device` and a helper, such as an `arange`, is on the CPU. "
    "A GPU cannot combine the two."
)
def helper_on_the_cpu(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids, _ = pad_batch(sequences, pad_id, device)
    lengths = torch.tensor([len(row) for row in sequences], device=device)
    return ids, torch.arange(ids.shape[1]) < lengths[:, None]


@mistake("A sequence may be a tuple, and a list cannot be added to one. Start from `list(...)`.")
def lists_only(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    return pad_batch([row + [] for row in sequences], pad_id, device)  # type: ignore[operator]


@also_right
def filled_in_place(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    ids = torch.full((len(sequences), max(map(len, sequences))), pad_id, device=device)
    mask = torch.zeros_like(ids, dtype=torch.bool)
    for number, row in enumerate(sequences):
        ids[number, : len(row)] = torch.tensor(row)
        mask[number, : len(row)] = True
    return ids, mask


@also_right
def moved_at_the_end(sequences: Rows, pad_id: int, device: torch.device) -> Batch:
    rows = [torch.tensor(row, dtype=torch.long) for row in sequences]
    ids = pad_sequence(rows, batch_first=True, padding_value=pad_id)
    mask = torch.arange(ids.shape[1]) < torch.tensor([[len(row)] for row in rows])
    return ids.to(device), mask.to(device)
