"""The pretend GPU accepts what CUDA accepts and refuses what CUDA refuses."""

import copy
from contextlib import nullcontext

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

from course.model import LanguageModel
from course.model.pretend import PretendGPU


def in_context(x):
    with torch.device(x.device):
        return torch.ones(3) + x


def assigned(x):
    y = x.clone()
    y[:2] = torch.ones(2)
    y[torch.tensor([True, False, False])] = 2.0
    return y


def assigned_by_index(x):
    x[torch.tensor([0, 1])] = torch.ones(2)


def swapped_data(x):
    table = nn.Embedding(3, 1)
    table.weight.data = x[:, None]
    return table.weight


def gradient(x):
    device = x.device
    x.requires_grad_()
    y = checkpoint(lambda t: (t * torch.ones(3, device=device)).exp(), x, use_reentrant=False)
    y.sum().backward()
    return x.grad + x


def bad_gradient(x):
    class Double(torch.autograd.Function):
        @staticmethod
        def forward(ctx, t):
            return t * 2

        @staticmethod
        def backward(ctx, grad):
            return grad * torch.full((3,), 2.0)

    Double.apply(x.requires_grad_()).sum().backward()


ENDS_ON_GPU = {
    "device": lambda x: torch.ones(3, device=x.device) + x,
    "device string": lambda x: torch.ones(3, device=str(x.device)) + x,
    "device type": lambda x: torch.ones(3, device=x.device.type) + x,
    "rebuilt device": lambda x: torch.ones(3, device=torch.device(x.device)) + x,
    "device number": lambda x: torch.ones(3).to(x.get_device()) + x,
    "to": lambda x: torch.ones(3).to(x.device) + x,
    "to with dtype": lambda x: torch.ones(3).to(x.device, torch.float16) + x,
    "to by keyword": lambda x: torch.ones(3).to(dtype=x.dtype, device=x.device) + x,
    "to tensor": lambda x: torch.ones(3).to(x) + x,
    "type_as": lambda x: torch.ones(3).type_as(x) + x,
    "type": lambda x: torch.ones(3).type(x.type()) + x,
    "is_cuda": lambda x: (torch.ones(3).cuda() if x.is_cuda else torch.ones(3)) + x,
    "new": lambda x: x.new_ones(3) + x.new_tensor([1, 2, 3]) + x.new([1, 2, 3]),
    "like": lambda x: torch.full_like(x, 2) + x,
    "like elsewhere": lambda x: torch.ones_like(torch.ones(3), device=x.device) + x,
    "as_tensor": lambda x: torch.as_tensor(torch.ones(3), device=x.device) + torch.as_tensor(x),
    "context": in_context,
    "cast": lambda x: x.to(torch.float16).float() + x,
    "scalar": lambda x: torch.where(x > 1, x, torch.tensor(0.0)) + torch.tensor(1.0),
    "cpu index": lambda x: x[torch.tensor([0, 2])],
    "mask index": lambda x: x[x > 0],
    "item": lambda x: x * x[1].item() * x.tolist()[0],
    "round trip": lambda x: torch.from_numpy(x.cpu().numpy()).to(x.device),
    "copy": lambda x: torch.empty_like(x).copy_(torch.ones(3)),
    "assignment": assigned,
    "deep copy": lambda x: copy.deepcopy(x) + copy.deepcopy(nn.Parameter(x)),
    "module": lambda x: nn.Linear(3, 3).to(x.device)(x),
    "module to tensor": lambda x: nn.Linear(3, 3).to(x)(x),
    "built there": lambda x: nn.Linear(3, 3, device=x.device)(x),
    "skip_init": lambda x: nn.utils.skip_init(nn.Linear, 3, 3, device=x.device)(x),
    "data": swapped_data,
    "distribution": lambda x: torch.distributions.Categorical(logits=x).sample(),
    "gradient": gradient,
    "model": lambda x: LanguageModel(8).to(x.device)(x.long()[None]),
}
ENDS_ON_CPU = {
    "cpu": lambda x: x.cpu() + torch.ones(3),
    "list": lambda x: torch.tensor([x[0], x[1]]),
    "copied out": lambda x: torch.empty(3).copy_(x),
    "module": lambda x: nn.Linear(3, 3).to(x.device).cpu().weight,
}
REFUSED = {
    "sum": lambda x: x + torch.ones(3),
    "gpu scalar": lambda x: x[0] + torch.ones(3),
    "legacy": lambda x: x + torch.FloatTensor([1, 2, 3]),
    "from numpy": lambda x: x + torch.from_numpy(np.ones(3)),
    "dropped move": lambda x: (y := torch.ones(3), y.to(x.device), y + x),
    "cat": lambda x: torch.cat([x, torch.ones(1)]),
    "mask": lambda x: x.masked_fill(torch.arange(3) > 1, 0),
    "embedding": lambda x: F.embedding(torch.tensor([0]), x[:, None]),
    "gpu index": lambda x: torch.ones(9)[x.long()],
    "assignment": assigned_by_index,
    "module": lambda x: nn.Linear(3, 3)(x),
    "numpy": lambda x: x.numpy(),
    "backward": bad_gradient,
}


@pytest.fixture(params=["pretend", pytest.param("real", marks=pytest.mark.gpu)])
def run(request):
    card = request.getfixturevalue("gpu") if request.param == "real" else None
    if card and card.type != "cuda":
        pytest.skip("the pretend GPU is compared with CUDA, and there is none on this machine")

    def where(snippet):
        with nullcontext(card) if card else PretendGPU() as gpu:
            return snippet(torch.tensor([1.0, 2.0, 3.0], device=gpu)).device.type

    return where


@pytest.mark.parametrize("name", ENDS_ON_GPU)
def test_right_placement_is_accepted(run, name):
    assert run(ENDS_ON_GPU[name]) == "cuda"


@pytest.mark.parametrize("name", ENDS_ON_CPU)
def test_what_leaves_the_gpu_says_so(run, name):
    assert run(ENDS_ON_CPU[name]) == "cpu"


@pytest.mark.parametrize("name", REFUSED)
def test_wrong_placement_is_refused(run, name):
    with pytest.raises((RuntimeError, TypeError), match="device|cuda"):
        run(REFUSED[name])
