"""A cell as top-level statements, each with the global names that it binds and uses."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

_WRAPPERS = ("time", "capture", "prun")  # magics that only run the code they are given
_INSTALLER = re.compile(r"""get_ipython\(\)\.\w+\(['"].*\b(?:pip3?|conda|mamba|uv)\b.*install""")


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    text: str  # normalised: comments and layout are gone
    source: str  # what the node's line numbers refer to
    binds: frozenset[str]
    uses: frozenset[str]
    sets_globals: frozenset[str]  # names that its functions assign through `global`

    @property
    def defines(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)

    @property
    def imports(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def installs(self) -> bool:
        return bool(_INSTALLER.match(self.text))


def _root(target: ast.expr) -> str | None:
    while isinstance(target, ast.Attribute | ast.Subscript):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def _statement(node: ast.stmt, source: str) -> Statement:
    text = ast.unparse(node)
    table = symtable.symtable(text, "<cell>", "exec")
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
    return Statement(node, text, source, *map(frozenset, (binds, uses, sets_globals)))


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
        if name in _WRAPPERS and arguments:
            yield from _parse(arguments[-1])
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
