"""Judging a "fast" exercise by how its processor time grows, never by the clock on the wall."""

import gc
import time
from collections.abc import Callable

from course.watchdog import Overrun, time_limit

_RESOLUTION = max(time.get_clock_info("thread_time").resolution, 1e-3)
_TRIES = 3


def cpu_seconds(work: Callable[[], object]) -> float:
    """The processor time of one call, repeated if it is too short for the clock."""
    collecting = gc.isenabled()
    gc.disable()  # a collection's cost depends on what else the notebook holds
    try:
        start, calls = time.thread_time(), 0
        while not calls or time.thread_time() - start < 5 * _RESOLUTION:
            work()
            calls += 1
        return (time.thread_time() - start) / calls
    finally:
        if collecting:
            gc.enable()


def within(factor: float, small: Callable[[], object], large: Callable[[], object]) -> bool:
    """Whether `large` takes at most `factor` times as long as `small`, in the best of three tries.

    A try that runs over is cut short, so a slow answer costs little more than a fast one.
    """
    for _ in range(_TRIES):
        allowed = factor * cpu_seconds(small)
        limit = time_limit(allowed + 0.05)
        try:
            with limit:
                if cpu_seconds(large) <= allowed:
                    return True
        except Overrun:
            if not limit.cause:  # it was the case's own limit
                raise
    return False
