"""Marking one upload. This plays the instructor's side, here, on a cluster or in Gradescope."""

import atexit
import re
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from course.errors import CourseError
from grader import catalog, cells
from grader.checking.attempt import Attempt
from grader.checking.expected import Expected, load_expected
from grader.checking.verdict import Verdict, decide
from grader.classroom.assignment import Paper, Written, course_digest, marking
from grader.classroom.grading.pick_notebook import Copy, Choice, choose
from grader.classroom.grading.repeats import repeated_cases
from grader.classroom.grading.results import Marked, Question
from grader.classroom.sandbox.launching import CannotRun, start_runner
from grader.classroom.sandbox.rules import Rules
from grader.classroom.sandbox.student import request
from grader.running.judging import Judge
from grader.running.opening import with_opening
from grader.running.supervisor import NotRun
from grader.running.worker import Job

_INSTALL = re.compile(
    r"""^[ \t]*(?:[!%]|get_ipython\(\)).*\b(?:pip3?|conda|mamba|uv)\b.*\binstall\b""", re.MULTILINE
)


@dataclass(frozen=True)
class Packet:
    """An upload as it travels: no path in it need exist on the machine that marks it."""

    student: str
    files: Mapping[str, bytes]
    aliases: tuple[str, ...] = ()  # other ids that the student may have typed into a quiz


class Marker:
    """Marks uploads one after another, with a sandbox of its own."""

    def __init__(self, paper: Paper, rules: Rules) -> None:
        if course_digest(paper.lesson) != paper.course:
            raise CannotRun("This machine has another version of Token School than the class's.")
        self.paper, self.rules = paper, rules
        names = catalog.names(paper.lesson)
        # A dropped exercise that comes before a graded one may be what makes that one fail.
        self.names = list(names[: max(map(names.index, paper.points), default=-1) + 1])
        self.runner = start_runner(rules, paper.lesson_number, self.names)
        self.visible = {name: load_expected(name) for name in self.names}
        self.hidden = {name: Expected.loads(text) for name, text in paper.hidden.items()}
        self.repeats = {name: repeated_cases(name, e.seed) for name, e in self.hidden.items()}
        self._deadline = 0.0

    def _verdicts(self, work: Copy, files: Mapping[str, bytes]) -> dict[str, Verdict]:
        text = "\n".join(work.code)
        helpers = {
            name: data
            for name, data in files.items()
            if not name.endswith(".ipynb") or PurePosixPath(name).name in text
        }
        # Scratch work must leave time for another copy of the lesson in the same upload.
        half_time = (time.monotonic() + self._deadline) / 2

        def launch(job: Job) -> AbstractContextManager[IO[bytes]]:
            if time.monotonic() > (self._deadline if job.way == "needed" else half_time):
                minutes = self.rules.limits.minutes
                raise NotRun(f"It ran past a submission's limit of {minutes:g} minutes.")
            return self.runner.launch(request(job, helpers))

        code = with_opening(work.code, self.paper.lesson)
        job = Job(self.paper.lesson_number, code, [], str(PurePosixPath(work.name).parent))
        found = Judge(job, self.visible, launch, self.hidden, self.repeats, _decide).findings()
        return {name: found[name].verdict for name in self.paper.points}

    def _score(self, verdicts: Mapping[str, Verdict]) -> float:
        return sum(self.paper.points[n] for n, v in verdicts.items() if v.status == "passed")

    def mark(self, packet: Packet) -> Marked:
        self._deadline = time.monotonic() + 60 * self.rules.limits.minutes
        try:
            choice = choose(packet.files, self.paper.lesson)
            tried = [(one, self._verdicts(one, packet.files)) for one in choice.rivals]
        except CannotRun:
            raise
        except CourseError as error:
            return Marked(problem=str(error))
        work, verdicts = max(tried, key=lambda pair: self._score(pair[1]))
        quiz, flags = self._quiz(work, packet)
        if {verdict.status for verdict in verdicts.values()} == {"not_started"}:
            flags.append(f"No exercise is started in {work.name}. It may be the wrong copy.")
        if choice.unreadable:
            flags.append(f"{work.name} was graded, but: {' '.join(choice.unreadable[:3])}")
        return Marked(
            file=work.name,
            verdicts=verdicts,
            quiz=quiz,
            written={q.grade_id: _written(q, work, self.paper.given) for q in self.paper.written},
            cells=_own_cells(work, self.paper),
            notes=list(_notes(work, choice)),
            flags=flags,
        )

    def _quiz(self, work: Copy, packet: Packet) -> tuple[list[Question], list[str]]:
        if not self.paper.quiz_points:
            return [], []
        from grader.quizzes.graded import mark_quiz, read_answers

        paper, answers = self.paper, read_answers(work.code)
        result = mark_quiz(
            paper.lesson_number, paper.quiz_salt, packet.student, answers, aliases=packet.aliases
        )
        questions = [
            Question(
                q.question,
                q.section,
                q.status,
                q.reply,
                [(found.belief, found.why) for found in q.misconceptions],
                q.note,
            )
            for q in result.questions
        ]
        return questions, list(result.flags)


def _decide(name: str, attempt: Attempt, expected: Expected) -> Verdict:
    try:
        return decide(name, attempt, expected)
    except CourseError as error:
        raise CannotRun(str(error)) from error
    except Exception:  # the attempt came from a student's process, and may have any shape
        advice = "Your answer's results have a form that cannot be compared with the right ones."
        return Verdict(name, "failed", catalog.exercise(name).points, advice=advice)


def _notes(work: Copy, choice: Choice) -> Iterator[str]:
    if rivals := [one.name for one in choice.rivals if one is not work]:
        yield f"{work.name} counts: it scores at least as much as {' and '.join(rivals)}."
    if choice.others:
        yield f"{work.name} was graded, not {', '.join(choice.others[:5])}: it has the work in it."
    if any(map(_INSTALL.search, work.code)):
        yield "A line that installs packages (pip or conda) was skipped."


def _is_given(source: str, given: Sequence[str]) -> bool:
    return cells.source_id(source.strip()) in given


def _written(question: Written, work: Copy, given: Sequence[str]) -> str | None:
    """The answer, "" if it is plainly blank, or None if a person has to look for it."""
    if question.stub is None:
        return None
    sources = [cells.source_of(cell).strip() for cell in work.cells]
    places = [
        at
        for at, cell in enumerate(work.cells)
        if marking(cell).get("grade_id") == question.grade_id or cell.get("id") == question.cell_id
    ] or [at + 1 for at, text in enumerate(sources[:-1]) if text == question.prompt.strip()]
    if not places:
        return None
    parts = []
    for at in places:
        parts.append(sources[at])
        # Students also answer in a new cell under the one that they were given.
        while (at := at + 1) < len(sources) and not _is_given(sources[at], given):
            if marking(work.cells[at]) or work.cells[at].get("cell_type") == "code":
                break
            parts.append(sources[at])
    return "\n\n".join(dict.fromkeys(p for p in parts if p and p != question.stub.strip()))


def _own_cells(work: Copy, paper: Paper) -> list[tuple[str, str]]:
    """The type and the source of each cell that the student wrote or changed."""
    found = [(str(cell.get("cell_type")), cells.source_of(cell)) for cell in work.cells]
    return [cell for cell in found if cell[1].strip() and not _is_given(cell[1], paper.given)]


_idle: list[tuple[object, Marker]] = []
_lock = threading.Lock()


@contextmanager
def _borrow(paper: str, rules: Rules) -> Iterator[Marker]:
    """A marker that no other thread is using. Its sandbox outlives the call, to serve the next."""
    with _lock:
        key, marker = _idle.pop() if _idle else (None, None)
    if marker is None or key != (paper, rules):
        if marker is not None:
            marker.runner.close()
        marker = Marker(Paper.loads(paper), rules)
    try:
        yield marker
    except BaseException:
        marker.runner.close()
        raise
    with _lock:
        _idle.append(((paper, rules), marker))


def mark_packet(paper: str, rules: Rules, packet: Packet) -> Marked:
    """The unit of work that any pool runs. `paper` is `Paper.dumps()`."""
    with _borrow(paper, rules) as marker:
        return marker.mark(packet)


@atexit.register
def close_markers() -> None:
    with _lock:
        while _idle:
            _idle.pop()[1].runner.close()
