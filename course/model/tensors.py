"""Finding the tensors among an operation's arguments or results."""

from typing import Any

import torch
from torch import Tensor


def tensors_in(value: Any) -> list[Tensor]:
    """The dense ones. This runs at every operation, where torch's `tree_leaves` is too slow."""
    found, waiting = [], [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list | tuple):
            waiting += item[::-1]
        elif isinstance(item, dict):
            waiting += reversed(item.values())
        elif isinstance(item, Tensor) and item.layout == torch.strided:
            found.append(item)
    return found
