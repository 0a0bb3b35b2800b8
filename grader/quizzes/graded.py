"""Graded checkpoint quizzes: all that the classroom calls.

To release a lesson with its quiz on, put `graded_cells(lesson, salt)` into the notebook (or call
`add_graded_quiz`), and take the keys out of the students' package with `write_bundle_banks` or
`bundle_files`. To grade it, give the source of a submission's code cells to `read_answers`, and
the result to `mark_quiz`. No student code runs.

The salt is public: it stands in the notebook. It is any text that differs between classes, and
must not be the class's secret seed.
"""

import json
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from grader.quizzes.bank import load_bank
from grader.quizzes.bundle import bundle_files, write_bundle_banks
from grader.quizzes.draw import digest, pose
from grader.quizzes.identity import is_own_id
from grader.quizzes.keys import explanation
from grader.quizzes.marking import mark
from grader.quizzes.model import LETTERS, Misconception, Posed, Question, UnclearReply
from grader.quizzes.submission import STUDENT, read_answers
from grader.quizzes.views.markup import to_lines

if TYPE_CHECKING:
    from nbformat import NotebookNode

__all__ = [
    "QuestionResult",
    "QuizResult",
    "add_graded_quiz",
    "bundle_files",
    "graded_cells",
    "graded_questions",
    "mark_quiz",
    "pose_quiz",
    "read_answers",
    "variable",
    "write_bundle_banks",
]

TAG = "graded-quiz"


@dataclass(frozen=True)
class QuestionResult:
    question: str  # its id, such as "5.table_size"
    section: str  # the heading to teach again
    status: Literal["right", "wrong", "blank", "unclear"]
    points: float
    max_points: float
    reply: str  # the student's own text: escape it
    misconceptions: tuple[Misconception, ...] = ()  # count them by `belief`; `why` is feedback
    note: str = ""  # why an unclear reply could not be read
    # These two are plain text with `code` in backticks. Show them with their line breaks.
    prompt: str = ""  # the question as this student saw it, then its options, one a line
    explanation: str = ""  # the right answer, and why


@dataclass(frozen=True)
class QuizResult:
    lesson: int
    questions: tuple[QuestionResult, ...]
    flags: tuple[str, ...]  # sentences for the instructor: an id that differs, an unclear reply

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def max_points(self) -> float:
        return sum(question.max_points for question in self.questions)


def graded_questions(lesson: int) -> list[Question]:
    return [question for question in load_bank(lesson).questions if question.graded]


def variable(question: Question) -> str:
    """The name that a student assigns this question's answer to."""
    return f"quiz_{question.lesson}_{question.name}"


def _canonical(student: str) -> str:
    return "".join(unicodedata.normalize("NFKC", student).casefold().split())


def pose_quiz(lesson: int, salt: str, student: str) -> list[Posed]:
    """One student's questions. Case and spaces in the id make no difference."""
    seed = digest(salt, _canonical(student))
    return [pose(question, seed) for question in graded_questions(lesson)]


def graded_cells(lesson: int, salt: str) -> list["NotebookNode"]:
    """The cells of a lesson's graded quiz, with fixed ids and the tag "graded-quiz".

    They carry no nbgrader metadata and never raise. Grading need not run them, so the code cells
    are tagged "demo" too; but give their source to `read_answers` with all the rest.
    """
    from nbformat.v4 import new_code_cell, new_markdown_cell

    arguments = f"{lesson}, salt={json.dumps(salt)}"
    introduction = (
        "## Graded quiz\n\n"
        "These questions count towards your grade, and your numbers are your own. Type the id that "
        "your instructor knows you by, and run the two cells to see them. Put each answer between "
        "its quotes, run the last two cells to see how it is read, and save the notebook."
    )
    code = {
        "student": f'{STUDENT} = ""',
        "questions": (
            "from grader.quizzes.graded_view import confirm_answers, show_questions\n\n"
            f"show_questions({arguments})"
        ),
        "answers": "\n".join(
            f'{variable(question)} = ""  # question {number}'
            for number, question in enumerate(graded_questions(lesson), 1)
        ),
        "confirm": f"confirm_answers({arguments})",
    }
    return [
        new_markdown_cell(introduction, id=f"{TAG}-heading", metadata={"tags": [TAG]}),
        *(
            new_code_cell(source, id=f"{TAG}-{name}", metadata={"tags": [TAG, "demo"]})
            for name, source in code.items()
        ),
    ]


def add_graded_quiz(cells: list["NotebookNode"], lesson: int, salt: str) -> list["NotebookNode"]:
    """A lesson's cells with its graded quiz before the recap, in place of any earlier one."""
    kept = [cell for cell in cells if TAG not in cell.metadata.get("tags", ())]
    recaps = (
        index
        for index, cell in enumerate(kept)
        if cell.cell_type == "markdown" and cell.source.startswith("## Recap")
    )
    place = next(recaps, len(kept))
    return [*kept[:place], *graded_cells(lesson, salt), *kept[place:]]


def _prompt(posed: Posed) -> str:
    options = [f"{letter}. {to_lines(o.text)}" for letter, o in zip(LETTERS, posed.options)]
    return "\n\n".join([to_lines(posed.prompt), "\n".join(options)]).rstrip()


def _result(posed: Posed, reply: str, points: float) -> QuestionResult:
    question = posed.question
    blank = QuestionResult(
        question=question.id,
        section=question.section,
        status="blank",
        points=0,
        max_points=points,
        reply="",
        prompt=_prompt(posed),
        explanation="" if question.withheld else to_lines(explanation(posed)),
    )
    if not reply.strip():
        return blank
    try:
        marked = mark(posed, reply, can_ask=False)
    except UnclearReply as unclear:
        return replace(blank, status="unclear", reply=reply, note=str(unclear))
    if marked.correct:
        return replace(blank, status="right", reply=reply, points=points)
    return replace(blank, status="wrong", reply=reply, misconceptions=marked.misconceptions)


def mark_quiz(
    lesson: int,
    salt: str,
    student: str,
    answers: Mapping[str, str],
    points_each: float = 1,
    aliases: Iterable[str] = (),
) -> QuizResult:
    """Mark what `read_answers` found. Each question scores all of `points_each` or nothing.

    `student` is the LMS's id, and `aliases` any other ids of theirs, such as a login. Answers are
    marked against the numbers that the student saw, which are those of the id that they typed. If
    that id is none of theirs the points stand, and `flags` says so: it may be a slip or a copy.
    """
    typed = answers.get(STUDENT, "").strip()
    results = tuple(
        _result(posed, answers.get(variable(posed.question), ""), points_each)
        for posed in pose_quiz(lesson, salt, typed or student)
    )
    flags, own = [], [student, *aliases]
    if any(result.status != "blank" for result in results):
        if not typed:
            flags.append(f"The quiz has no student id, so it was marked on {student}'s numbers.")
        elif _canonical(typed) not in map(_canonical, own) and not is_own_id(typed, own):
            flags.append(f"The quiz was answered as {typed!r} but handed in by {student!r}.")
    flags += [
        f"The answer {result.reply!r} to {result.question} could not be read."
        for result in results
        if result.status == "unclear"
    ]
    return QuizResult(lesson, results, tuple(flags))
