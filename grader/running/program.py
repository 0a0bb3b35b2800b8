"""The part of a notebook that its answers need.

Demonstrations, scratch work and calls to `check` are never run, however they are tagged: nothing
that an answer uses comes from them. What does feed an answer is run, wherever it stands.
"""

import ast
import hashlib
import linecache
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from types import ModuleType

from course.syllabus import Lesson
from course.watchdog import Overrun, time_limit
from grader import catalog, cells
from grader.checking.silence import silence
from grader.running.reading import defined_in, read_notebook
from grader.running.statements import Statement, parse_cell

STATEMENT_SECONDS = 10.0
IMPORT_SECONDS = 60.0
_ALWAYS = ("sys.path", "sys.setrecursionlimit", "from __future__")


def _statements(code: Iterable[str]) -> list[Statement]:
    return [s for cell in map(parse_cell, code) if not isinstance(cell, str) for s in cell]


@cache
def course_statements(lesson: Lesson, tag: str) -> frozenset[str]:
    """The statements of the blank lesson's cells with this tag, but for its imports."""
    shipped = read_notebook(lesson.notebook)["cells"]
    tagged = (cell for cell in shipped if tag in cell["metadata"].get("tags", ()))
    return frozenset(s.text for s in _statements(map(cells.source_of, tagged)) if not s.imports)


def fingerprint(code: Iterable[str], name: str) -> str:
    """A digest of the last definition of `name`, and of the last of all that it uses."""
    last = {bound: s for s in _statements(code) if not s.imports for bound in s.binds}
    used, pending = {}, [name]
    while pending:
        key = pending.pop()
        if key in last and key not in used:
            used[key] = last[key].text
            pending += last[key].uses
    return hashlib.sha256(ascii(sorted(used.items())).encode()).hexdigest()[:16]


class Program:
    def __init__(self, code: Sequence[str], lesson: Lesson) -> None:
        self.lesson = lesson
        self.statements = _statements(code)
        self.problems: dict[str, str] = {}  # why a name is left undefined
        for source in code:
            if isinstance(error := parse_cell(source), str):
                problem = f"The cell that defines it cannot run: {error}"
                self.problems.update(dict.fromkeys(defined_in(source), problem))

    @property
    def installs(self) -> bool:
        """Whether a cell calls pip or conda. Such a cell is never run."""
        return any(statement.installs for statement in self.statements)

    def needed(self, names: Iterable[str]) -> list[int]:
        """The positions of the statements that these names depend on, in order."""
        demos = course_statements(self.lesson, cells.DEMO)
        setup = course_statements(self.lesson, cells.SETUP)
        exercises = catalog.names(self.lesson)
        everything = dict(enumerate(self.statements))
        own = {at: s for at, s in everything.items() if s.text not in demos}
        chosen = {at for at, s in own.items() if s.text.startswith(_ALWAYS)}
        chosen |= {at for at, s in own.items() if s.imports and s.text.endswith("*")}
        pending = [*names, *(used for at in chosen for used in own[at].uses)]
        seen = set()
        while pending:
            if (name := pending.pop()) in seen:
                continue
            seen.add(name)
            found = [at for at, s in own.items() if name in s.binds]
            if name in exercises:  # `for merge in merges:` is no new answer
                found = [at for at in found if not isinstance(own[at].node, ast.For)]
            elif not found or any(
                not (own[at].defines or own[at].imports or own[at].text in setup) for at in found
            ):
                found += self._feeding(name, own, bound=bool(found))
            found = found or [at for at, s in everything.items() if name in s.binds]
            chosen.update(found)
            pending += [used for at in found for used in everything[at].uses]
        return sorted(chosen)

    def _feeding(self, name: str, own: dict[int, Statement], bound: bool) -> list[int]:
        """Statements that may fill the learner's variable `name`, directly or by a helper."""
        routes = {name} if bound else set()
        for s in own.values():
            if s.defines and (name in s.sets_globals or (bound and name in s.uses)):
                routes |= s.binds.difference(catalog.names(self.lesson))
        return [at for at, s in own.items() if not s.defines and s.uses & routes]

    def load(
        self,
        module_name: str,
        names: Iterable[str],
        skip: Collection[int] = (),
        announce: Callable[[int, float], None] | None = None,
    ) -> ModuleType:
        """Run what `names` need in a new module. A statement that fails is lost alone."""
        module = sys.modules[module_name] = ModuleType(module_name)
        namespace = vars(module)
        exercises = catalog.names(self.lesson)
        with silence():
            for at in self.needed(names):
                statement = self.statements[at]
                answers = {name: namespace.get(name) for name in statement.binds & set(exercises)}
                if at in skip:
                    problem = "it ended or froze the Python process"
                else:
                    seconds = IMPORT_SECONDS if statement.imports else STATEMENT_SECONDS
                    if announce:
                        announce(at, seconds)
                    problem = _run(statement, namespace, f"<{module_name} {at}>", seconds)
                if problem:
                    first_line = statement.text.partition("\n")[0][:80]
                    problem = f"`{first_line}` did not run: {problem}"
                    self.problems.update(dict.fromkeys(statement.binds, problem))
                for name, earlier in answers.items():  # a variable does not replace an answer
                    if callable(earlier) and not callable(namespace.get(name)):
                        namespace[name] = earlier
        return module


def _run(statement: Statement, namespace: dict[str, object], label: str, seconds: float) -> str:
    lines = statement.source.splitlines(keepends=True)
    linecache.cache[label] = (len(statement.source), None, lines, label)
    try:
        code = compile(ast.Module([statement.node], []), label, "exec", dont_inherit=True)
        with time_limit(seconds):
            exec(code, namespace)
    except Overrun:
        return "it was stopped for using too much time or memory"
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"[:300]
    return ""
