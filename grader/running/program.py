"""The part of a notebook that its answers need, as the notebook stands at its end.

Demonstrations, scratch work and calls to `check` are not run, however they are tagged: nothing
that an answer uses comes from them. What does feed an answer is run, wherever it stands.
"""

import __future__

import ast
import linecache
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from types import ModuleType

from course.syllabus import Lesson
from course.watchdog import Overrun, time_limit
from grader import catalog, cells
from grader.checking.silence import silence
from grader.running.outline import SETTINGS, course_statements
from grader.running.reading import defined_in
from grader.running.statements import Statement, parse_cell, statements_of

STATEMENT_SECONDS = 10.0
IMPORT_SECONDS = 60.0


class Program:
    def __init__(self, code: Sequence[str], lesson: Lesson) -> None:
        self.code, self.lesson = list(code), lesson
        self.statements = statements_of(code)
        self.problems: dict[str, str] = {}  # why a name is left undefined
        for source in code:
            if isinstance(error := parse_cell(source), str):
                problem = f"The cell that defines it cannot run: {error}"
                self.problems.update(dict.fromkeys(defined_in(source), problem))

    def needed(self, names: Iterable[str]) -> list[int]:
        """The positions of the statements that these names depend on, in order."""
        demos = course_statements(self.lesson, cells.DEMO)
        setup = course_statements(self.lesson, cells.SETUP)
        exercises = catalog.names(self.lesson)
        everything = dict(enumerate(self.statements))
        own = {at: s for at, s in everything.items() if s.text not in demos}
        chosen = {at for at, s in own.items() if s.text.startswith(SETTINGS)}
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
                    problem = run_statement(statement, namespace, f"<{module_name} {at}>", seconds)
                if problem:
                    first_line = statement.text.partition("\n")[0][:80]
                    problem = f"`{first_line}` did not run: {problem}"
                    self.problems.update(dict.fromkeys(statement.binds, problem))
                for name, earlier in answers.items():  # a variable does not replace an answer
                    if callable(earlier) and not callable(namespace.get(name)):
                        namespace[name] = earlier
        return module


def run_statement(
    statement: Statement, namespace: dict[str, object], label: str, seconds: float
) -> str:
    """Run one statement, and return what stopped it, or ""."""
    lines = statement.source.splitlines(keepends=True)
    linecache.cache[label] = (len(statement.source), None, lines, label)
    try:
        lazy = namespace.get("annotations") is __future__.annotations
        flags = __future__.annotations.compiler_flag if lazy else 0
        code = compile(ast.Module([statement.node], []), label, "exec", flags, dont_inherit=True)
        with time_limit(seconds):
            exec(code, namespace)
    except Overrun:
        return "it was stopped for using too much time or memory"
    except (Exception, SystemExit) as error:
        return f"{type(error).__name__}: {error}"[:300]
    return ""
