"""The right grades of a term, worked out with none of the product's code."""

from dataclasses import dataclass, field, replace

CODE, WRITTEN = "code", "written"


@dataclass(frozen=True)
class Upload:
    number: int  # rises with time
    code: str  # "right", "wrong" or "blank"
    written: str
    readable: bool = True


@dataclass(frozen=True)
class Counting:
    """A student's work on one lesson."""

    from_lms: Upload
    graded: Upload  # another, if it came by email
    code_was_run: bool  # it is not while the exercise is dropped

    def work(self, part):
        """What a mark is given for."""
        if not self.graded.readable or (part == CODE and not self.code_was_run):
            return self.graded.number
        return getattr(self.graded, part)

    def automatic_share(self, part):
        if not self.graded.readable:
            return None
        if part == WRITTEN:
            return None if self.graded.written else 0
        return int(self.graded.code == "right") if self.code_was_run else None


@dataclass(frozen=True)
class State:
    """All that `undo` takes back."""

    points: dict  # by lesson and part
    uploads: dict = field(default_factory=dict)  # by lesson and student
    due: dict = field(default_factory=dict)  # by lesson, the last number that is on time

    def with_upload(self, lesson, student, from_lms, graded):
        old = self.uploads.get((lesson, student))
        run = self.points[lesson, CODE] > 0 or bool(
            old and old.graded == graded and old.code_was_run
        )
        new = Counting(from_lms, graded, run)
        return replace(self, uploads=self.uploads | {(lesson, student): new})

    def with_download(self, lesson, download, order_is_known):
        state = self
        for student, upload in download.items():
            old = self.uploads.get((lesson, student))
            if old and old.from_lms == upload:
                state = state.with_upload(lesson, student, upload, old.graded)
            elif not (old and order_is_known and upload.number < old.from_lms.number):
                state = state.with_upload(lesson, student, upload, upload)
        return state

    def without(self, student):
        return replace(self, uploads={k: v for k, v in self.uploads.items() if k[1] != student})


@dataclass
class Model:
    states: list  # the last is today's
    marks: dict = field(default_factory=dict)  # by lesson, student and part: a share, and its work
    ever_counted: set = field(default_factory=set)

    @property
    def now(self):
        return self.states[-1]

    def become(self, state):
        if state != self.now:
            self.states.append(state)
            self.ever_counted |= {counting.graded for counting in state.uploads.values()}

    def grade(self, lesson, student):
        """None if it is held, or nothing is handed in."""
        if not (counting := self.now.uploads.get((lesson, student))):
            return None
        total = 0
        for part in (CODE, WRITTEN):
            if not (points := self.now.points[lesson, part]):
                continue
            automatic = counting.automatic_share(part), counting.work(part)
            share, work = self.marks.get((lesson, student, part), automatic)
            if share is None or work != counting.work(part):
                return None
            total += share * points
        due = self.now.due.get(lesson)
        return 0 if due is not None and counting.from_lms.number > due else total
