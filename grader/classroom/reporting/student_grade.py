"""Where a student stands: what grading found, with any marks made by hand on top."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from grader import cells
from grader.checking import report
from grader.checking.verdict import Verdict
from grader.classroom.assignment import Paper, tidy
from grader.classroom.grading.results import Result
from grader.classroom.reporting.gradebook import Grade


@dataclass(frozen=True)
class Standing:
    paper: Paper
    result: Result
    grades: dict[str, Grade]

    def earned(self, grade_id: str) -> float | None:
        points = self.grades.get(grade_id, Grade()).points
        return None if points is None else tidy(points)

    @property
    def unmarked(self) -> list[str]:
        return [grade_id for grade_id in self.paper.maxima if self.earned(grade_id) is None]

    @property
    def problem(self) -> str:
        """Why the upload has no score. Marking all of it by hand settles that."""
        return self.result.marked.problem if self.unmarked else ""

    @property
    def points(self) -> float | None:
        """The total so far, which may still lack written answers."""
        return None if self.problem else tidy(sum(self.earned(g) or 0 for g in self.paper.maxima))

    @property
    def held(self) -> str:
        """Why no number may be exported yet."""
        if not self.unmarked:
            return ""
        rest = f"Still to be marked in formgrader: {', '.join(self.unmarked)}."
        if self.problem:
            begun = any(grade.manual is not None for grade in self.grades.values())
            return f"{self.problem} {rest}" if begun else self.problem
        if set(self.unmarked).issubset(question.grade_id for question in self.paper.written):
            return rest
        return "The assignment has changed since this was graded. Run `class grade` again."

    @property
    def flags(self) -> list[str]:
        """What the instructor should look at, although there is a score."""
        old = ", ".join(name for name, grade in self.grades.items() if grade.unconfirmed)
        again = f"The mark made by hand for {old} was kept, but the upload has changed since."
        return [*self.result.marked.flags, *[again] * bool(old)]

    def exercises(self) -> Iterator[tuple[Verdict, float, float]]:
        """Each graded exercise's verdict, its points and its maximum."""
        for name, most in self.paper.points.items():
            if verdict := self.result.marked.verdicts.get(name):
                worth = Verdict(**{**vars(verdict), "max_points": most})
                yield worth, self.earned(cells.check_grade_id(name)) or 0, most

    def as_json(self) -> dict[str, Any]:
        return {
            "student": self.result.student,
            "status": "needs_review" if self.problem else "graded",
            "points": self.points,
            "max_points": self.paper.max_points,
            "exercises": [{**report.as_json(v), "points": got} for v, got, _ in self.exercises()],
        }
