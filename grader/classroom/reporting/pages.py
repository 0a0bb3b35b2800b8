"""A student's feedback and the class report, as pages that need no script and no network."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader import catalog, cells
from grader.checking import report
from grader.classroom.assignment import QUIZ, Paper, tidy
from grader.classroom.folder import TEMPLATES
from grader.classroom.reporting.student_grade import Standing

_MOST_BARS = 21


@cache
def _pages() -> Environment:
    pages = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(
        sentence=lambda text: Markup(report.sentence_html(text)),
        verdict=lambda verdict: Markup(report.as_html(verdict)),
        points=lambda points: f"{tidy(round(points, 2))}",
        section=catalog.section_of,
        check_id=cells.check_grade_id,
    )
    return pages


def feedback_page(standing: Standing, comments: Mapping[str, str]) -> str:
    page = _pages().get_template("feedback.html")
    return page.render(s=standing, lesson=standing.paper.lesson, comments=comments, QUIZ=QUIZ)


@dataclass
class _Tally:
    """An exercise or a quiz question, across the class."""

    section: str = ""
    statuses: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)
    says: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Row:
    student: str
    name: str
    link: str
    points: float | None
    held: str
    flags: list[str]
    notes: list[str]


def _spread(scores: list[float], most: float) -> list[tuple[str, int]]:
    """A label and a count for each band of scores."""
    top = max([most, *scores])
    width = max(1, math.ceil((top + 1) / _MOST_BARS))
    counts = Counter(int(max(score, 0) // width) for score in scores)
    starts = range(0, int(top) + 1, width)
    return [(f"{start}{'+' * (width > 1)}", counts[start // width]) for start in starts]


def class_report(paper: Paper, standings: Iterable[Standing], notes: Iterable[str] = ()) -> str:
    """`standings` is read once and not kept, so a large class need not fit in memory."""
    exercises = {name: _Tally(catalog.section_of(name)) for name in paper.points}
    questions: dict[str, _Tally] = defaultdict(_Tally)
    rows = []
    for s in standings:
        result, marked = s.result, s.result.marked
        link = f"../feedback/{quote(result.key)}/{paper.lesson.stem}/{paper.lesson.stem}.html"
        remarks = ["Late."] * bool(result.late) + marked.notes + result.intake_notes
        rows.append(_Row(result.student, result.name, link, s.points, s.held, s.flags, remarks))
        for verdict, _, _ in s.exercises():
            tally = exercises[verdict.name]
            tally.statuses[verdict.status] += 1
            if verdict.mistake:
                tally.mistakes[verdict.mistake] += 1
                tally.says[verdict.mistake] = verdict.advice
        for question in marked.quiz if paper.quiz_points else ():
            tally = questions[question.question]
            tally.section = question.section
            tally.statuses[question.status] += 1
            tally.mistakes.update({belief for belief, _ in question.misconceptions})
    scores = [row.points for row in rows if row.points is not None]
    return (
        _pages()
        .get_template("report.html")
        .render(
            paper=paper,
            lesson=paper.lesson,
            rows=rows,
            scores=scores,
            median=statistics.median(scores or [0]),
            mean=statistics.fmean(scores or [0]),
            spread=_spread(scores, paper.max_points),
            exercises=exercises,
            questions=questions,
            statuses=report.STATUSES,
            notes=list(notes),
        )
    )
