"""Trying a GPU with real work, and saying why one cannot be used.

PyTorch calls a card available as soon as its driver answers. The build may still have no code for
that card, and the card may be full or broken.
"""

import copy
import os
import shutil
import subprocess
from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from course.model.body import LanguageModel
from course.syllabus import ROOT

NEEDED_BYTES = 1 << 30  # about what lesson 6's core path holds at once
_TOLERANCE = 0.05  # of the gradient's length. bfloat16's rounding comes to under 0.01
_OLDEST_FOR_CUDA_13 = (7, 5)


def _gradient(model: nn.Module, device: torch.device, dtype: torch.dtype) -> Tensor:
    model = copy.deepcopy(model).to(device)
    ids = torch.arange(32, device=device).view(2, 16)
    with nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype):
        logits = model(ids)
    loss = F.cross_entropy(logits.flatten(0, 1).float(), ids.flatten().flip(0))
    parts = torch.autograd.grad(loss, [*model.parameters()])
    return torch.cat([part.flatten() for part in parts]).cpu()  # a fault shows when it is read


@torch.inference_mode(False)
@torch.enable_grad()
def try_out(device: torch.device, dtype: torch.dtype) -> None:
    """Raise unless `device` has room, and gets the CPU's gradients in float32 and in `dtype`."""
    model = LanguageModel(64, d_model=32, layers=1, context=16, tied=False, seed=0)
    expected = _gradient(model, torch.device("cpu"), torch.float32)
    for precision in dict.fromkeys([torch.float32, dtype]):
        error = (_gradient(model, device, precision) - expected).norm() / expected.norm()
        if not error < _TOLERANCE:  # which NaN is not
            raise ArithmeticError(f"its results in {precision} differ from the CPU's")
    if device.type != "cpu":
        torch.empty(NEEDED_BYTES, dtype=torch.uint8, device=device)
        getattr(torch, device.type).empty_cache()


def _get_build(build: str = "") -> str:
    if not (ROOT / "run.py").exists():
        which = f"the {build} build of PyTorch" if build else "a build of PyTorch that fits it"
        return f"Install {which}: see https://pytorch.org/get-started/locally/"
    force = f" To force one, set TOKEN_SCHOOL_TORCH={build} first." if build else ""
    return f"Run `python run.py` again: it picks a build for the card, or says why not.{force}"


def _build_lacks_code(device: torch.device) -> str:
    capability = torch.cuda.get_device_capability(device)
    build = "cu126" if capability < _OLDEST_FOR_CUDA_13 else "cu130"
    has_it = torch.version.cuda == {"cu126": "12.6", "cu130": "13.0"}[build]
    mend = "The course knows of no build that has." if has_it else _get_build(build)
    return (
        f"PyTorch {torch.__version__} has no code for the {torch.cuda.get_device_name(device)} "
        f"(compute capability {capability[0]}.{capability[1]}). {mend}"
    )


def explain(device: torch.device, error: Exception) -> str:
    """What went wrong in `try_out`, and how to mend it."""
    said = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
    if "out of memory" in said or "ALLOC_FAILED" in said:
        return (
            f"It has less than the {NEEDED_BYTES >> 30} GB of free memory that the lessons need. "
            "Shut down other notebooks and programs that use it, and try again."
        )
    if device.type == "mps":
        return f"It failed a short test ({said}). Updating macOS may mend it."
    if "no kernel image" in said or "ARCH_MISMATCH" in said:
        return _build_lacks_code(device)
    return (
        f"It failed a short test ({said}). Restart the kernel, as one fault can spoil the card "
        "until then. If it still fails, update the driver."
    )


def _nvidia_card() -> str:
    """The name of the first card that NVIDIA's driver knows, whatever PyTorch says, or ""."""
    if not (tool := shutil.which("nvidia-smi")):
        return ""
    try:
        listed = subprocess.check_output(
            [tool, "--query-gpu=name", "--format=csv,noheader"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=10,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return listed.decode(errors="replace").strip().partition("\n")[0].strip()


def unseen_card() -> str:
    """For a PyTorch that finds no CUDA: why, if the machine does have a card. Otherwise ""."""
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if hidden or os.environ.get("TOKEN_SCHOOL_TORCH") == "cpu" or not (card := _nvidia_card()):
        return ""
    if torch.version.cuda is None:
        why = "is a build for the CPU only"
    else:
        why = f"cannot reach it. The driver may be too old for CUDA {torch.version.cuda}"
    return f"There is a GPU here ({card}), but PyTorch {torch.__version__} {why}. {_get_build()}"
