"""Where the value of a claim comes from: which cell, and whether any code computed it."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from editorial.read.nodes import Fence
from editorial.read.page import Page
from editorial.read.snippet import last_name, names_defined, names_used, parse
from editorial.step import END, Step

# A typed number is still a typed number after one of these.
_CONVERSIONS = {"float", "int", "bool", "str", "round", "abs", "list", "tuple", "dict", "item"}
_CONVERSIONS |= {"array", "asarray", "tensor", "float32", "float64", "Fraction", "Decimal"}
_CHANGING = {"append", "extend", "insert", "update", "setdefault", "add", "pop", "remove", "sort"}
_CHANGING |= {"reverse", "clear", "fill", "fit", "backward"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Work(IntEnum):
    """How much the code did to reach a value."""

    TYPED = 0
    ARITHMETIC = 1  # on typed numbers alone
    COMPUTED = 2


@dataclass(frozen=True)
class Origin:
    work: Work
    cell: str  # empty if no cell that a page can show has a part in it


@dataclass(frozen=True)
class _Write:
    """A statement that bound or changed a name."""

    order: int
    cell: str
    statement: ast.stmt
    work: Work
    is_scalar: bool = False


def trace_origins(page: Page) -> dict[Step[Any], Origin]:
    """Follows the names through the cells and the page's own blocks, in the order of the run."""
    waiting = defaultdict(list)
    for step in page.steps:
        waiting[step.cell].append(step)
    names, origins = _Names(page.snippet.statements), {}

    def follow(steps: list[Step[Any]]) -> None:
        for step in steps:
            with suppress(SyntaxError):  # the run reports it
                if isinstance(step.subject, Fence):
                    names.run(list(ast.iter_child_nodes(parse(step.request.code))), cell="")
                else:
                    origins[step] = names.origin(parse(step.request.code, "eval"))

    for cell in page.snippet.cells:
        names.run(list(cell.statements), cell.name)
        if cell.name:
            follow(waiting[cell.name])
    follow(waiting[END])
    return origins


class _Names:
    def __init__(self, statements: list[ast.stmt]) -> None:
        self._writes: dict[str, list[_Write]] = {}  # since the name was last bound
        self._count = 0
        functions = [node for node in statements if isinstance(node, _FUNCTIONS)]
        self._functions = {function.name for function in functions}
        self._volatile = {name for function in functions for name in _changed(function)}

    def run(self, statements: list[ast.AST], cell: str) -> None:
        for statement in statements:
            assert isinstance(statement, ast.stmt)
            self._count += 1
            write = _Write(self._count, cell, statement, Work.COMPUTED)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for name in names_defined(statement):
                    self._writes.pop(name, None)
                continue
            if not isinstance(statement, _FUNCTIONS):
                self._change(statement, write)
            self._bind(statement, write)

    def _change(self, statement: ast.stmt, write: _Write) -> None:
        for name in set(_changed(statement)) & self._writes.keys():
            self._writes[name].append(write)
        for name in self._lent(statement) & self._writes.keys():
            last = self._writes[name][-1]
            if not (last.is_scalar or name.isupper()):
                self._writes[name][-1] = replace(last, work=Work.COMPUTED)

    def _lent(self, statement: ast.stmt) -> set[str]:
        """The names passed to the snippet's own functions, which may fill a list in place."""
        return {
            argument.id
            for call in ast.walk(statement)
            if isinstance(call, ast.Call) and last_name(call.func) in self._functions
            for argument in (*call.args, *(keyword.value for keyword in call.keywords))
            if isinstance(argument, ast.Name)
        }

    def _bind(self, statement: ast.stmt, write: _Write) -> None:
        bound = dict.fromkeys(names_defined(statement), write)
        for name, value in _assignments(statement):
            is_scalar = isinstance(value, ast.Constant | ast.UnaryOp)
            bound[name] = replace(write, work=self._work(value), is_scalar=is_scalar)
        self._writes.update((name, [last]) for name, last in bound.items())

    def _work(self, node: ast.AST) -> Work:
        least, inner = Work.TYPED, list(ast.iter_child_nodes(node))
        match node:
            case ast.Name(name) if name in self._writes and name not in self._volatile:
                return self._writes[name][-1].work
            case ast.keyword("requires_grad"):  # an optimiser will change it in place
                return Work.COMPUTED
            case ast.Call(function) if last_name(function) in _CONVERSIONS - self._functions:
                inner = [*node.args, *node.keywords]
                if isinstance(function, ast.Attribute) and not self._is_module(function.value):
                    inner.append(function.value)
            case ast.Name() | ast.Call() | ast.Attribute() | ast.comprehension():
                return Work.COMPUTED
            case ast.IfExp(body=only, orelse=ast.Constant(None)):  # no other value can come out
                inner = [only]
            case ast.BinOp() | ast.Compare():
                least = Work.ARITHMETIC
        return max([least, *map(self._work, inner)])

    def _is_module(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id not in self._writes

    def origin(self, expression: ast.AST) -> Origin:
        used = _free_names(expression) & self._writes.keys()
        results = {name for name in used if not name.isupper()}
        writes = [write for name in results or used for write in self._writers(name, expression)]
        last = max(writes, key=lambda write: write.order, default=None)
        return Origin(self._work(expression), last.cell if last else "")

    def _writers(self, name: str, expression: ast.AST) -> list[_Write]:
        """Of the cells that fill a dictionary, those that name the key that is read."""
        writes = self._writes[name]
        if len(writes) == 1:
            return writes
        keys = _strings(expression)
        return [write for write in writes if keys & _strings(write.statement)] or writes


def _strings(tree: ast.AST) -> set[str]:
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def _free_names(expression: ast.AST) -> set[str]:
    """The `k` of a comprehension or a lambda is not the `k` of some cell."""
    own = set()
    for node in ast.walk(expression):
        if isinstance(node, ast.arg):
            own.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            own.add(node.id)
    return names_used(expression) - own


def _assignments(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        case ast.Assign(targets, value):
            pairs = [(target, value) for target in targets]
        case ast.AnnAssign(target, _, ast.expr() as value):
            pairs = [(target, value)]
        case _:
            return
    for whole, assigned in pairs:
        yield from ((name, assigned) for name in names_defined(whole))


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The names whose objects a statement changes in place, and those that it declares global."""
    for node in ast.walk(statement):
        match node:
            case ast.Global(names):
                yield from names
            case ast.Subscript(owner, ctx=ast.Store()) | ast.Attribute(owner, ctx=ast.Store()):
                yield from _root(owner)
            case ast.Call(ast.Attribute(owner, method)) if method in _CHANGING:
                yield from _root(owner)


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
