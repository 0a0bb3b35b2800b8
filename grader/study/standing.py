"""Where a learner stands, from the progress file and the notebooks as they are now."""

from dataclasses import dataclass

from course.errors import CourseError
from course.syllabus import LESSONS, Lesson
from grader import catalog
from grader.progress import Progress
from grader.quizzes.bank import question_ids
from grader.quizzes.study import due_for_review
from grader.running.opening import with_opening
from grader.running.outline import Outline, fingerprint
from grader.running.reading import read_code
from grader.workspace import notebook_path


@dataclass(frozen=True)
class Standing:
    lesson: Lesson
    statuses: dict[str, str]  # a verdict's status, or "stale" for a pass whose answer has changed
    solutions_seen: list[str]
    questions: int
    answered: int
    right: int  # at the latest attempt

    @property
    def unfinished(self) -> list[str]:
        return [name for name, status in self.statuses.items() if status != "passed"]


def _statuses(lesson: Lesson, progress: Progress) -> dict[str, str]:
    statuses = dict.fromkeys(catalog.names(lesson), "not_started")
    checked = {name: progress.results[name] for name in statuses if name in progress.results}
    if not checked:
        return statuses
    path = notebook_path(lesson)
    try:
        code, saved = read_code(path), path.stat().st_mtime
    except CourseError:
        code, saved = [], 0.0
    outline, blank = Outline(with_opening(code, lesson), lesson), read_code(lesson.notebook)
    for name, result in checked.items():
        now = outline.fingerprints(name)
        # A notebook last saved before the check does not hold the answer that was checked.
        if saved < result.time or result.fingerprint in now:
            statuses[name] = result.status
        elif now != {fingerprint(blank, name)}:
            statuses[name] = "stale" if result.status == "passed" else result.status
    return statuses


def standing(lesson: Lesson, progress: Progress) -> Standing:
    questions = question_ids(lesson.number)
    latest = [progress.answers[key][-1] for key in questions if progress.answers.get(key)]
    seen = [name for name in catalog.names(lesson) if name in progress.solutions_seen]
    right = sum(answer.correct for answer in latest)
    return Standing(lesson, _statuses(lesson, progress), seen, len(questions), len(latest), right)


def next_lesson(progress: Progress) -> Lesson:
    """The first lesson with an exercise left, or else the last."""
    return next((each for each in LESSONS if standing(each, progress).unfinished), LESSONS[-1])


def next_step(standings: list[Standing], progress: Progress) -> str:
    for each in standings:
        number = each.lesson.number
        for name in each.unfinished:
            if each.statuses[name] == "stale":
                return f"Check `{name}` again in lesson {number}: it has changed since it passed."
            verb = "Write" if each.statuses[name] == "not_started" else "Finish"
            return f"{verb} `{name}` in lesson {number}, under “{catalog.section_of(name)}”."
        if each.answered < each.questions:
            return f"Take lesson {number}'s checkpoint, there or with `token-school quiz {number}`."
        if due_for_review(progress.answers, number):
            return f"Go over what you missed in lesson {number}, with `token-school review`."
    return "All is done. `token-school quiz final` mixes the seven lessons, with new numbers."
