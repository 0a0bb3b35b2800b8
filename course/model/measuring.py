"""Time and memory, measured so that the figure means the same on a GPU and on the CPU."""

import time
import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from course.clocks import start_timer
from course.model.devices import steady_threads, synchronize
from course.model.tensors import tensors_in


def time_call(
    work: Callable[[], object], device: torch.device, repeats: int = 5, warmups: int = 1
) -> float:
    """The fewest seconds that `work()` takes, after a warm-up, waiting for the device."""
    steady_threads()
    # One CPU thread is timed by its own clock, which stops while other programs have the core.
    alone = device.type == "cpu" and torch.get_num_threads() == 1
    for _ in range(warmups):
        work()
    times = []
    for _ in range(repeats):
        synchronize(device)
        seconds = start_timer(time.thread_time if alone else time.perf_counter)
        work()
        synchronize(device)
        times.append(seconds())
    return min(times)


def _storages(values: Any) -> list[torch.UntypedStorage]:
    return [tensor.untyped_storage() for tensor in tensors_in(values)]


class MemoryMeter(TorchDispatchMode):
    """Counts the bytes of the tensors that are made inside the block, for as long as each lives.

    The CPU has no allocator statistics, and a process's resident size is too noisy to compare.
    This is exact on every device, `meta` included, but for a kernel's private scratch space.
    """

    def __init__(self) -> None:
        super().__init__()
        self.held = self.peak = self.largest = 0

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or torch spends seconds on loading its compiler, only to turn it off

    def _release(self, size: int) -> None:
        self.held -= size

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        given = _storages((args, kwargs))
        for storage in _storages(result):
            if not any(storage is other for other in given):  # a view costs nothing
                given.append(storage)
                self.held += storage.nbytes()
                self.largest = max(self.largest, storage.nbytes())
                weakref.finalize(storage, self._release, storage.nbytes())
        self.peak = max(self.peak, self.held)
        return result


def peak_memory(work: Callable[[], object]) -> int:
    """The most bytes that the tensors made by `work()` hold at once, backward pass included."""
    with MemoryMeter() as meter:
        work()
    return meter.peak
