"""The transformer between the table and the head. It is GPT-2's, so GPT-2's weights fit it.

It leaves out dropout and the KV cache: the lessons train briefly and generate little.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from course.errors import CourseError
from course.model.experiments import seeded

_STD = 0.02  # GPT-2's starting scale


class Block(nn.Module):
    """Causal self-attention, then a two-layer network, each added to what came in."""

    def __init__(self, d_model: int, heads: int, layers: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention_norm = nn.LayerNorm(d_model)
        self.qkv = nn.Linear(d_model, 3 * d_model)
        self.mix = nn.Linear(d_model, d_model)
        self.mlp_norm = nn.LayerNorm(d_model)
        self.up = nn.Linear(d_model, 4 * d_model)
        self.down = nn.Linear(4 * d_model, d_model)
        # What every layer adds to the stream starts smaller, so that the sum keeps its scale.
        added = _STD / math.sqrt(2 * layers)
        for linear, std in (self.qkv, _STD), (self.mix, added), (self.up, _STD), (self.down, added):
            nn.init.normal_(linear.weight, std=std)
            nn.init.zeros_(linear.bias)

    def forward(self, x: Tensor) -> Tensor:
        qkv = self.qkv(self.attention_norm(x)).unflatten(-1, (3, self.heads, -1))
        q, k, v = (part.transpose(1, 2) for part in qkv.unbind(2))
        seen = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.mix(seen.transpose(1, 2).flatten(2))
        return x + self.down(F.gelu(self.up(self.mlp_norm(x)), approximate="tanh"))


class Body(nn.Module):
    """Vectors (B, T, d) in, vectors (B, T, d) out. It adds the positions, and never sees an id."""

    def __init__(
        self, d_model: int = 64, layers: int = 2, heads: int = 4, context: int = 64
    ) -> None:
        super().__init__()
        if min(d_model, layers, heads, context) < 1 or d_model % heads:
            raise CourseError(
                "A body's sizes must be positive, and d_model a multiple of heads. These are "
                f"d_model={d_model}, layers={layers}, heads={heads}, context={context}."
            )
        self.d_model = d_model
        self.context = context
        self.positions = nn.Parameter(torch.empty(context, d_model).normal_(std=_STD))
        self.blocks = nn.Sequential(*(Block(d_model, heads, layers) for _ in range(layers)))
        self.norm = nn.LayerNorm(d_model)

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim != 3 or x.shape[-1] != self.d_model:
            raise CourseError(
                f"The body takes vectors of shape (B, T, {self.d_model}), not {tuple(x.shape)}."
            )
        if not (length := x.shape[1]):
            raise CourseError(
                "The model was given no ids, and it needs at least one to predict from. "
                "Is the prompt empty? To start a new text, give it the end token."
            )
        if length > self.context:
            raise CourseError(
                f"{length:,} tokens do not fit: the position table has {self.context:,} rows."
            )
        return self.norm(self.blocks(x + self.positions[:length]))


class Tied(nn.Module):
    """Ids (B, T) to logits (B, T, V), around a `table` and a `body` that already exist."""

    def __init__(self, table: nn.Embedding, body: Body) -> None:
        super().__init__()
        self.table = table
        self.body = body
        self.head = nn.Linear(table.embedding_dim, table.num_embeddings, bias=False, device="meta")
        self.head.weight = table.weight

    def forward(self, ids: Tensor) -> Tensor:
        return self.head(self.body(self.table(ids)))


class LanguageModel(nn.Module):
    """Ids (B, T) to logits (B, T, V), from library parts. The same seed gives the same weights."""

    def __init__(
        self,
        vocab_size: int,
        d_model: int = 64,
        layers: int = 2,
        heads: int = 4,
        context: int = 64,
        tied: bool = True,
        std: float = _STD,
        seed: int | None = None,
    ) -> None:
        super().__init__()
        with seeded(seed):
            self.body = Body(d_model, layers, heads, context)
            self.table = nn.Embedding(vocab_size, d_model)
            self.head = nn.Linear(d_model, vocab_size, bias=False)
            nn.init.normal_(self.table.weight, std=std)
            nn.init.normal_(self.head.weight, std=std)
        if tied:
            self.head.weight = self.table.weight

    def forward(self, ids: Tensor) -> Tensor:
        return self.head(self.body(self.table(ids)))
