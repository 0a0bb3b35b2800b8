"""Where the tensors live: CUDA, else MPS, else the CPU, and in what precision."""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from course.errors import CourseError
from course.views import show_note


def steady_threads() -> None:
    """Use one CPU thread, unless OMP_NUM_THREADS asks for another number.

    Torch's threads spin while they wait for each other, so when other programs hold the cores,
    two threads can be ten times slower than one. Models this small gain little from more.
    """
    if not os.environ.get("OMP_NUM_THREADS"):
        torch.set_num_threads(1)


def _available() -> list[str]:
    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    names = ["cuda", *(f"cuda:{index}" for index in range(cards))] if cards else []
    if torch.backends.mps.is_available():
        names += ["mps", "mps:0"]
    return [*names, "cpu"]


def find_device(name: str | torch.device | None = None) -> torch.device:
    """The device named here, else the one in TOKEN_SCHOOL_DEVICE, else the best that there is."""
    available = _available()
    wanted = str(name or os.environ.get("TOKEN_SCHOOL_DEVICE", "")).strip().lower()
    if wanted in ("", "auto"):
        return torch.device(available[0])
    if wanted not in available:
        source = "" if name else " (from TOKEN_SCHOOL_DEVICE)"
        raise CourseError(
            f"PyTorch {torch.__version__} finds no device {wanted!r}{source} on this machine. "
            f"Choose from: {', '.join(available)}."
        )
    return torch.device(wanted)


def choose_device(name: str | torch.device | None = None) -> torch.device:
    """`find_device`, for the top of a lesson: it also steadies the threads, and says its choice."""
    device = find_device(name)
    steady_threads()
    precision = str(training_dtype(device)).removeprefix("torch.")
    show_note(f"Running on {describe_device(device)}. Training uses {precision}.")
    return device


def describe_device(device: torch.device) -> str:
    """The device in words, with the card's name."""
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)} (CUDA)"
    if device.type == "mps":
        return "the Apple GPU (MPS)"
    threads = torch.get_num_threads()
    return f"the CPU, {threads} thread{'s' * (threads > 1)}"


def synchronize(device: torch.device) -> None:
    """Wait for the device. A GPU call returns as soon as its work is queued."""
    if device.type == "cuda":
        torch.cuda.synchronize(device)
    elif device.type == "mps":
        torch.mps.synchronize()


def half_dtype(device: torch.device) -> torch.dtype:
    """The device's 16-bit float: bfloat16, or float16 on a GPU that is too old for it."""
    if device.type == "cuda" and torch.cuda.get_device_capability(device)[0] < 8:
        return torch.float16  # cards before Ampere only emulate bfloat16, slowly
    if device.type == "mps" and not torch.backends.mps.is_macos_or_newer(14, 0):
        return torch.float16
    return torch.bfloat16


def training_dtype(device: torch.device) -> torch.dtype:
    """The type in which matrix products run while training: 16 bits on a GPU."""
    half = half_dtype(device)
    # Mixed precision on MPS needs macOS 14, as bfloat16 does.
    too_old = device.type == "mps" and half == torch.float16
    return torch.float32 if device.type == "cpu" or too_old else half


def mixed_precision(
    device: torch.device, dtype: torch.dtype | None = None
) -> AbstractContextManager[Any]:
    """Run matrix products in `dtype`, by default the device's own, while weights stay float32."""
    dtype = dtype or training_dtype(device)
    return nullcontext() if dtype == torch.float32 else torch.autocast(device.type, dtype)
