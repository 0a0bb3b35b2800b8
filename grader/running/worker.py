"""The process in which a saved notebook's answers run. It is given inputs, and no expectations."""

import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from course.syllabus import find_lesson
from grader import catalog, mode
from grader.checking.attempt import Attempt, Outcome, run_cases
from grader.checking.cases import Case
from grader.running.program import IMPORT_SECONDS, Program

Emit = Callable[[dict[str, Any]], None]


@dataclass(frozen=True)
class Task:
    name: str
    seed: int
    parameters: list[str]
    known: list[int] = field(default_factory=list)  # cases whose outcome the grader has already


@dataclass(frozen=True)
class Job:
    lesson: int
    code: list[str]
    tasks: list[Task]
    folder: str = ""  # where the learner's own modules are
    skip: list[int] = field(default_factory=list)  # statements that killed an earlier process

    def dumps(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def loads(cls, text: str) -> "Job":
        data = json.loads(text)
        return cls(**{**data, "tasks": [Task(**task) for task in data["tasks"]]})


def _heartbeat(emit: Emit) -> Callable[[Case, Attempt], float]:
    """Tell the supervisor how long to wait, without a message for each of a thousand cases."""
    sent, allowed = 0.0, 0.0

    def before(case: Case, _attempt: Attempt) -> float:
        nonlocal sent, allowed
        if case.seconds != allowed or time.monotonic() - sent > 0.25:
            sent, allowed = time.monotonic(), case.seconds
            emit({"seconds": allowed})
        return case.seconds

    return before


def work(job: Job, emit: Emit) -> None:
    """Emit an attempt for each task in turn, and before each step the seconds that it may take."""
    mode.GRADING.set(True)
    if job.folder:
        sys.path.append(job.folder)  # last, so that a learner's `grader.py` shadows nothing
    program = Program(job.code, find_lesson(job.lesson))
    module = program.load(
        "notebook",
        catalog.names(program.lesson),
        job.skip,
        lambda at, seconds: emit({"statement": at, "seconds": seconds}),
    )
    for task in job.tasks:
        emit({"task": task.name, "seconds": IMPORT_SECONDS})
        if task.name in program.problems and not hasattr(module, task.name):
            attempt = Attempt([Outcome("unusable", text=program.problems[task.name])])
        else:
            before = _heartbeat(emit)
            for at in task.known:  # the cases are this process's own copy
                catalog.cases(task.name, task.seed)[at].observe = lambda *_: None
            attempt = run_cases(task.name, vars(module), task.parameters, task.seed, before=before)
        emit({"attempt": attempt.to_json(), "seconds": IMPORT_SECONDS})


def serve(job: Job, descriptor: int) -> None:
    """Write the job's events to a file descriptor as lines of JSON, then end the process."""
    channel = os.fdopen(os.dup(descriptor), "w", encoding="ascii")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)

    def emit(event: dict[str, Any]) -> None:
        channel.write(json.dumps(event) + "\n")
        channel.flush()

    try:
        work(job, emit)
    except Exception as error:
        emit({"error": f"{type(error).__name__}: {error}"})
    os._exit(0)  # a thread that an answer left running must not keep the process alive


if __name__ == "__main__":
    serve(Job.loads(sys.stdin.read()), sys.stdout.fileno())
