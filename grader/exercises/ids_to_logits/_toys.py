"""Models small enough that what an answer does with them can be read off exactly."""

import torch
from torch import Tensor, nn

from grader.checking.cases import Wrong


def embedding(weight: Tensor) -> nn.Embedding:
    return nn.Embedding.from_pretrained(weight.clone(), freeze=False)


class RunningSum(nn.Module):
    """A body in which each position sees the earlier ones of its own sequence."""

    context = 64

    def __init__(self, scale: Tensor) -> None:
        super().__init__()
        self.d_model = len(scale)
        self.scale = nn.Parameter(scale)

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim != 3 or not x.is_floating_point():
            raise Wrong(
                f"The body takes vectors (B, T, d), but was given {x.dtype} {tuple(x.shape)}.",
                "not vectors",
            )
        return x.cumsum(dim=1) * self.scale


class Adder(nn.Module):
    """Favours 1 + the sum of the ids so far, modulo `vocab_size`; but its padding scores higher."""

    def __init__(self, vocab_size: int, padding: int, context: int, margin: float = 50.0) -> None:
        super().__init__()
        self.vocab_size, self.context, self.calls = vocab_size, context, 0
        self.padding = padding
        self.margin = nn.Parameter(torch.tensor([margin]))

    def __repr__(self) -> str:
        rows = self.vocab_size + self.padding
        return f"a model with {rows} logits that favours (1 + sum of its input) % {self.vocab_size}"

    def forward(self, ids: Tensor) -> Tensor:
        self.calls += 1
        if not isinstance(ids, Tensor) or ids.ndim != 2 or len(ids) != 1 or ids.is_floating_point():
            raise Wrong("The model takes a tensor of ids with shape (1, T).")
        if ids.shape[1] > self.context:
            raise Wrong("The model was given more ids than its context holds.")
        if torch.is_grad_enabled():
            raise Wrong("The model ran with gradients on.")
        rows = torch.arange(self.vocab_size + self.padding, device=self.margin.device)
        favourite = (ids.cumsum(dim=1) + 1) % self.vocab_size
        return self.margin * ((rows == favourite[..., None]) + 2 * (rows >= self.vocab_size))
