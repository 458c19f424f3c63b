"""The numbers that a page's code starts from, as against those that it merely holds."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isfinite

from editorial.check.passages import part_at
from editorial.read.nodes import Block, Embed, Fence
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.snippet import names_defined, parse

_LONGEST_QUOTE = 70  # characters of a line of code
_LITERAL = re.compile(r"[0-9.][0-9_.]*(?:[eE][-+]?[0-9]+)?")


@dataclass(eq=False)
class _Code:
    """A statement of the snippet, or a piece of code on the page."""

    text: str
    shown_in: set[Part | None]  # None is before the first part
    statement: ast.stmt | None = None

    @cached_property
    def tree(self) -> ast.AST:
        with suppress(SyntaxError):
            return self.statement or parse(self.text)
        return ast.Pass()

    @cached_property
    def assigns(self) -> set[str]:
        is_assignment = self.statement and _assigned(self.statement)
        return names_defined(self.tree) if is_assignment else set()

    @cached_property
    def loads(self) -> set[str]:
        names = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return {name.id for name in names if isinstance(name.ctx, ast.Load)}

    def line(self, number: int) -> str:
        return self.text.split("\n")[number - (self.statement.lineno if self.statement else 1)]


class CodeGivens:
    """Walking every tree would be slow, so the text says first where a number or name may be."""

    def __init__(self, page: Page) -> None:
        shown, lines = _shown_cells(page), page.snippet.text.split("\n")
        self._code = [
            _Code("\n".join(lines[node.lineno - 1 : node.end_lineno]), shown[cell.name], node)
            for cell in page.snippet.cells
            for node in cell.statements
        ]
        for step in page.steps:
            block = step.subject
            shown_in = {part_at(page, block.start)} if isinstance(block, Fence) else set()
            self._code.append(_Code(step.request.code, shown_in))
        self._code += [_Code(part.answer, set()) for part in page.parts if part.formula]
        self._holding: dict[float, list[_Code]] = defaultdict(list)
        for code in self._code:
            for literal in set(_LITERAL.findall(code.text)) - {"."}:
                with suppress(ValueError):
                    self._holding[float(literal)].append(code)
        self._used: dict[str, bool] = {}

    def line_with(self, value: Fraction, part: Part | None) -> str:
        """The line of code that brings this value in, if any. One that names it is preferred."""
        for typed in (value, value * 100) if abs(value) < 10**300 else ():
            holding = self._holding.get(float(abs(typed)), [])
            giving = (code for code in holding if self._gives(code, part))
            for code in sorted(giving, key=lambda code: not code.assigns):
                for number, line in literals(code.tree):
                    text = code.line(line).partition("  #")[0].strip()
                    if number == typed and (typed == value or "percent" in text.lower()):
                        return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
        return ""

    def _gives(self, code: _Code, part: Part | None) -> bool:
        """A number with no name of its own counts only beside the code that holds it."""
        is_near = not code.shown_in.isdisjoint((part, None))
        value = code.statement and _assigned(code.statement)
        if not value:
            return is_near
        if code.shown_in and _is_one_number(value):
            return True
        if is_near and not isinstance(value, ast.List | ast.Tuple | ast.Set | ast.Dict):
            return True
        is_input = is_near or _is_one_number(value) or any(map(str.isupper, code.assigns))
        return is_input and any(map(self._is_used, code.assigns))

    def _is_used(self, name: str) -> bool:
        if name not in self._used:
            self._used[name] = False  # while it is worked out, a name does not use itself
            users = (code for code in self._code if name in code.text and name in code.loads)
            self._used[name] = any(map(self._matters, users))
        return self._used[name]

    def _matters(self, code: _Code) -> bool:
        """A constant that only feeds an unused constant is unused too."""
        is_constant = code.assigns and all(map(str.isupper, code.assigns))
        return not is_constant or any(map(self._is_used, code.assigns))


def literals(tree: ast.AST) -> Iterator[tuple[Fraction, int]]:
    """Each number with its sign, and its line. How a plot looks is no input."""
    waiting = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.UnaryOp(ast.USub(), ast.Constant() as constant):
                yield from ((-value, line) for value, line in literals(constant))
            case ast.Constant(int() | float() as value) if not isinstance(value, bool):
                if isinstance(value, int) or isfinite(value):
                    yield Fraction(value if isinstance(value, int) else repr(value)), node.lineno
            case ast.keyword("figsize" | "lw" | "linewidth" | "dpi" | "fontsize" | "markersize"):
                pass
            case _:
                waiting += reversed(list(ast.iter_child_nodes(node)))


def _shown_cells(page: Page) -> dict[str, set[Part | None]]:
    """Each cell that the reader sees, and in which parts."""
    shown: dict[str, set[Part | None]] = defaultdict(set)
    for node in page.all_nodes:
        if isinstance(node, Embed):
            shown[node.cell].add(part_at(page, node.start))
        elif isinstance(node, Block) and node.name == "solution":
            names = ",".join(map(node.option, ("code", "baseline", "given")))
            for name in filter(None, (name.strip("[] \n") for name in names.split(","))):
                shown[name].add(part_at(page, node.start))
    return shown


def _assigned(statement: ast.stmt) -> ast.expr | None:
    return statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None


def _is_one_number(value: ast.expr) -> bool:
    return isinstance(value.operand if isinstance(value, ast.UnaryOp) else value, ast.Constant)
