"""Lesson 6's training step on the best device here. `benchmarks.gpu` has the rest of its rows."""

from collections.abc import Iterator

from benchmarks import gpu
from benchmarks.rows import Row
from course.model import find_device


def rows(quick: bool) -> Iterator[Row]:
    device = find_device()
    yield from gpu.training_step(device, gpu.CPU_SCALE if device.type == "cpu" else gpu.GPU_SCALE)
