"""Lesson 6's parts, made of torch's own."""

from torch import Tensor
from torch.nn import functional as F

from course.model.body import Tied


class TiedModel(Tied):
    """An nn.Embedding and an nn.Linear that share one weight."""


def look_up(table: Tensor, ids: Tensor) -> Tensor:
    """The lesson's one-hot product. It gives the right rows, in the way that the exercise bans."""
    return F.one_hot(ids.long(), len(table)).to(table.dtype) @ table
