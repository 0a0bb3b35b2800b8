"""Reading a worker's messages, and telling one that hangs from one that is kept from running."""

import json
import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from course.errors import CourseError
from course.watchdog import Stopwatch, patience
from grader.running.program import IMPORT_SECONDS

_LONGEST_EVENT = 1 << 25  # bytes
_POLL = 0.25  # seconds between looks at a silent worker
_MOST_EXCUSED = 30.0  # seconds to wait for a worker that is suspended or gets no processor


class Disturbed(CourseError):
    """The run failed in a way that may be this machine's fault, so it says nothing of the code."""


class Clock:
    """The time that a worker has had: none passes while it, or this process, is held up."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.stopwatch = Stopwatch(gap=2 * _POLL)
        self._read = 0.0
        self._used: dict[int, float] = {}  # processor seconds, by process

    def _usable(self, passed: float) -> float:
        """How much of this time the processes below this one could use."""
        import psutil

        states, before, self._used = set(), self._used, {}
        # A sandbox does not say which process is the worker, so all of them are asked.
        with suppress(psutil.Error, OSError):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    states.add(process.status())
                    self._used[process.pid] = sum(process.cpu_times()[:2])
        if psutil.STATUS_STOPPED in states:
            return 0.0
        used = sum(now - before.get(pid, now) for pid, now in self._used.items())
        # Windows and macOS call a process "running" even while it sleeps.
        if psutil.LINUX and states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}:
            return max(0.0, min(passed, patience(used) - patience(0)))
        return passed

    def advance(self, silent: bool = False) -> None:
        before, self._read = self._read, self.stopwatch.read()
        passed = self._read - before
        self.seconds += self._usable(passed) if silent else passed


def _next_line(lines: "queue.Queue[bytes]", seconds: float, clock: Clock) -> bytes:
    clock.advance()
    start, began = clock.seconds, clock.stopwatch.read()
    while clock.seconds - start < seconds:
        if clock.stopwatch.read() - began > seconds + _MOST_EXCUSED:
            raise Disturbed(
                "The process that runs the notebook was suspended, or had no processor."
            )
        with suppress(queue.Empty):
            return lines.get(timeout=_POLL)
        # Looking at the processes is slow, and most silences are short.
        clock.advance(silent=clock.seconds - start > 1)
    raise TimeoutError


def events(stream: IO[bytes], clock: Clock) -> Iterator[dict[str, Any]]:
    """A worker's events until it dies or talks nonsense. Silence raises `TimeoutError`."""
    lines: queue.Queue[bytes] = queue.Queue(maxsize=2)
    done = threading.Event()

    def read() -> None:
        # A worker that dies before it has read its job resets the connection.
        with suppress(OSError), stream:
            while not done.is_set() and (line := stream.readline(_LONGEST_EVENT)):
                lines.put(line)
        if not done.is_set():
            lines.put(b"")

    threading.Thread(target=read, daemon=True).start()
    seconds = IMPORT_SECONDS
    try:
        while True:
            # A little longer than the worker's own watchdog waits, which can say more.
            event = json.loads(_next_line(lines, patience(seconds) + 2, clock))
            seconds = max(0.0, min(float(event.get("seconds", 0)), IMPORT_SECONDS))
            yield event
    except (ValueError, TypeError, AttributeError, RecursionError, OverflowError):
        return
    finally:
        done.set()
        while not lines.empty():
            lines.get()
