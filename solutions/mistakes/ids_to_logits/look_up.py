import torch
from torch import Tensor
from torch.nn import functional as F

from solutions.mistakes import also_right, mistake


@mistake(
    "The values are right, but you build V numbers or more for each id, as one-hot vectors or "
    "copies of the table do. Copying the d numbers of the id's row is enough."
)
def one_hot_product(table: Tensor, ids: Tensor) -> Tensor:
    return F.one_hot(ids, len(table)).to(table.dtype) @ table


@mistake("You flatten the ids and do not restore their shape, so the batch's rows run together.")
def flattened(table: Tensor, ids: Tensor) -> Tensor:
    return table.index_select(0, ids.flatten())


@mistake(
    "Your rows are cut off from the table, by `detach`, `.data` or a copy into a new tensor or "
    "`nn.Embedding`, so the table would never learn."
)
def detached(table: Tensor, ids: Tensor) -> Tensor:
    return table.detach()[ids]


@mistake("You fetch the row before the one asked for. Ids count from 0, as rows do.")
def counts_from_one(table: Tensor, ids: Tensor) -> Tensor:
    return table[ids - 1]


@mistake("Your result is on the CPU though the table is not. Indexing keeps it with the table.")
def left_on_the_cpu(table: Tensor, ids: Tensor) -> Tensor:
    return table.cpu()[ids.cpu()]


@mistake("`view` refuses ids that are a slice of a wider batch. `reshape` takes any tensor.")
def views_the_ids(table: Tensor, ids: Tensor) -> Tensor:
    return table[ids.view(-1)].view(*ids.shape, -1)


@mistake(
    "Your code takes only a flat list of ids, as `index_select` does. Indexing with the whole "
    "tensor takes any shape."
)
def flat_ids_only(table: Tensor, ids: Tensor) -> Tensor:
    return table.index_select(0, ids)


@also_right
def with_the_library(table: Tensor, ids: Tensor) -> Tensor:
    return F.embedding(ids, table)


@also_right
def row_by_row(table: Tensor, ids: Tensor) -> Tensor:
    return torch.stack([table[i] for i in ids.flatten().tolist()]).reshape(*ids.shape, -1)
