"""A script in the percent format: its cells, its constants and where its names come from."""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from editorial.findings import Finding, Refused

_MARKER = re.compile(r"#\s?%%[ \t]*(?P<name>.*)")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass
class Cell:
    name: str  # empty for a cell that no page can embed
    line: int  # of its first line of code
    code: str
    statements: list[ast.stmt] = field(default_factory=list)

    @cached_property
    def defines(self) -> set[str]:
        return {name for statement in self.statements for name in names_defined(statement)}

    @cached_property
    def computes(self) -> set[str]:
        """What it defines, other than by importing."""
        own = (
            node for node in self.statements if not isinstance(node, ast.Import | ast.ImportFrom)
        )
        return {name for statement in own for name in names_defined(statement)}

    @cached_property
    def uses(self) -> set[str]:
        return {name for statement in self.statements for name in names_used(statement)}


@dataclass(eq=False)
class Snippet:
    path: str
    text: str = ""
    cells: list[Cell] = field(default_factory=list)

    @cached_property
    def named(self) -> dict[str, Cell]:
        return {cell.name: cell for cell in self.cells if cell.name}

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return [statement for cell in self.cells for statement in cell.statements]

    @cached_property
    def imported(self) -> set[str]:
        return modules_imported(ast.Module(self.statements, []))

    @cached_property
    def constants(self) -> dict[str, list[float]]:
        """The numbers typed into the value of each UPPER_CASE name. Computed ones are results."""
        return {
            name: numbers_in(statement.value)
            for statement in self.statements
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value
            for name in names_defined(statement)
            if name.isupper()
        }


def parse(code: str, mode: str = "exec") -> ast.AST:
    """`ast.parse`, with every way in which it can refuse turned into a SyntaxError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code, mode=mode)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "the code is nested too deeply") from None


def numbers_in(tree: ast.AST) -> list[float]:
    return [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant)
        and isinstance(node.value, int | float)
        and not isinstance(node.value, bool)
    ]


def names_used(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def last_name(node: ast.AST) -> str:
    """`mean` for both `mean` and `np.mean`. Empty for any other expression."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def names_defined(node: ast.AST) -> set[str]:
    """The module-level names that a statement binds."""
    if isinstance(node, _SCOPES):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple | ast.List | ast.Starred):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in names_defined(child)}


def modules_imported(tree: ast.AST) -> set[str]:
    """Full names. `from a import b` gives `a.b` too, in case that is a module."""
    if isinstance(tree, ast.Import):
        return {alias.name for alias in tree.names}
    if isinstance(tree, ast.ImportFrom) and tree.module and not tree.level:
        return {tree.module, *(f"{tree.module}.{alias.name}" for alias in tree.names)}
    statements = (node for node in ast.iter_child_nodes(tree) if not isinstance(node, ast.expr))
    return {module for node in statements for module in modules_imported(node)}


def modules_in(code: str) -> set[str]:
    with suppress(SyntaxError):
        return modules_imported(parse(code))
    return set()


def first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def read_snippet(path: str, text: str) -> Snippet:
    try:
        tree = parse(text)
    except SyntaxError as error:
        raise Refused(Finding(path, error.lineno or 1, f"SyntaxError: {error.msg}")) from None
    assert isinstance(tree, ast.Module)
    lines = text.split("\n")
    markers = _markers(path, lines, tree)
    snippet = Snippet(path, text)
    waiting = tree.body[::-1]
    for (marker, name), end in zip(markers.items(), [*markers, len(lines) + 1][1:], strict=True):
        body = "\n".join(lines[marker : end - 1]).rstrip()
        code = re.sub(r"\A\s*\n", "", body)
        cell = Cell(name, marker + 1 + body.count("\n") - code.count("\n"), code)
        while waiting and waiting[-1].lineno < end:
            cell.statements.append(waiting.pop())
        if code or name:
            snippet.cells.append(cell)
    return snippet


def _markers(path: str, lines: list[str], tree: ast.Module) -> dict[int, str]:
    """The name of the cell that starts after each line. Line 0 starts what precedes them all."""
    within = {
        line: statement
        for statement in tree.body
        for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
    }
    markers = {0: ""}
    names = set()
    for number, line in enumerate(lines, 1):
        if not (match := _MARKER.match(line)):
            continue
        if statement := within.get(number):
            if _in_string(statement, number):
                continue
            message = f"a cell cannot start inside the statement on line {statement.lineno}"
            raise Refused(Finding(path, number, message))
        name = "" if match["name"].startswith("[") else match["name"].strip()
        if name and name in names:
            raise Refused(Finding(path, number, f"there is already a cell named `{name}`"))
        names.add(name)
        markers[number] = name
    return markers


def _in_string(statement: ast.stmt, line: int) -> bool:
    return any(
        node.lineno < line <= (node.end_lineno or 0)
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant | ast.JoinedStr)
    )
