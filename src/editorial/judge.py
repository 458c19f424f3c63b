"""Judges a solution to a coding part.

This file imports only the standard library, so that the same text can judge in the build, in a
notebook and in a browser.
"""

import ast
import functools
import inspect
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

SOLUTION = "<your code>"
_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp)
_LOOPS_IN_DISGUISE = ("map", "numpy.vectorize", "numpy.frompyfunc", "numpy.apply_along_axis")


class Verdict(NamedTuple):
    status: str  # passed, banned, broken (it does not run) or wrong
    message: str = ""
    score: float | None = None


def judge(code: str, setup: str, checker: str, bans: Sequence[str]) -> Verdict:
    """Run `code` after `setup`, in a namespace of its own, and give it to the checker."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    try:
        if broken := broken_bans(code, setup, bans):
            return Verdict("banned", "\n".join(broken))
        exec(compile(setup, "<given code>", "exec"), namespace)
        exec(compile(code, SOLUTION, "exec"), namespace)
    except Exception as error:
        return _failure(error)
    return run_checker(checker, namespace)


def run_checker(checker: str, namespace: dict[str, Any]) -> Verdict:
    """Call the checker's last function with the names that it asks for."""
    calls: list[tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]] = []
    notes: list[str] = []

    def watched(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            calls[:], notes[:] = [(function, arguments, keywords)], []
            result = function(*arguments, **keywords)
            if result is None and function.__annotations__.get("return", ...) is not None:
                notes.append("It returned None. Is a `return` missing?\n\n")
            return result

        return call

    try:
        tree = ast.parse(checker)
        last = [node for node in tree.body if isinstance(node, ast.FunctionDef)][-1]
        # The snippet may call its checker at the end of the cell; here that is our job.
        tree.body = tree.body[: tree.body.index(last) + 1]
        own: dict[str, Any] = {"__name__": "__main__"}
        exec(compile(tree, "<checker>", "exec"), own)
        required = last.args.args[: len(last.args.args) - len(last.args.defaults)]
        names = [argument.arg for argument in required]
        if missing := [name for name in names if namespace.get(name, ...) is ...]:
            return Verdict("wrong", f"Your code must define `{missing[0]}`.")
        values = [namespace[name] for name in names]
        score = own[last.name](*(watched(v) if inspect.isfunction(v) else v for v in values))
        return Verdict("passed", score=None if score is None else float(score))
    except Exception as error:
        verdict = _failure(error)
        context = "".join([*(_described(*call) for call in calls), *notes])
        return verdict._replace(message=context + verdict.message)


def _described(
    function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> str:
    named = dict(zip(inspect.signature(function).parameters, arguments, strict=False)) | keywords
    lines = [f"{name} = {repr(value)[:600]}" for name, value in named.items()]
    return f"The last call of `{function.__name__}` had:\n" + "\n".join(lines) + "\n\n"


def _failure(error: Exception) -> Verdict:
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


def broken_bans(code: str, setup: str, bans: Sequence[str]) -> list[str]:
    tree = ast.parse(code, SOLUTION)
    allowed = dict(imports(ast.parse(setup)))
    usual = {"np": "numpy", "pd": "pandas", "nn": "torch.nn", "F": "torch.nn.functional"}
    aliases = usual | allowed | dict(imports(tree))
    own = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and _is_stored(node)}
    broken = {
        (getattr(node, "lineno", 1), ban)
        for ban in bans
        for node in ast.walk(tree)
        if not (isinstance(node, ast.Name) and node.id in own)
        and _breaks(node, ban, aliases, set(allowed.values()))
    }
    return [f"Line {line}: this part bans `{ban}`." for line, ban in sorted(broken)]


def _is_stored(node: ast.Name) -> bool:
    return isinstance(node.ctx, ast.Store)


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
    if ban == "@":
        return isinstance(getattr(node, "op", None), ast.MatMult)
    if ban.startswith("."):
        return isinstance(node, ast.Attribute) and node.attr == ban[1:]
    return any(f"{name}.".startswith(f"{in_full(ban)}.") for name in names)
