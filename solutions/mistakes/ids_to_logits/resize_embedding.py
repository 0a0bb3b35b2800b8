import torch
from torch import Tensor, nn

from solutions.ids_to_logits import resize_embedding
from solutions.mistakes import also_right, mistake


def _filled(embedding: nn.Embedding, rows: int, value: Tensor | None) -> nn.Embedding:
    old = embedding.weight.detach()
    resized = nn.Embedding(max(rows, len(old)), old.shape[1], dtype=old.dtype, device=old.device)
    resized.weight.data[: len(old)] = old
    if value is not None:
        resized.weight.data[len(old) :] = value
    return resized


@mistake(
    "Your new rows differ from one another, so they are not all the mean. Often they are random: "
    "a fresh `nn.Embedding` starts so, and noise added to the mean does the same."
)
def random_new_rows(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    return _filled(embedding, rows, None)


@mistake(
    "Your new rows are zero, so their logit is always 0. Where the real logits are negative, as "
    "GPT-2's mostly are, the new tokens win. Start them at the mean row."
)
def zero_new_rows(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    return _filled(embedding, rows, torch.tensor(0.0))


@mistake(
    "Every number in your new rows is the same, as it is with a bare `mean()` of the whole table. "
    "Take each column's mean: `mean(dim=0)`."
)
def mean_of_everything(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    return _filled(embedding, rows, embedding.weight.detach().mean())


@mistake("Your table is frozen. `from_pretrained` does that unless you pass `freeze=False`.")
def frozen(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    return resize_embedding(embedding, rows).requires_grad_(False)


@mistake("Asked for fewer rows, you drop trained ones. Their ids would then have no row.")
def shrinks(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    weight = resize_embedding(embedding, rows).weight.detach()[:rows]
    return nn.Embedding.from_pretrained(weight, freeze=False)


@mistake(
    "The table loses its dtype. A fresh tensor or `nn.Embedding` is float32, and so is the result "
    "of `.float()`. Pass the old `dtype`, or convert back to it."
)
def loses_the_dtype(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    return resize_embedding(embedding, rows).float()


@mistake(
    "Your table is on the CPU. A fresh tensor or `nn.Embedding` starts there, and copying rows "
    "into it does not move it. Pass the old `device`."
)
def left_on_the_cpu(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    return resize_embedding(embedding, rows).cpu()


@mistake(
    "You put a larger weight into a table that still records its old size. "
    "`nn.Embedding.from_pretrained` reads the size from the weight."
)
def stale_size(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    resized = resize_embedding(embedding, rows)
    resized.num_embeddings = embedding.num_embeddings
    return resized


@mistake(
    "Your code fails when it is asked for fewer rows than the table has. Keep the old size then: "
    "the number of rows to add is never below 0."
)
def negative_growth(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    old = embedding.weight.detach()
    new = old.mean(dim=0).repeat(rows - len(old), 1)
    return nn.Embedding.from_pretrained(torch.cat([old, new]), freeze=False)


@also_right
def copied_into_a_fresh_table(embedding: nn.Embedding, rows: int) -> nn.Embedding:
    count = embedding.num_embeddings
    if rows <= count and embedding.weight.requires_grad:
        return embedding
    resized = nn.Embedding(max(rows, count), embedding.embedding_dim).to(embedding.weight)
    with torch.no_grad():
        resized.weight[:count].copy_(embedding.weight)
        resized.weight[count:] = embedding.weight.sum(0) / count
    return resized
