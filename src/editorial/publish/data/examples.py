"""A lesson's cell, made to run in the page: the earlier statements that it needs."""

import ast
from functools import lru_cache
from typing import TypedDict

from editorial.read.exercise import needs_only_numpy
from editorial.read.snippet import Cell, Snippet, first_line, modules_imported, names_defined

_FILES = {"open", "pathlib", "os", "subprocess", "shutil", "importlib"}
_SCOPES = (ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_IN_PLACE = ("shuffle", "fill_diagonal", "at", "put", "copyto")  # change their first argument
_SHARED_GENERATOR = "the generator of a module"  # stands among the names
_Definition = ast.FunctionDef | ast.ClassDef


class Example(TypedDict):
    code: str
    setup: str


def example(snippet: Snippet, cell: Cell) -> Example | None:
    """None if the browser's Python could not run it: that has no other library and no files."""
    earlier = _needed(snippet, cell)
    tree = ast.Module([*earlier, *cell.statements], [])
    used = {module.partition(".")[0] for module in modules_imported(tree)}
    used.update(*(_effects(snippet)[statement][0] for statement in tree.body))
    if not cell.statements or used & _FILES or not needs_only_numpy(tree):
        return None
    lines = snippet.text.split("\n")
    spans = dict.fromkeys((first_line(own) - 1, own.end_lineno) for own in earlier)
    return {"code": cell.code, "setup": "\n".join("\n".join(lines[a:b]) for a, b in spans)}


@lru_cache(maxsize=1)
def _effects(snippet: Snippet) -> dict[ast.stmt, tuple[set[str], set[str]]]:
    """What each statement reads, and what it binds or changes, with the functions that it calls."""
    statements, effects = snippet.statements, {}
    generators = {name for s in statements if _makes_generator(s) for name in names_defined(s)}
    modules = {name for s in statements if isinstance(s, ast.Import) for name in names_defined(s)}
    functions: dict[str, _Definition] = {}
    bases: dict[str, set[str]] = {}  # of each name that may be a view
    for statement in statements:
        read, changed = _read(statement), _changed(statement)
        if isinstance(statement, _Definition):
            functions[statement.name] = statement
        else:
            for function in _reached(read, functions):
                read |= _read(function)
                changed |= _changed_by(function, statement) & read
            # Each earlier draw moves a generator on, and so decides what a later cell prints.
            changed = (changed - modules) | (read & (generators | {_SHARED_GENERATOR}))
            changed |= {base for name in changed for base in bases.get(name, ())}
        if isinstance(statement, ast.Assign):
            viewed = _viewed(statement.value)
            viewed |= {base for name in viewed for base in bases.get(name, ())}
            bases |= dict.fromkeys(names_defined(statement), viewed)
        effects[statement] = read, changed | names_defined(statement) | _configured(statement)
    return effects


def _reached(names: set[str], functions: dict[str, _Definition]) -> list[_Definition]:
    """Those of these names, and all that they call."""
    found = [functions[name] for name in sorted(names & functions.keys())]
    for function in found:
        called = (functions[name] for name in sorted(_read(function) & functions.keys()))
        found += [own for own in called if own not in found]
    return found


def _changed_by(function: _Definition, caller: ast.stmt) -> set[str]:
    """The global names that it changes in place, and the caller's arguments that it does."""
    inside = set[str]().union(*map(_changed, function.body))
    if isinstance(function, ast.ClassDef):
        return set()
    changed = inside & _read(function)
    for call in ast.walk(caller):
        if isinstance(call, ast.Call) and ast.unparse(call.func) == function.name:
            given = zip(function.args.args, call.args, strict=False)
            changed = changed.union(*(_viewed(value) for own, value in given if own.arg in inside))
    return changed


def _viewed(value: ast.expr) -> set[str]:
    """The name whose memory this may share, as in `x`, `x[1:]`, `x.T` or `x.reshape(2, 3)`."""
    match value:
        case ast.Name(id=name):
            return {name}
        case ast.Call(func=ast.Attribute(value=inner, attr="reshape" | "ravel" | "view")):
            return _viewed(inner)
        case ast.Subscript(value=inner) | ast.Attribute(value=inner):
            return _viewed(inner)
    return set()


def _configured(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(module), "set_printoptions" | "seterr"))):
            return {module}
    return set()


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
    if isinstance(statement, ast.For):
        return names_defined(statement.target).union(*map(_replaced, statement.body))
    return names_defined(statement)


def _changed(node: ast.AST) -> set[str]:
    """The names of what is changed in place, as by `x[0] = 1` or a bare `x.append(1)`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        call = node.value
        first = call.args[:1] if getattr(call.func, "attr", "") in _IN_PLACE else []
        return _owner(call.func).union(*map(_viewed, first))
    if isinstance(node, ast.AugAssign):
        return _viewed(node.target)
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
    if isinstance(node, ast.Attribute) and _is_shared_draw(node):
        return names | {_SHARED_GENERATOR}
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


def _is_shared_draw(node: ast.Attribute) -> bool:
    """Such as `random.seed` or `np.random.rand`."""
    owner = getattr(node.value, "attr", getattr(node.value, "id", ""))
    return owner == "random" and node.attr.islower() and node.attr != "default_rng"
