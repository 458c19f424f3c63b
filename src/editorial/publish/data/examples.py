"""A lesson's cell, made to run in the page: the earlier statements that it needs."""

import ast
from functools import lru_cache
from typing import TypedDict

from editorial.read.exercise import needs_only_numpy
from editorial.read.snippet import Cell, Snippet, first_line, names_defined

_FILES = {"open", "Path", "pathlib", "os", "subprocess", "shutil", "importlib"}
_SCOPES = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Example(TypedDict):
    code: str
    setup: str


def example(snippet: Snippet, cell: Cell) -> Example | None:
    """None if the browser's Python could not run it: that has no other library and no files."""
    earlier = _needed(snippet, cell)
    tree = ast.Module([*earlier, *cell.statements], [])
    uses_files = any(_FILES & _effects(snippet)[statement][0] for statement in tree.body)
    if not cell.statements or uses_files or not needs_only_numpy(tree):
        return None
    lines = snippet.text.split("\n")
    spans = dict.fromkeys((first_line(own) - 1, own.end_lineno) for own in earlier)
    return {"code": cell.code, "setup": "\n".join("\n".join(lines[a:b]) for a, b in spans)}


@lru_cache(maxsize=1)
def _effects(snippet: Snippet) -> dict[ast.stmt, tuple[set[str], set[str]]]:
    """What each statement reads, and what it binds or changes."""
    statements, effects = snippet.statements, {}
    generators = {name for s in statements if _makes_generator(s) for name in names_defined(s)}
    modules = {name for s in statements if isinstance(s, ast.Import) for name in names_defined(s)}
    for statement in statements:
        read, changed = _read(statement), _changed(statement) - modules
        # Each earlier draw moves a generator on, and so decides what a later cell prints.
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            changed |= read & generators
        effects[statement] = read, changed | names_defined(statement)
    return effects


def _needed(snippet: Snippet, cell: Cell) -> list[ast.stmt]:
    before = [statement for statement in snippet.statements if statement.lineno < cell.line]
    wanted: set[str] = set()
    needed = []
    for statement in reversed([*before, *cell.statements]):
        read, changed = _effects(snippet)[statement]
        if statement in cell.statements or wanted & changed:
            wanted = (wanted - _replaced(statement)) | read
            needed.append(statement)
    return [statement for statement in reversed(needed) if statement not in cell.statements]


def _makes_generator(statement: ast.stmt) -> bool:
    value = getattr(statement, "value", None)
    return isinstance(value, ast.Call) and ast.unparse(value.func).endswith(("_rng", "Random"))


def _replaced(statement: ast.stmt) -> set[str]:
    """The names whose earlier values no longer matter."""
    if isinstance(statement, ast.AugAssign | ast.If | ast.While | ast.Try):
        return set()
    return names_defined(statement)


def _changed(node: ast.AST) -> set[str]:
    """The names of what is changed in place, as by `x[0] = 1` or a bare `x.append(1)`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _owner(node.value.func)
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return _owner(node).union(*map(_changed, getattr(node, "elts", ())))
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return set()
    return set[str]().union(*map(_changed, ast.iter_child_nodes(node)))


def _owner(node: ast.AST) -> set[str]:
    if not isinstance(node, ast.Attribute | ast.Subscript):
        return set()
    return {node.value.id} if isinstance(node.value, ast.Name) else _owner(node.value)


def _read(node: ast.AST) -> set[str]:
    """The global names whose values it may use."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = set[str]().union(*map(_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.AugAssign):
        return names | names_defined(node.target)
    if isinstance(node, ast.For):
        return (names - names_defined(node.target)) | _read(node.iter)
    if isinstance(node, _COMPREHENSIONS):
        own = {name for loop in node.generators for name in names_defined(loop.target)}
        return (names - own) | _read(node.generators[0].iter)
    if isinstance(node, _SCOPES):
        own = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        own |= {name for child in ast.iter_child_nodes(node) for name in names_defined(child)}
        return (names - own) | _read(node.args)
    return names
