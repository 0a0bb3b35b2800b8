"""A chapter's `guess` directives, as the cell metadata that the JupyterLab extension reads."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from nbformat import NotebookNode

from course.errors import CourseError

_FORMS = ({"question", "result", "unit"}, {"question", "result", "choices"})


def _marks(cell: NotebookNode) -> dict[str, Any]:
    return cell.metadata.setdefault("token_school", NotebookNode())


def attach(directive: str, following: Sequence[NotebookNode]) -> None:
    """Put a guess on the run of code cells that follows it. The last of them shows the result."""
    question, _, options = directive.partition("\n")
    guess: dict[str, Any] = dict(re.findall(r"^:(\w+): (.+)$", options, re.MULTILINE))
    code = list(takewhile(lambda cell: cell.cell_type == "code", following))
    if not code:
        raise CourseError(f"The guess {question!r} has to stand right above a code cell.")
    if question or guess:
        guess["question"] = question
        if set(guess) not in _FORMS:
            raise CourseError(
                f"The guess {question!r} needs `:result:`, and `:unit:` or `:choices:`."
            )
        if "choices" in guess:
            guess["choices"] = guess["choices"].split(" | ")
        _marks(code[0])["guess"] = guess
    _marks(code[-1])["shows_result"] = True


def hide_answers(found: Sequence[NotebookNode]) -> None:
    """Mark the prose and diagrams under each result, down to the next heading."""
    is_under_result = False
    for cell in found:
        if cell.cell_type == "code":
            is_under_result |= "shows_result" in cell.metadata.get("token_school", ())
        elif cell.source.startswith("#"):
            is_under_result = False
        elif is_under_result:
            _marks(cell)["gives_result"] = True
