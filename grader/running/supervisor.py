"""Keeping a worker going, so that a hang or a crash costs only the exercise that caused it."""

import json
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from typing import IO, Any

from course.errors import CourseError
from course.syllabus import Lesson
from course.watchdog import patience
from grader import catalog
from grader.checking.attempt import MOST_SECONDS, Attempt, Outcome
from grader.checking.expected import load_expected
from grader.checking.verdict import Verdict, blame_earlier, decide
from grader.running.program import IMPORT_SECONDS
from grader.running.worker import Job, Task

# Starts a worker on a job and gives its stream of events. Leaving the block kills the worker.
Launcher = Callable[[Job], AbstractContextManager[IO[bytes]]]

_LONGEST_EVENT = 1 << 25  # bytes
_MOST_SKIPPED = 20  # statements
_DIED = "Your answer ended the Python process: it crashed, ran out of memory or called `exit`."


@contextmanager
def subprocess_launcher(job: Job) -> Iterator[IO[bytes]]:
    """A plain child process, for checking one's own notebook. It is no sandbox."""
    command = [sys.executable, "-P", "-m", "grader.running.worker"]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=job.folder or None)
    assert process.stdin and process.stdout
    try:
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(job.dumps().encode("ascii"))
        yield process.stdout
    finally:
        process.kill()
        process.wait()


def _events(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    """A worker's events until it dies or talks nonsense. Silence raises `TimeoutError`."""
    lines: queue.Queue[bytes] = queue.Queue(maxsize=2)
    done = threading.Event()

    def read() -> None:
        with stream:
            line = b"\n"
            while line and not done.is_set():
                lines.put(line := stream.readline(_LONGEST_EVENT))

    threading.Thread(target=read, daemon=True).start()
    seconds = IMPORT_SECONDS
    try:
        while True:
            # A little longer than the worker's own watchdog waits, which can say more.
            event = json.loads(lines.get(timeout=patience(seconds) + 2))
            seconds = max(0.0, min(float(event.get("seconds", 0)), IMPORT_SECONDS))
            yield event
    except queue.Empty:
        raise TimeoutError from None
    except (ValueError, TypeError, AttributeError, RecursionError):
        return
    finally:
        done.set()
        while not lines.empty():
            lines.get()


def _follow(stream: IO[bytes], wanted: int, attempts: list[Attempt]) -> int | None:
    """Collect attempts. If the worker is lost while loading, return the statement it was on."""
    statement, running, started = None, False, time.monotonic()
    lost = Outcome("unusable", text=_DIED)
    try:
        for event in _events(stream):
            if "error" in event and not running:
                raise CourseError(f"The notebook could not be run: {event['error']}")
            if "statement" in event and not running:
                statement = int(event["statement"])
            running = running or "task" in event
            if "attempt" in event:
                attempts.append(Attempt.from_json(event["attempt"]))
                started = time.monotonic()
                if len(attempts) == wanted:
                    return None
            if time.monotonic() - started > patience(IMPORT_SECONDS + MOST_SECONDS):
                raise TimeoutError
    except TimeoutError:
        lost = Outcome("frozen")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    if running:
        attempts.append(Attempt([lost]))
    elif statement is None:
        raise CourseError("The process that runs the notebook did not start.")
    return None if running else statement


def supervise(job: Job, launch: Launcher = subprocess_launcher) -> list[Attempt]:
    """An attempt for each task of the job, from as many workers as it takes."""
    attempts: list[Attempt] = []
    skip: list[int] = []
    while len(attempts) < len(job.tasks):
        with launch(replace(job, tasks=job.tasks[len(attempts) :], skip=skip)) as stream:
            fatal = _follow(stream, len(job.tasks), attempts)
        if fatal is not None:
            skip = [*skip, fatal]
        if len(skip) > _MOST_SKIPPED:
            raise CourseError("The notebook's own code keeps ending the process that runs it.")
    return attempts


def decide_lesson(attempts: Mapping[str, Attempt], first: Mapping[str, Verdict]) -> list[Verdict]:
    """The verdicts in order, each failure pointing to a wrong earlier answer that it calls."""
    return [blame_earlier(verdict, attempts[name], first.get) for name, verdict in first.items()]


def check_code(code: list[str], lesson: Lesson, folder: str = "") -> list[Verdict]:
    """Grade a notebook's code on the visible cases."""
    names = catalog.names(lesson)
    tasks = [Task(name, 0, load_expected(name).parameters) for name in names]
    attempts = dict(zip(names, supervise(Job(lesson.number, code, tasks, folder))))
    return decide_lesson(
        attempts, {name: decide(name, attempts[name], load_expected(name)) for name in names}
    )
