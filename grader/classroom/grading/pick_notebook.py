"""Finding the worked file in an upload by what it holds. Nothing here runs it."""

import ast
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from course.errors import CourseError
from course.syllabus import Lesson
from grader import catalog, cells
from grader.classroom.assignment import Cell
from grader.running.program import Program
from grader.running.reading import code_of, defined_in, parse_cells, read_code, which_lesson

MOST_CODE = 2_000_000  # characters in one file's cells
MOST_RIVALS = 3  # files that are graded when none is plainly the one


@dataclass(frozen=True)
class Candidate:
    name: str
    cells: list[Cell]
    code: list[str]


@dataclass(frozen=True)
class Choice:
    rivals: list[Candidate]  # equally far along: the best score counts
    others: list[str]  # copies of the lesson with less done in them
    unreadable: list[str]  # sentences


def _shape(node: ast.stmt) -> str:
    """A definition without its comments, its docstrings and its layout."""
    return re.sub(r'(?s)""".*?"""', "", ast.unparse(node))


@cache
def _stubs(lesson: Lesson) -> frozenset[str]:
    blank = Program(read_code(lesson.notebook), lesson).statements
    return frozenset(_shape(statement.node) for statement in blank if statement.defines)


def _answered(code: list[str], lesson: Lesson) -> int:
    """How many of the exercises the code has a go at."""
    names = catalog.names(lesson)
    tried: set[str] = set()
    for source in code:
        if not any(name in source for name in names):
            continue
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(source).body
            for node in body:
                if isinstance(node, ast.FunctionDef | ast.ClassDef):
                    tried.update([node.name] * (_shape(node) not in _stubs(lesson)))
                elif isinstance(node, ast.ImportFrom):
                    tried.update(alias.asname or alias.name for alias in node.names)
                elif isinstance(node, ast.Assign) and not isinstance(node.value, ast.Call):
                    tried.update(t.id for t in node.targets if isinstance(t, ast.Name))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            tried |= defined_in(source)
    return len(tried.intersection(names))


def _read(name: str, data: bytes) -> Candidate:
    found = parse_cells(data, name)
    if sum(len(cells.source_of(cell)) for cell in found) > MOST_CODE:
        raise CourseError(f"{name} has more than the limit of {MOST_CODE:,} characters in cells.")
    return Candidate(name, found, code_of(found))


def _uses(user: Candidate, helper: Candidate) -> bool:
    if user is helper or not helper.name.endswith(".py"):
        return False
    module = re.escape(PurePosixPath(helper.name).stem)
    pattern = rf"^[ \t]*(?:from|import|%run) [^#\n]*\b{module}\b"
    return any(re.search(pattern, source, re.MULTILINE) for source in user.code)


def _belongs(candidate: Candidate, lesson: Lesson) -> bool:
    """Whether it is this lesson, alone or pasted together with others."""
    names = catalog.names(lesson)
    defined = defined_in("\n".join(candidate.code)).intersection(names)
    return which_lesson(candidate.code) == lesson or 2 * len(defined) > len(names)


def _what_else(candidate: Candidate, lesson: Lesson) -> str:
    if other := which_lesson(candidate.code):
        return f"{candidate.name} is lesson {other.number}, not lesson {lesson.number}."
    return f"{candidate.name} has none of lesson {lesson.number}'s exercises in it."


def choose(files: Mapping[str, bytes], lesson: Lesson) -> Choice:
    """The file to grade. If a person has to decide, a `CourseError` says why."""
    readable, unreadable = [], []
    for kind in (".ipynb", ".py"):
        for name in sorted((n for n in files if n.endswith(kind)), key=lesson.filename.__ne__):
            try:
                readable.append(_read(name, files[name]))
            except CourseError as error:
                if files[name].strip() or kind == ".ipynb":  # an empty __init__.py is no loss
                    unreadable.append(str(error))
    ours = [candidate for candidate in readable if _belongs(candidate, lesson)]
    if not ours:
        causes = [*unreadable, *(_what_else(candidate, lesson) for candidate in readable)]
        raise CourseError(" ".join(causes[:4]) or "The upload has only empty files in it.")
    mains = [one for one in ours if not any(_uses(other, one) for other in ours)] or ours
    if len(mains) == 1 and not unreadable:
        return Choice(mains, [], [])
    done = {
        one.name: _answered([s for c in ours if c is one or _uses(one, c) for s in c.code], lesson)
        for one in mains
    }
    most = max(done.values())
    if unreadable and not most:
        raise CourseError(f"{' '.join(unreadable[:3])} Beside it is only the untouched lesson.")
    distinct: dict[tuple[str, ...], Candidate] = {}
    for one in mains:
        if done[one.name] == most:
            distinct.setdefault(tuple(one.code), one)
    rivals = list(distinct.values())[: MOST_RIVALS if most else 1]
    graded = {one.name for one in rivals}
    return Choice(rivals, [one.name for one in mains if one.name not in graded], unreadable)
