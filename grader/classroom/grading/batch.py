"""`class grade`: take in a download, mark what has changed, and publish the results."""

import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from course.errors import CourseError
from course.syllabus import Lesson
from grader.classroom.folder import ClassFolder, write_if_changed
from grader.classroom.grading import pools
from grader.classroom.grading.results import Marked, Result
from grader.classroom.grading.submission import Packet
from grader.classroom.intake import Layout, Upload, take_in
from grader.classroom.intake.instructor_edits import with_mends
from grader.classroom.reporting.gradebook import open_book
from grader.classroom.reporting.publishing import Publisher, bookkeeping
from grader.classroom.reporting.student_grade import Standing
from grader.classroom.sandbox import walls
from grader.classroom.sandbox.rules import Mode, Rules
from grader.classroom.source_notebooks import prepare
from grader.workspace import find_workspace

# An id of this form is safe as a folder's name on every system, and nbgrader may know it already.
_PLAIN = re.compile(
    r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))[A-Za-z0-9][\w.@-]{0,60}(?<!\.)", re.A
)


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    scheduler: str | None = None
    layout: Layout | None = None
    sandbox: Mode = "auto"
    force: bool = False


def say(text: str) -> None:
    """To standard error. Names come from students, and a control character would act."""
    print("".join(c if c.isprintable() else " " for c in text), file=sys.stderr, flush=True)


def _keys(uploads: tuple[Upload, ...], known: dict[str, tuple[str, str]]) -> Iterator[str]:
    """Each student's id in the gradebook: their own where it can name a folder by itself."""
    taken = {key.casefold(): key for key in known}
    # A roster imported into nbgrader may give the LMS's id beside one of its own.
    enrolled = {lms: key for key, (lms, _) in known.items() if _PLAIN.fullmatch(key)}
    for upload in uploads:
        own, safe = upload.student, upload.folder.name
        if own not in known:
            own = enrolled.get(own, own)
        usable = _PLAIN.fullmatch(own) and taken.setdefault(own.casefold(), own) == own
        # `ab` has no hash in its folder's name, so it needs one here if `Ab` came first.
        yield own if usable else safe if safe != own else f"{safe}+{len(safe)}"


def _packet(upload: Upload) -> Packet:
    files = {name: (upload.folder / name).read_bytes() for name in upload.files}
    return Packet(upload.student, files, (upload.name,))


class _Progress:
    def __init__(self, total: int, settled: int) -> None:
        self.total, self.settled = total, settled  # those needed no run, and took no time
        self.done, self.shown = 0, 0.0
        self.started = time.monotonic()

    def step(self) -> None:
        self.done += 1
        now, last, terminal = time.monotonic(), self.done == self.total, sys.stderr.isatty()
        if last or now - self.shown > (0.2 if terminal else 5):
            self.shown = now
            left = (now - self.started) / self.done * (self.total - self.done)
            rest = f", about {left / 60:.0f} min left" if left > 90 and self.done > 4 else ""
            line = f"Graded {self.settled + self.done} of {self.settled + self.total}{rest}"
            redrawn = f"\r{line:50}" + "\n" * last
            print(redrawn if terminal else f"{line}\n", end="", file=sys.stderr, flush=True)


class _Batch:
    def __init__(self, publisher: Publisher, source: Path, options: Options) -> None:
        self.publisher, self.source, self.options = publisher, source.resolve(), options
        self.folder, self.paper = publisher.folder, publisher.paper
        self.stamps = self.paper.stamps()
        self.warnings: list[str] = []

    def _result(self, upload: Upload, key: str, marked: Marked) -> Result:
        return Result(
            upload.student,
            key,
            upload.name,
            upload.digest,
            self.stamps,
            marked,
            upload.submitted.isoformat() if upload.submitted else None,
            upload.late,
            list(upload.notes),
            dict(upload.bookkeeping),
            self.paper.maxima,
            upload.original,
        )

    def _kept(self, key: str) -> tuple[Path, bool]:
        """A student's folder in `submitted`, and whether that is where the download is."""
        kept = self.folder.of_student("submitted", key, self.paper.lesson)
        return kept, kept.is_relative_to(self.source) or self.source.is_relative_to(kept)

    def current(self, upload: Upload, key: str) -> tuple[Upload, str]:
        return with_mends(upload, self.publisher.results.load(key), *self._kept(key)), key

    def is_done(self, upload: Upload, key: str) -> bool:
        old = self.publisher.results.load(key)
        if old is None:
            return False
        new = self._result(upload, key, old.marked)
        if old.digest != new.digest and (old.submitted or "") > (new.submitted or "~"):
            say(f"{upload.student} keeps the grade of a later attempt than this download's.")
            return True
        current = old.digest == new.digest and set(self.stamps).issubset(old.stamps)
        if not current or old.marked.retry or self.options.force:
            return False
        if replace(new, stamps=old.stamps) != old:  # the same files, handed in again
            self.finish(upload, key, old.marked)
        return True

    def finish(self, upload: Upload, key: str, marked: Marked) -> None:
        result, old = self._result(upload, key, marked), self.publisher.results.load(key)
        # Formgrader lists `submitted`, and there the instructor finds what needs review.
        kept, in_place = self._kept(key)
        if not (in_place or upload.original):
            shutil.rmtree(kept, ignore_errors=True)
            shutil.copytree(upload.folder, kept, dirs_exist_ok=True)
            for name, text in bookkeeping(result).items():
                write_if_changed(kept / name, text)
        self.publisher.publish(result, resubmitted=bool(old and old.digest != result.digest))

    def mark(self, todo: list[tuple[Upload, str]], settled: int) -> None:
        options, paper = self.options, self.paper.dumps()
        hide = (self.folder.root, self.source, find_workspace())
        rules = Rules(self.folder.limits, options.sandbox, tuple(map(str, hide)))
        if options.scheduler:
            opened = pools.dask_pool(paper, rules, options.scheduler, options.jobs)
        else:
            opened = pools.local_pool(
                paper, rules, min(options.jobs or pools.default_jobs(), len(todo))
            )
        with opened as pool:
            if pool.obstacles and options.sandbox == "require":
                raise CourseError(f"A sandbox is required, but {pool.obstacles[0]}.")
            self.warnings = [walls.warning(reason) for reason in pool.obstacles[:1]]
            say(self.warnings[0] if self.warnings else "Each runs in a bubblewrap sandbox.")
            progress = _Progress(len(todo), settled)
            for (upload, key), marked in pool.mark((one, _packet(one[0])) for one in todo):
                self.finish(upload, key, marked)
                progress.step()


def grade(
    folder: ClassFolder, lesson: Lesson, source: Path, options: Options
) -> Iterator[Standing]:
    """Grade a download, and then yield where each of its students stands."""
    work = folder.state / "intake"
    with ExitStack() as stack:
        stack.enter_context(folder.locked())
        stack.callback(shutil.rmtree, work, ignore_errors=True)
        intake = take_in(source, work, assignment=lesson.stem, layout=options.layout)
        book = stack.enter_context(open_book(folder, prepare(folder, lesson)))
        publisher = Publisher(folder, book)
        batch = _Batch(publisher, source, options)
        everyone = list(map(batch.current, intake.uploads, _keys(intake.uploads, book.students())))
        changed = [one for one in everyone if not batch.is_done(*one)]
        say(
            f"Lesson {lesson.number}, {intake.layout} layout: {len(everyone)} handed in, "
            f"{len(everyone) - len(changed)} unchanged, {len(changed)} to grade."
        )
        for note in intake.notes:
            say(note)
        for upload, key in changed:
            if upload.problem:
                batch.finish(upload, key, Marked(problem=upload.problem))
        if todo := [one for one in changed if not one[0].problem]:
            batch.mark(todo, len(changed) - len(todo))
        publisher.refresh([*batch.warnings, *intake.notes])
        for _, key in everyone:
            result = publisher.results.load(key)
            assert result
            yield publisher.standing(result)
