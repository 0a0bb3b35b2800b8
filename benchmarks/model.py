"""Lesson 6's training step on the best device here. `benchmarks.gpu` has the rest of its rows."""

from collections.abc import Iterator

from benchmarks.rows import Row
from course.model import find_device
from grader.verifying.benchmark import TRAINING, groups


def rows(quick: bool) -> Iterator[Row]:
    return groups(find_device())[TRAINING]()
