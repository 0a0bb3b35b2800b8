"""Measuring processor time on a clock that may be coarse.

Windows moves its processor clocks once in 15.6 ms. `time.get_clock_info` still reports 1e-7 there,
so the step has to be measured.
"""

import time
from collections.abc import Callable
from functools import cache

Clock = Callable[[], float]

SHORTEST = 1e-7  # no measurement is less, so that any can be divided by
_WINDOWS_TICK = 1 / 64
_PATIENCE = 0.5  # seconds to wait for a clock to move


@cache
def tick(clock: Clock) -> float:
    """The seconds by which `clock` moves at a time."""
    readings, give_up = [clock()], time.perf_counter() + _PATIENCE
    while len(readings) < 4 and time.perf_counter() < give_up:
        if (now := clock()) != readings[-1]:
            readings.append(now)
    return min((b - a for a, b in zip(readings, readings[1:])), default=_WINDOWS_TICK)


def start_timer(clock: Clock | None = None) -> Clock:
    """Returns a function that gives the processor seconds since now, by default the process's.

    The processor's clock is right to within a tick, and the wall clock says where in that range
    the truth lies. So the work need not be repeated, which would let a cache hide its cost.
    """
    clock = clock or time.process_time
    step = tick(clock)
    wall, start = time.perf_counter(), clock()

    def read() -> float:
        used, elapsed = clock() - start, time.perf_counter() - wall
        return max(min(elapsed, used + step), used - step, SHORTEST)

    return read
