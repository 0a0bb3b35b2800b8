"""The hooks around each cell: restore what it needs, and put a sentence in place of a traceback."""

import difflib
import re
import traceback
from collections.abc import Callable, Iterable
from types import TracebackType
from typing import Any

import grader
from course.colab import in_colab
from course.errors import CourseError
from course.syllabus import NOTEBOOKS, Lesson
from course.views import shell, show_note
from grader import catalog, cells, mode
from grader.exercise_kit.outcome import learners_lines
from grader.kernel.catching_up import Gap
from grader.kernel.history import Execution, History
from grader.kernel.screen import Screen, look, sent_with_cell
from grader.running.outline import course_names, course_statements, free_names

# Each in JupyterLab's menus, and in Colab's.
_RUN_ABOVE = {False: "Run, then Run All Above Selected Cell", True: "Runtime, then Run before"}
_RESTART = {False: "Kernel, then Restart Kernel", True: "Runtime, then Restart session"}
_LIBRARY = re.compile("(?:site|dist)-packages")  # the second is Debian's, and so Colab's
_MOST_NAMED = 6
_ABSENT = object()


def code_names(names: list[str]) -> str:
    shown = [f"`{name}`" for name in names[:_MOST_NAMED]]
    if len(names) > _MOST_NAMED:
        shown.append(f"{len(names) - _MOST_NAMED} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


class Companion:
    def __init__(self, kernel: Any) -> None:
        self.kernel = kernel
        self.history = History(kernel.history_manager.input_hist_raw)
        self._running = self.history.runs[-1:]  # `%%time` runs a cell inside a cell
        self._before: dict[str, Any] = {}  # what a running demonstration's names held
        self._stopped = self._said_set_up = False
        self._show_result: Callable[[], None] | None = None  # beside the running cell's guess
        self.is_waiting = False  # the running cell has found that an answer is not ready
        kernel.events.register("pre_run_cell", self._before_cell)
        kernel.events.register("post_run_cell", self._after_cell)
        caught = (NameError, KeyboardInterrupt)
        kernel.set_custom_exc(caught, lambda _, *error, **__: self._say(*error))

    def screen(self, lesson: Lesson | None = None) -> Screen | None:
        source = self._running[0].source if self._running else ""
        return look(self.kernel, source, self.history, lesson)

    def gap(self, screen: Screen, names: Iterable[str], for_answers: bool) -> Gap:
        """A check may stand in the same cell as its answer, so it looks from the cell's end."""
        place = screen.outline.start_of(screen.cell + for_answers)
        return Gap(screen, self.history, self.kernel.user_ns, names, place, exact=for_answers)

    def _say_set_up(self) -> None:
        if not self._said_set_up:
            show_note("The imports are being run for you.")
        self._said_set_up = True

    def close(self, gap: Gap) -> None:
        """Run what the kernel lacks, and say so."""
        if names := gap.close(self._say_set_up):
            source = "as it is on the screen" if gap.screen.live else "from the saved notebook"
            show_note(
                f"The code for {code_names(names)} was run for you, {source}.".replace("`", "")
            )

    def _before_cell(self, info: Any) -> None:
        self._running.append(run := Execution(info.raw_cell))
        if len(self._running) > 1:
            return
        self._before, self._show_result = {}, None
        self._stopped = self.is_waiting = False
        try:
            if screen := self.screen():
                self._prepare(run, screen)
        except KeyboardInterrupt:
            show_note("Interrupted before this cell had what it needs. Run it again.")
        self.history.runs.append(run)
        if guess := sent_with_cell(self.kernel).get("guess"):
            from grader.kernel.guesses import hold_place

            self._show_result = hold_place(guess["cell"], guess["typed"], self.kernel.user_ns)

    def _prepare(self, run: Execution, screen: Screen) -> None:
        lesson, namespace = screen.outline.lesson, self.kernel.user_ns
        demos = course_statements(lesson, cells.DEMO)
        is_demo = any(statement.text in demos for statement in run.statements)
        names = free_names(run.statements)
        if not is_demo:  # the learner's own variables are theirs to manage
            names &= {name for statement in run.statements for name in statement.reads}
            always = {*catalog.names(lesson), *grader.__all__}
            names &= always | (course_names(lesson) - namespace.keys())
        for name in names.intersection(grader.__all__) - namespace.keys():
            namespace[name] = getattr(grader, name)  # not every lesson imports them all
        self.close(gap := self.gap(screen, names, for_answers=False))
        calls_answer = not names.isdisjoint(catalog.names(lesson))
        if calls_answer and names.isdisjoint({"ready", "check"}) and (why := gap.syntax_error()):
            show_note(f"{why}. So this cell cannot use it.".replace("`", ""))
        if is_demo:
            bound = (name for statement in run.statements for name in statement.binds)
            self._before = {name: namespace.get(name, _ABSENT) for name in bound}

    def _after_cell(self, result: Any) -> None:
        if not self._running:
            return
        run = self._running.pop()
        run.failed = result is None or not result.success
        if self._stopped and self._before and not self._running:
            # Half a demonstration, such as a half-trained model, would mislead the next one.
            for name, value in self._before.items():
                self.kernel.user_ns[name] = value
                if value is _ABSENT:
                    del self.kernel.user_ns[name]
            self.history.runs.remove(run)
        if not self._running:
            self._before = {}
            if self._show_result and not (run.failed or self.is_waiting):
                self._show_result()

    def _interrupted(self, error: KeyboardInterrupt) -> str:
        frames = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
        if any(c.co_name == "<module>" and _LIBRARY.search(c.co_filename) for c in frames):
            return f"Interrupted while a library was loading. Choose {_RESTART[in_colab()]}."
        if self._before:
            return "Interrupted. This cell's variables are as before: run it again to finish."
        lines = learners_lines(error)
        return f"Interrupted at {lines[-1]}" if len(lines) > 1 else "Interrupted."

    def missing(self, name: str) -> str:
        """What to run to get a name that has no value, or "" if nothing is known to define it."""
        screen = self.screen()
        gap = self.gap(screen, [name], for_answers=False) if screen else None
        if gap and (advice := gap.syntax_error() or gap.what_to_run(name)):
            return advice
        unseen = not screen or screen.seen < 0
        if unseen and any(name in course_names(lesson) for lesson in NOTEBOOKS):
            return (
                f"`{name}` has not been run since the kernel started. "
                f"Run the cells above this one first: {_RUN_ABOVE[in_colab()]}."
            )
        return ""

    def _undefined(self, error: NameError) -> str:
        if type(error) is not NameError or not error.name:
            return ""
        source = self._running[-1].source if self._running else ""
        asked = rf"\b(?:check|hint|solution|mine|ready|failing_case)\(\s*{error.name}\s*\)"
        try:
            if re.search(asked, source):
                catalog.lesson_of(error.name)
        except CourseError as unknown:
            return str(unknown)
        return self.missing(error.name) or self._misspelt(error.name, error)

    def _misspelt(self, name: str, error: NameError) -> str:
        """Only for the cell's own lines: inside a function, the traceback says more."""
        if not (screen := self.screen()) or len(learners_lines(error)) > 1:
            return ""
        known = sorted(course_names(screen.outline.lesson).union(grader.__all__) - {name})
        near = difflib.get_close_matches(name, known, n=1, cutoff=0.75)
        return f"Nothing is called `{name}`. Did you mean `{near[0]}`?" if near else ""

    def _say(self, kind: type, error: BaseException, trace: TracebackType) -> None:
        if isinstance(error, KeyboardInterrupt):
            sentence = self._interrupted(error)
        else:
            sentence = self._undefined(error) if isinstance(error, NameError) else ""
        self._stopped = bool(sentence)
        if not sentence:
            self.kernel.showtraceback((kind, error, trace))
            return
        # Still an error, so that Run All stops here.
        said = CourseError(sentence)
        self.kernel._showtraceback(CourseError, said, said._render_traceback_())


_companions: dict[int, Companion] = {}


def companion() -> Companion | None:
    """That of the kernel in which a learner is working. It is attached on the first call."""
    kernel = shell()
    if not hasattr(kernel, "kernel") or mode.unattended():
        return None
    if id(kernel) not in _companions:
        _companions[id(kernel)] = Companion(kernel)
    return _companions[id(kernel)]
