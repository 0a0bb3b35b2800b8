"""Placing a lesson's quiz questions and interview questions among its cells."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course.syllabus import LESSONS, Lesson
from grader.quizzes.bank import load_bank
from grader.quizzes.model import Interview

_IMPORT = re.compile(r"^from grader import (\([^)]*|.*)\bquiz\b", re.MULTILINE)
_CHECKPOINT = (
    "## Checkpoint\n\n"
    "Answer from memory, and say how sure you are. Nothing here is graded. What you miss comes "
    "back in `token-school review`, starting with what you were sure of."
)
_INTERVIEW = (
    "### In an interview\n\n"
    "Answer each aloud, in about two minutes, before you unfold the model answers."
)
_FINAL = (
    "## Final checkpoint\n\n"
    "Two questions from each of the seven lessons, in no order, since a real problem doesn't say "
    "which lesson it belongs to. Those that you missed before are chosen first."
)


def heading_of(cell: NotebookNode) -> str | None:
    """The title of the section that this cell opens, if it opens one."""
    if cell.cell_type == "markdown" and cell.source.lstrip().startswith("## "):
        return cell.source.lstrip().splitlines()[0][3:].strip()
    return None


def _interview_cell(interview: Interview) -> NotebookNode:
    answers = {"A junior's answer": interview.junior, "What a senior adds": interview.senior}
    # The blank lines make a Markdown renderer go on reading Markdown inside the tags.
    folds = [
        f"<details>\n<summary>{title}</summary>\n\n{text.strip()}\n\n</details>"
        for title, text in answers.items()
    ]
    return new_markdown_cell("\n\n".join([f"**{interview.question.strip()}**", *folds]))


def _quiz_cell(arguments: str) -> NotebookNode:
    return new_code_cell(f"quiz({arguments})", metadata={"tags": ["demo"]})


def add_checkpoints(lesson: Lesson, cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells with each inline question after its section, and the checkpoint before the recap.

    A question whose section is not found joins the checkpoint.
    """
    bank = load_bank(lesson.number)
    headings = [heading_of(cell) for cell in cells]
    recap = headings.index("Recap") if "Recap" in headings else len(cells)
    closing = [new_markdown_cell(_CHECKPOINT)]
    before: dict[int, list[NotebookNode]] = {}
    for question in bank.questions:
        if not question.inline:
            continue
        cell = _quiz_cell(f'{lesson.number}, "{question.name}"')
        if question.section in headings[:recap]:
            start = headings.index(question.section)
            end = next((index for index in range(start + 1, recap) if headings[index]), recap)
            before.setdefault(end, []).append(cell)
        else:
            closing.append(cell)
    closing += [_quiz_cell(str(lesson.number)), new_markdown_cell(_INTERVIEW)]
    closing += map(_interview_cell, bank.interviews)
    if lesson.number == LESSONS[-1].number:
        closing += [new_markdown_cell(_FINAL), _quiz_cell('"final"')]
    before.setdefault(recap, []).extend(closing)
    placed = list(cells)
    for index in sorted(before, reverse=True):
        placed[index:index] = before[index]
    if not any(cell.cell_type == "code" and _IMPORT.search(cell.source) for cell in cells):
        first = next(cell for cell in before[min(before)] if cell.cell_type == "code")
        first.source = f"from grader import quiz\n\n{first.source}"
    return placed
