from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from solutions.mistakes import also_right, mistake

Ids = Sequence[int]


def _centre(weight: Tensor, unused_ids: Ids) -> Tensor:
    return torch.stack([weight[i] for i in unused_ids]).mean(dim=0)


def _best(scores: Tensor, unused_ids: Ids, k: int) -> list[int]:
    values = scores.tolist()
    return sorted({*range(len(values))} - {*unused_ids}, key=lambda i: -values[i])[:k]


def _cosines(weight: Tensor, unused_ids: Ids) -> Tensor:
    return F.normalize(weight, dim=1) @ _centre(weight, unused_ids)


@also_right
def masked_top_k(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    scores = _cosines(weight.detach(), unused_ids)
    scores[list(unused_ids)] = -torch.inf
    return scores.topk(k).indices.tolist()


@mistake(
    "It looks as if you rank by dot product, which favours long rows. Divide by their lengths."
)
def dot_product(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return _best(weight @ _centre(weight, unused_ids), unused_ids, k)


@mistake("It looks as if you rank by distance. Only the direction counts: use the cosine.")
def by_distance(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return _best(-(weight - _centre(weight, unused_ids)).norm(dim=1), unused_ids, k)


@mistake("The farthest rows come first. A larger cosine is closer, so sort in descending order.")
def farthest_first(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return _best(-_cosines(weight, unused_ids), unused_ids, k)


@mistake("The unused ids are in your list. They are known already: leave them out.")
def unused_kept(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return _best(_cosines(weight, unused_ids), [], k)


@mistake("You take `k` ids and then drop the unused ones, which leaves too few. Drop them first.")
def cut_before_dropping(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return [i for i in unused_kept(weight, unused_ids, k) if i not in unused_ids]


@mistake("The rows are scaled to length 1 before the mean is taken. Average them as they are.")
def normalised_before_the_mean(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return masked_top_k(F.normalize(weight, dim=1), unused_ids, k)


@mistake(
    "It looks as if you give the unused ids a score of 0, but a cosine can be negative, and then "
    "they win. Leave them out, or give them -inf."
)
def unused_scored_zero(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    scores = _cosines(weight.detach(), unused_ids)
    scores[list(unused_ids)] = 0
    return scores.topk(k).indices.tolist()


@mistake("`unused_ids` may be a tuple, which as an index means (row, column). Make it a list.")
def tuple_as_index(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return _best(F.cosine_similarity(weight, weight[unused_ids].mean(dim=0)), unused_ids, k)


@mistake("The ids are still in a tensor. `.tolist()` makes them a list of ints.")
def tensor_not_list(weight: Tensor, unused_ids: Ids, k: int) -> Tensor:
    return torch.tensor(masked_top_k(weight, unused_ids, k), device=weight.device)


@mistake(
    "It looks as if you give the unused ids a score of -1, which a real cosine can equal. "
    "Leave them out, or give them -inf."
)
def unused_scored_minus_one(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    scores = _cosines(weight.detach(), unused_ids)
    scores[list(unused_ids)] = -1
    return scores.topk(k).indices.tolist()


@mistake("These are the right ids, in order of id. Put the closest first.")
def in_order_of_id(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return sorted(masked_top_k(weight, unused_ids, k))


@mistake("It looks as if you drop the cosine's sign. A row that points the other way is far off.")
def sign_dropped(weight: Tensor, unused_ids: Ids, k: int) -> list[int]:
    return _best(_cosines(weight, unused_ids).abs(), unused_ids, k)
