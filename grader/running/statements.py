"""A cell as top-level statements, each with the global names that it binds and uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

_WRAPPERS = ("time", "capture", "prun")  # magics that only run the code they are given
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_BRANCHING = (ast.If, ast.Try, ast.While, ast.Match)


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    text: str  # normalised: comments and layout are gone
    source: str  # what the node's line numbers refer to
    binds: frozenset[str]
    uses: frozenset[str]
    sets_globals: frozenset[str]  # names that its functions assign through `global`
    reads: frozenset[str]  # of `uses`, those that need a value before it runs
    defers: frozenset[str]  # of `uses`, those that its functions read when they are called
    changes: frozenset[str]  # objects whose items it sets, or whose methods it calls for effect
    calls: frozenset[str]  # functions that it calls for effect

    @property
    def defines(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)

    @property
    def imports(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_conditional(self) -> bool:
        """Whether it may run without binding its names."""
        return bool(self.sets_globals) or isinstance(self.node, _BRANCHING)


def _root(target: ast.expr) -> str | None:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement in about the order that they run. Functions' bodies do not run."""
    yield node
    parts = list(ast.iter_child_nodes(node))
    if isinstance(node, _FUNCTIONS):
        body = node.body if isinstance(node.body, list) else [node.body]
        parts = [part for part in parts if part not in body]
    elif isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value:
        parts.sort(key=lambda part: part is not node.value)
    elif isinstance(node, ast.For | ast.comprehension):
        parts.sort(key=lambda part: part is not node.iter)
    elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        parts.sort(key=lambda part: part not in node.generators)
    for part in parts:
        yield from _in_order(part)


def _effects(statement: ast.stmt, uses: set[str]) -> dict[str, frozenset[str]]:
    found: dict[str, set[str | None]] = {k: set() for k in ("reads", "defers", "changes", "calls")}
    stored = set()
    for node in _in_order(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            stored.add(node.id)
        elif isinstance(node, ast.Name) and node.id not in stored:
            found["reads"].add(node.id)
        elif isinstance(node, ast.AugAssign) and _root(node.target) not in stored:
            found["reads"].add(_root(node.target))
        elif isinstance(node, ast.Attribute | ast.Subscript) and type(node.ctx) is not ast.Load:
            found["changes"].add(_root(node))
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            found["calls" if isinstance(call.func, ast.Name) else "changes"].add(_root(call.func))
        elif isinstance(node, _FUNCTIONS):
            found["defers"].update(n.id for n in ast.walk(node) if isinstance(n, ast.Name))
    return {kind: frozenset(uses.intersection(names)) for kind, names in found.items()}


def _statement(node: ast.stmt, source: str) -> Statement:
    text = ast.unparse(node)
    table = symtable.symtable(text.replace("await ", ""), "<cell>", "exec")  # IPython allows it
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    sets_globals = set()
    inner = table.get_children()
    while inner:
        scope = inner.pop()
        inner += scope.get_children()
        outer = [s for s in scope.get_symbols() if s.is_global()]
        uses |= {s.get_name() for s in outer}
        sets_globals |= {s.get_name() for s in outer if s.is_assigned()}
    if isinstance(node, ast.Assign):  # `table[key] = ...` is part of making `table`
        binds |= {name for target in node.targets if (name := _root(target))}
    if isinstance(node, ast.Delete):
        binds = set()
    return Statement(
        node,
        text,
        source,
        binds=frozenset(binds),
        uses=frozenset(uses),
        sets_globals=frozenset(sets_globals),
        **_effects(node, uses | binds),
    )


def _magic(node: ast.stmt) -> list[str]:
    """The arguments of `get_ipython().run_..._magic(...)`, which is how IPython spells `%`."""
    call = node.value if isinstance(node, ast.Expr) else None
    if isinstance(call, ast.Call) and ast.unparse(call.func).startswith("get_ipython().run_"):
        return [str(arg.value) for arg in call.args if isinstance(arg, ast.Constant)]
    return []


def _parse(source: str) -> Iterator[Statement]:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        source = TransformerManager().transform_cell(source)
        tree = ast.parse(source)
    for node in tree.body:
        name, *arguments = _magic(node) or [""]
        inner = parse_cell(arguments[-1]) if name in _WRAPPERS and arguments else ""
        if not isinstance(inner, str):  # which it is when the magic has options
            yield from inner
        elif name == "run" and arguments and (script := re.search(r"(\w+)\.py\b", arguments[0])):
            yield from _parse(f"from {script[1]} import *")
        else:
            yield _statement(node, source)


@lru_cache(maxsize=2048)
def parse_cell(source: str) -> tuple[Statement, ...] | str:
    """A cell's statements, or a sentence on why it cannot run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(_parse(source))
    except SyntaxError as error:
        line = f": `{error.text.strip()}`" if error.text and error.text.strip() else ""
        return f"{type(error).__name__} on line {error.lineno} ({error.msg}){line}"
    except (ValueError, RecursionError, MemoryError) as error:
        return f"{type(error).__name__} ({error})"


def statements_of(code: Iterable[str]) -> list[Statement]:
    """The statements of all the cells that can run."""
    return [s for cell in map(parse_cell, code) if not isinstance(cell, str) for s in cell]
