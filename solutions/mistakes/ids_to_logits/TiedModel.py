from torch import Tensor, nn
from torch.nn import functional as F

from solutions.ids_to_logits import TiedModel
from solutions.mistakes import also_right, mistake


class _WithHead(TiedModel):
    def __init__(self, table: nn.Embedding, body: nn.Module, bias: bool = False) -> None:
        super().__init__(table, body)
        self.head = nn.Linear(table.embedding_dim, table.num_embeddings, bias=bias)

    def forward(self, ids: Tensor) -> Tensor:
        return self.head(self.body(self.table(ids)))


@mistake(
    "Your model has a second matrix of the table's size. Even if it starts as a copy, the two part "
    "at the first step. Tying means one Parameter, used twice."
)
class copied_head(_WithHead):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__(table, body)
        self.head.weight = nn.Parameter(table.weight.detach().clone())


@mistake("Your head has a bias, as `nn.Linear` does unless told `bias=False`. GPT-2's has none.")
class head_with_bias(_WithHead):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__(table, body, bias=True)
        self.head.weight = table.weight


@mistake(
    "You tie the wrong way round: the table gets the head's random matrix, and what it had "
    "learned is lost. Give the head the table's."
)
class tied_backwards(_WithHead):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__(table, body)
        table.weight = self.head.weight


@mistake(
    "The logits are right, but the head uses the table without its gradient (`.data` or "
    "`detach`). A tied table learns from both ends."
)
class detached_head(TiedModel):
    def forward(self, ids: Tensor) -> Tensor:
        return self.body(self.table(ids)) @ self.table.weight.detach().T


@mistake("You return probabilities. The loss and the sampler apply the softmax; give them logits.")
class returns_probabilities(TiedModel):
    def forward(self, ids: Tensor) -> Tensor:
        return super().forward(ids).softmax(dim=-1)


@mistake("You return the body's vectors. The head still has to score them against every row.")
class no_head(TiedModel):
    def forward(self, ids: Tensor) -> Tensor:
        return self.body(self.table(ids))


@mistake("The vectors go straight from the table to the head. Score what `body` returns.")
class no_body(TiedModel):
    def forward(self, ids: Tensor) -> Tensor:
        return self.table(ids) @ self.table.weight.T


@mistake(
    "You keep a tensor that was made from the table earlier, such as its transpose. It is not the "
    "Parameter, so updates and `model.to(device)` leave it behind. Transpose in `forward`."
)
class stale_transpose(TiedModel):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__(table, body)
        self.head = table.weight.T

    def forward(self, ids: Tensor) -> Tensor:
        return self.body(self.table(ids)) @ self.head


@mistake(
    "The model does not hold the table that it is given. Store that very table on `self`: a new "
    "table, a copy, a new `nn.Parameter` or its `.data` is another tensor."
)
class own_table(TiedModel):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__(nn.Embedding(table.num_embeddings, table.embedding_dim), body)


@also_right
class with_a_linear_head(_WithHead):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__(table, body)
        self.head.weight = table.weight


@also_right
class holds_only_the_weight(nn.Module):
    def __init__(self, table: nn.Embedding, body: nn.Module) -> None:
        super().__init__()
        self.weight, self.blocks = table.weight, body

    def forward(self, ids: Tensor) -> Tensor:
        return F.linear(self.blocks(F.embedding(ids, self.weight)), self.weight)
