"""Made-up submissions, built from the reference answers and the known mistakes."""

import ast
import copy
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from grader import catalog, cells, reference
from grader.classroom.assignment import nbgrader_metadata

Notebook = dict[str, Any]


def right_answer(name: str) -> str:
    return cells.without_markers(reference.answer_source(name))


def _binds(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    return {
        n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }


@cache
def wrong_answers(name: str) -> dict[str, str]:
    """A cell's source for each known mistake that can be written without the right answer."""
    path = Path(str(reference.mistakes_module(name).__file__))
    body = ast.parse(path.read_text(encoding="utf-8")).body
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            marks = ("mistake(", "also_right")
            node.decorator_list = [
                d for d in node.decorator_list if not ast.unparse(d).startswith(marks)
            ]
    earlier, found = set(catalog.names_before(name)) - {name}, {}
    for mistake in reference.mistakes(name):
        needed, wanted = [], {mistake}
        while more := [n for n in body if n not in needed and _binds(n) & wanted - earlier]:
            needed += more
            wanted |= {n.id for node in more for n in ast.walk(node) if isinstance(n, ast.Name)}
        source = "\n\n\n".join(ast.unparse(node) for node in body if node in needed)
        if "from solutions" not in source and name not in wanted:
            found[mistake] = re.sub(rf"\b{mistake}\b", name, source)
    return found


def with_answers(blank: Notebook, answers: Mapping[str, str]) -> Notebook:
    """A released notebook with these sources in the cells of these grade ids."""
    notebook = copy.deepcopy(blank)
    for cell in notebook["cells"]:
        cell["source"] = answers.get(nbgrader_metadata(cell).get("grade_id", ""), cell["source"])
    return notebook


def mixed_class(
    blank: Notebook, names: list[str], size: int, seed: int = 0, slips: float = 0.12
) -> Iterator[bytes]:
    """Notebooks, no two alike. `slips` is the share of answers that are wrong or left blank."""
    rng = Random(seed)
    right = {name: right_answer(name) for name in names}
    for number in range(1, size + 1):
        answers = {}
        for name in names:
            source = right[name]
            if rng.random() < slips:
                # A slow answer takes as long to catch as many students take to grade.
                timed = any(case.timed for case in catalog.cases(name, 0))
                wrong = [] if timed else list(wrong_answers(name).values())[:3]
                if not wrong or rng.random() < 0.2:
                    continue
                source = rng.choice(wrong)
            answers[name] = f"# Student {number:03d}\n{source}"
        notebook = with_answers(blank, answers)
        notebook["metadata"]["authors"] = [{"name": f"Student {number:03d}"}]
        yield json.dumps(notebook).encode()
