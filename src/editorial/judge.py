"""Judges a solution to a coding part.

This file imports only the standard library, so that the same text can judge in the build, in a
notebook and in a browser.
"""

import ast
import contextlib
import functools
import inspect
import io
import math
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

SOLUTION = "<your code>"
_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp)
_LOOPS_IN_DISGUISE = ("map", "numpy.vectorize", "numpy.frompyfunc", "numpy.apply_along_axis")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MATMUL_OPERATOR = ("__matmul__", "__rmatmul__", "__imatmul__", "operator.matmul")
# Whoever bans `matmul` means these too.
_MATMUL_FAMILY = ("matmul", "matvec", "vecmat", "vecdot", "vdot", "multi_dot", "sumprod")
_HARMLESS_MODULES = ("math", "typing", "collections.abc", "__future__")


class Verdict(NamedTuple):
    status: str  # passed, banned, broken (it does not run), overwrites (its input) or wrong
    message: str = ""
    score: float | None = None


class _OverwriteError(Exception):
    pass


def judge(
    code: str, setup: str, checker: str, bans: Sequence[str], may_overwrite: bool = True
) -> Verdict:
    """Run `code` after `setup`, in a namespace of its own, and give it to the checker."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    try:
        names = asked_for(_entry(ast.parse(checker)))
        broken, excused = review_bans(code, setup, bans, names)
        if broken:
            return Verdict("banned", "\n".join(broken))
        exec(compile(setup, "<given code>", "exec"), namespace)
        exec(compile(code, SOLUTION, "exec"), namespace)
    except (Exception, SystemExit) as error:
        return _failure(error)
    verdict = run_checker(checker, namespace, may_overwrite)
    return verdict._replace(message="\n".join(excused)) if verdict.status == "passed" else verdict


def try_out(code: str, setup: str) -> Verdict:
    """Run an example. As at Python's prompt, an expression on a line of its own shows its value."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(setup, "<given code>", "exec"), namespace)
        for statement in ast.parse(code, SOLUTION).body:
            if isinstance(statement, ast.Expr):
                exec(compile(ast.Interactive([statement]), SOLUTION, "single"), namespace)
            else:
                exec(compile(ast.Module([statement], []), SOLUTION, "exec"), namespace)
    except (Exception, SystemExit) as error:
        return _failure(error)
    return Verdict("passed")


def _entry(checker: ast.Module) -> ast.FunctionDef:
    return [node for node in checker.body if isinstance(node, ast.FunctionDef)][-1]


def asked_for(entry: ast.FunctionDef) -> list[str]:
    required = entry.args.args[: len(entry.args.args) - len(entry.args.defaults)]
    return [argument.arg for argument in required]


def _is_scorer(entry: ast.FunctionDef) -> bool:
    return isinstance(entry.body[-1], ast.Return)


class _Watcher:
    """Stands between the checker and the reader's functions, and remembers the last call."""

    def __init__(self) -> None:
        self.guards_input = False
        self._call: tuple[str, dict[str, Any]] | None = None
        self._note = ""

    def watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        parameters = inspect.signature(function).parameters

        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            named = dict(zip(parameters, arguments, strict=False)) | keywords
            before = {n: _copy(value) for n, value in named.items()} if self.guards_input else named
            self._call, self._note = (function.__name__, before), ""
            result = function(*arguments, **keywords)
            if changed := [name for name in named if _differs(named[name], before[name])]:
                raise _OverwriteError(
                    f"Your function changed its input `{changed[0]}`, which the caller still "
                    "needs. Make a new one: `x = x - 1` does, but `x -= 1` and `x[0] = 1` do not."
                )
            if result is None and function.__annotations__.get("return", ...) is not None:
                self._note = "It returned None. Is a `return` missing?\n\n"
            return result

        return call

    def last_call(self) -> str:
        if not self._call:
            return ""
        name, named = self._call
        lines = "".join(f"{key} = {repr(value)[:600]}\n" for key, value in named.items())
        return f"The last call of `{name}` had:\n{lines}\n{self._note}"


def _copy(value: Any) -> Any:
    """Lists and NumPy arrays are copied, and anything else is shared."""
    if type(value) in (list, tuple):
        return type(value)(map(_copy, value))
    return value.copy() if type(value).__name__ == "ndarray" else value


def _differs(value: Any, copy: Any) -> bool:
    if value is copy:
        return False
    if type(value) is not type(copy):
        return True
    if type(value) in (list, tuple):
        return len(value) != len(copy) or any(map(_differs, value, copy))
    if type(value).__name__ == "ndarray":
        return bool(value.shape != copy.shape or value.tobytes() != copy.tobytes())
    return not isinstance(value, int | float | str) or value != copy


def run_checker(checker: str, namespace: dict[str, Any], may_overwrite: bool = True) -> Verdict:
    """Call the checker's last function with the names that it asks for."""
    watcher = _Watcher()
    try:
        tree = ast.parse(checker)
        last = _entry(tree)
        watcher.guards_input = not may_overwrite and not _is_scorer(last)
        # The snippet may call its checker at the end of the cell; here that is our job.
        tree.body = tree.body[: tree.body.index(last) + 1]
        own: dict[str, Any] = {"__name__": "__main__"}
        exec(compile(tree, "<checker>", "exec"), own)
        names = asked_for(last)
        if missing := [name for name in names if namespace.get(name, ...) is ...]:
            return Verdict("wrong", f"Your code must define `{missing[0]}`.")
        values = [namespace[name] for name in names]
        values = [watcher.watched(v) if inspect.isfunction(v) else v for v in values]
        score = own[last.name](*values)
        if score is not None and not math.isfinite(score):
            return Verdict("wrong", f"The score is {score}. Does your answer hold a NaN?")
        return Verdict("passed", score=None if score is None else float(score))
    except (Exception, SystemExit) as error:
        verdict = _failure(error)
        return verdict._replace(message=watcher.last_call() + verdict.message)


def _failure(error: BaseException) -> Verdict:
    if isinstance(error, _OverwriteError):
        return Verdict("overwrites", str(error))
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == SOLUTION]
    if isinstance(error, SyntaxError):
        return Verdict("broken", f"Line {error.lineno}: {type(error).__name__}: {error.msg}")
    if isinstance(error, AssertionError) and not lines:
        text = str(error).strip().replace(" DESIRED:", " EXPECTED:")
        return Verdict("wrong", text or "The result is not the expected one.")
    where = f"Line {lines[-1]}: " if lines else ""
    status = "broken" if isinstance(error, NameError | ImportError) else "wrong"
    return Verdict(status, f"{where}{type(error).__name__}: {error}")


def review_bans(
    code: str, setup: str, bans: Sequence[str], names: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The lines on which the code for `names` breaks a ban, and those that only seem to."""
    tree = ast.parse(code, SOLUTION)
    given = dict(imports(ast.parse(setup)))
    usual = {"np": "numpy", "pd": "pandas", "nn": "torch.nn", "F": "torch.nn.functional"}
    aliases, allowed = usual | given | dict(imports(tree)), set(given.values())
    own, needed = _stored(tree), _needed(tree, names)
    breaches = [
        (statement, node, ban)
        for statement in tree.body
        for node in ast.walk(statement)
        for ban in bans
        if not (isinstance(node, ast.Name) and node.id in own)
        and _breaks(node, ban, aliases, allowed)
    ]
    broken, excused = set(), set()
    for statement, node, ban in breaches:
        breach = (getattr(node, "lineno", 1), ban)
        if statement not in needed:
            excused.add((*breach, "Your solution does not depend on this line"))
        elif ban == "imports" and _is_harmless(node, allowed):
            excused.add((*breach, "This one does none of the work for you"))
        else:
            broken.add(breach)
    said = "Line {}: this part bans `{}`."
    remark = said + " {}, so it passes here. In a contest, leave it out."
    return [said.format(*b) for b in sorted(broken)], [remark.format(*e) for e in sorted(excused)]


def _is_harmless(node: ast.AST, allowed: set[str]) -> bool:
    modules = [*_HARMLESS_MODULES, *allowed & {"numpy"}]
    names = [name for _, name in imports(node)]
    return bool(names) and all(
        not name.endswith("*") and any(_is_within(name, module) for module in modules)
        for name in names
    )


def _is_within(name: str, module: str) -> bool:
    return f"{name}.".startswith(f"{module}.")


def _needed(tree: ast.Module, names: Sequence[str]) -> list[ast.stmt]:
    """The statements that can affect `names`. The others only try the solution out."""
    data = _changeable(tree, names)
    wanted, needed = {*names, "*"}, list[ast.stmt]()
    # A statement that so much as mentions a list may change it.
    while more := [
        statement
        for statement in tree.body
        if statement not in needed and wanted & (_bound(statement) | _mentioned(statement) & data)
    ]:
        needed += more
        wanted.update(*map(_mentioned, more), *map(_bound, more))
    return needed


def _changeable(tree: ast.Module, names: Sequence[str]) -> set[str]:
    """The global names through which a statement could change something without assigning."""
    data = set(names).union(*map(_bound, tree.body)) - {name for name, _ in imports(tree)}
    for node in tree.body:
        is_literal = isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        is_definition = isinstance(node, _DEFINITIONS)
        if is_literal or (is_definition and not _mentioned(node) & data):
            data -= _bound(node)
    return data - ({node.name for node in tree.body if isinstance(node, _DEFINITIONS)} & set(names))


def _stored(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def _bound(node: ast.AST) -> set[str]:
    """The global names that a statement defines, or assigns into."""
    if isinstance(node, _DEFINITIONS):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {name.partition(".")[0] for name, _ in imports(node)}
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
    children = (c for c in ast.iter_child_nodes(node) if not isinstance(c, ast.comprehension))
    return set[str]().union(*map(_bound, children))


def _mentioned(node: ast.AST) -> set[str]:
    """The global names in a statement, but for those that it only prints or asserts."""
    if isinstance(node, ast.Name):
        return {node.id}
    if _only_looks(node):
        return set()
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        inside = list(ast.walk(node))
        local = _stored(node) | {arg.arg for arg in inside if isinstance(arg, ast.arg)}
        local -= {name for n in inside if isinstance(n, ast.Global) for name in n.names}
        local -= _mentioned(node.args)
        return {name.id for name in inside if isinstance(name, ast.Name)} - local
    return set[str]().union(*map(_mentioned, ast.iter_child_nodes(node)))


def _only_looks(node: ast.AST) -> bool:
    is_print = isinstance(node, ast.Call) and ast.unparse(node.func) == "print"
    return is_print or isinstance(node, ast.Assert)


def imports(tree: ast.AST) -> Iterator[tuple[str, str]]:
    """Each imported name, with the full name of what it stands for."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)


def _breaks(node: ast.AST, ban: str, aliases: dict[str, str], allowed: set[str]) -> bool:
    def in_full(dotted: str) -> str:
        head, dot, rest = dotted.partition(".")
        return aliases.get(head, head) + dot + rest

    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    if is_import:
        names = [name for _, name in imports(node)]
    else:
        names = [in_full(ast.unparse(node))] if isinstance(node, ast.Name | ast.Attribute) else []
    if ban == "loops":
        is_loop = isinstance(node, (*_LOOPS, ast.GeneratorExp))
        return is_loop or any(name in _LOOPS_IN_DISGUISE for name in names)
    if ban == "imports":
        return not allowed.issuperset(names) if is_import else "__import__" in names
    attribute = node.attr if isinstance(node, ast.Attribute) else ""
    if ban == "@":
        is_operator = isinstance(getattr(node, "op", None), ast.MatMult)
        return is_operator or any(name in _MATMUL_OPERATOR for name in (attribute, *names))
    if ban.endswith(".matmul"):
        endings = [name.rpartition(".")[2] for name in names if "." in name]
        return any(ending in _MATMUL_FAMILY for ending in endings)
    if ban.startswith("."):
        imported = names if is_import else []
        return attribute == ban[1:] or any(name.endswith(ban) for name in imported)
    return any(_is_within(name, in_full(ban)) for name in names)
