"""The verdicts on a saved notebook. An answer passes if it is right at a check, or at the end.

The end is tried first, as it needs only the statements that feed the answers. What does not pass
there is judged again while the notebook runs from the top.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from course.syllabus import Lesson
from grader import catalog
from grader.checking.attempt import Attempt
from grader.checking.expected import Expected, load_expected
from grader.checking.remembering import blame_memory
from grader.checking.verdict import Status, Verdict, blame_earlier, decide
from grader.running.supervisor import Launcher, NotRun, Results, subprocess_launcher, supervise
from grader.running.worker import Job, Task, Way

_UNWRITTEN = ("not_started", "waiting")


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    attempt: Attempt
    job: Job  # which reached it, and can reach it again
    cell: int

    @property
    def passed(self) -> bool:
        return self.verdict.status == "passed"


@dataclass
class Judge:
    job: Job  # its tasks are filled in here
    visible: Mapping[str, Expected]
    launch: Launcher = subprocess_launcher
    hidden: Mapping[str, Expected] = field(default_factory=dict)
    repeats: Mapping[str, list[int]] = field(default_factory=dict)  # hidden cases that are visible
    decide: Callable[[str, Attempt, Expected], Verdict] = decide

    def findings(self) -> dict[str, Finding]:
        """For each exercise a pass, or else the failure that its last check shows."""
        best: dict[str, Finding] = {}
        self._try("needed", best)
        if missing := [name for name in self.visible if name not in best]:
            raise NotRun(f"The notebook's run ended before {missing[0]} was tried.")
        with suppress(NotRun):  # scratch work must not cost what has been found
            # A cell may fail here for want of a file or a package that its author has.
            if self._try("cells", best).cut_short:
                self._try("statements", best)
        verdicts = {name: self._with_memory(best[name]) for name in self.visible}
        return {
            name: replace(best[name], verdict=blame_earlier(v, best[name].attempt, verdicts.get))
            for name, v in verdicts.items()
        }

    def _with_memory(self, found: Finding) -> Verdict:
        name = found.verdict.name

        def run_alone(case: int) -> Attempt:
            task = Task(name, 0, self.visible[name].parameters, only=case)
            job = replace(self.job, code=self.job.code[: found.cell + 1], tasks=[task])
            with suppress(NotRun, IndexError):
                return supervise(job, self.launch).of(name)[0].attempt
            return Attempt()

        return blame_memory(found.verdict, found.attempt, self.visible[name], run_alone)

    def _try(self, way: Way, best: dict[str, Finding]) -> Results:
        names = [name for name in self.visible if name not in best or not best[name].passed]
        tasks = [Task(name, 0, self.visible[name].parameters) for name in names]
        results = supervise(replace(self.job, tasks=tasks, way=way), self.launch)
        job = replace(self.job, way=way, skip=results.fatal)
        for found in self._confirmed(job, results):
            earlier = best.get(found.verdict.name)
            if not earlier or not (earlier.passed or found.verdict.status in _UNWRITTEN):
                best[found.verdict.name] = found
        return results

    def _confirmed(self, job: Job, visible: Results) -> Iterator[Finding]:
        """Each attempt's finding. A pass stands if the same code passes the hidden cases too."""
        found = [
            Finding(self.decide(t.name, t.attempt, self.visible[t.name]), t.attempt, job, t.cell)
            for t in visible.tried
        ]
        passing = {one.verdict.name for one in found if one.passed}
        tasks = [
            Task(name, values.seed, values.parameters, self.repeats.get(name, []))
            for name, values in self.hidden.items()
            if name in passing
        ]
        # The hidden cases get a process of their own, and nothing that it says is shown. So the
        # process whose words do reach the feedback has never had a hidden seed to give away.
        second = supervise(replace(job, tasks=tasks), self.launch)
        attempts = {task.name: iter(second.of(task.name)) for task in tasks}
        for one in found:
            name = one.verdict.name
            again = next(attempts[name], None) if name in attempts else None
            if one.passed and name in self.hidden:
                verdict = self._on_hidden(one, again.attempt if again else Attempt())
                one = replace(one, verdict=verdict)
            yield one

    def _on_hidden(self, visible: Finding, attempt: Attempt) -> Verdict:
        name = visible.verdict.name
        for at in self.repeats.get(name, ()):
            if at < len(attempt.outcomes) and attempt.outcomes[at].kind == "value":
                attempt.outcomes[at] = visible.attempt.outcomes[at]
        if (verdict := self.decide(name, attempt, self.hidden[name])).status == "passed":
            return visible.verdict
        status: Status = "timed_out" if verdict.status == "timed_out" else "failed"
        return replace(verdict, status=status, passed=0, total=0).without_case()


def judge_code(
    code: list[str], lesson: Lesson, folder: str = "", names: Sequence[str] = ()
) -> dict[str, Finding]:
    """Judge a notebook's answers, or those named, on the visible cases."""
    visible = {name: load_expected(name) for name in names or catalog.names(lesson)}
    return Judge(Job(lesson.number, code, [], folder), visible).findings()


def check_code(code: list[str], lesson: Lesson, folder: str = "") -> list[Verdict]:
    return [found.verdict for found in judge_code(code, lesson, folder).values()]
