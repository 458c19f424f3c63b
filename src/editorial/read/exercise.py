"""A coding part, made to stand alone: what is given, the starter, the solution and the checker."""

import ast
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from editorial.findings import suggestion
from editorial.judge import asked_for
from editorial.read.nodes import Block, walk
from editorial.read.snippet import (
    Cell,
    Snippet,
    first_line,
    modules_imported,
    names_defined,
    names_used,
)
from editorial.read.source import Source

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass
class Exercise:
    preamble: str  # the snippet's imports and constants that the cells below use
    given: list[Cell]
    solution: Cell
    checker: Cell
    is_scored: bool
    names: list[str]  # what the reader must define
    starter: str
    bans: tuple[str, ...]
    mistakes: dict[Block, str]  # each with the wrong solution that it describes
    metric: Cell | None = None  # the last of `given`, which the reader is meant to call
    plot: str = ""  # code that draws the data, with its imports
    submission: str = ""  # code that writes the contest's file, with its imports and its call

    @cached_property
    def runs_in_browser(self) -> bool:
        return needs_only_numpy(
            ast.parse("\n".join([self.setup, self.solution.code, self.checker.code]))
        )

    @property
    def must_fail(self) -> list[str]:
        """The mistakes, then the starter, unless that is a working baseline."""
        blank = [] if self.starter == self.solution.code else [self.starter]
        return [*self.mistakes.values(), *blank]

    @property
    def setup(self) -> str:
        return "\n\n".join(filter(None, [self.preamble, *(cell.code for cell in self.given)]))


def needs_only_numpy(tree: ast.Module) -> bool:
    """The browser's Python has NumPy and the standard library, and nothing else."""
    packages = {module.partition(".")[0] for module in modules_imported(tree)}
    return packages <= {"numpy", *sys.stdlib_module_names}


def read_exercise(
    source: Source, snippet: Snippet, solution: Block, bans: tuple[str, ...]
) -> Exercise | None:
    def cells(option: str) -> list[Cell]:
        names = re.findall(r"[^\s,\[\]][^,\[\]]*(?<!\s)", solution.option(option))
        for name in names:
            if name not in snippet.named:
                source.report(solution.options[option].start, unknown_cell(snippet, name))
        return [snippet.named[name] for name in names if name in snippet.named]

    role = "scorer" if "scorer" in solution.options else "checker"
    if role not in solution.options:
        return None
    from_baseline = "baseline" in solution.options
    code = cells("baseline" if from_baseline else "code")
    checkers, given = cells(role), cells("given")
    metric = cells("metric")[:1]
    given = [cell for cell in given if cell not in metric] + metric
    if not (solution.option("code") or solution.option("baseline")):
        source.report(solution.start, f"a `{role}` needs `code`: the cell with the solution")
    start = solution.options[role].start
    if len(code) > 1 or len(checkers) > 1:
        source.report(start, f"`code` and `{role}` each name one cell; list the others in `given`")
    if len(code) != 1 or len(checkers) != 1:
        return None
    functions = [node for node in checkers[0].statements if isinstance(node, _FUNCTIONS)]
    parameters = [argument.arg for argument in functions[-1].args.args] if functions else []
    if from_baseline and parameters:
        code = [_entered_as(code[0], parameters[0])]
    names = [name for name in parameters if name in code[0].defines]
    if not names:
        message = f"the last function of `{checkers[0].name}` must take a name that "
        source.report(start, f"{message}`{code[0].name}` defines")
        return None
    return Exercise(
        preamble=_preamble(snippet, [*given, code[0]]),
        given=given,
        solution=code[0],
        checker=checkers[0],
        is_scored=role == "scorer",
        names=names,
        starter=code[0].code if from_baseline else _starter(snippet, code[0], names),
        bans=bans,
        mistakes=_mistakes(source, solution, code[0]),
        metric=next(iter(metric), None),
        plot="".join(with_preamble(snippet, given, cell) for cell in cells("plot")[:1]),
        submission="".join(
            with_preamble(snippet, [*given, code[0]], cell) + _call_of_last_function(cell)
            for cell in cells("submission")[:1]
        ),
    )


def with_preamble(snippet: Snippet, earlier: list[Cell], cell: Cell) -> str:
    known = {name for other in earlier for name in other.defines}
    return f"{_preamble(snippet, [cell], known)}\n\n{cell.code}".strip()


def _call_of_last_function(cell: Cell) -> str:
    """Like a scorer, it asks for what it needs by name."""
    functions = [node for node in cell.statements if isinstance(node, ast.FunctionDef)]
    return "".join(f"\n\n\n{f.name}({', '.join(asked_for(f))})" for f in functions[-1:])


def _entered_as(baseline: Cell, name: str) -> Cell:
    """The cell, with its last function under the name that the scorer asks for."""
    functions = [node.name for node in baseline.statements if isinstance(node, _FUNCTIONS)]
    if name in baseline.defines or not functions:
        return baseline
    entry = f"{name} = {functions[-1]}"
    statements = [*baseline.statements, *ast.parse(entry).body]
    return Cell(baseline.name, baseline.line, f"{baseline.code}\n\n\n{entry}", statements)


def unknown_cell(snippet: Snippet, name: str) -> str:
    if not snippet.text:
        return f"there is no cell `{name}`, because {snippet.path} is missing or empty"
    return f"{snippet.path} has no cell `{name}`{suggestion(name, snippet.named)}"


def _is_plain(statement: ast.stmt) -> bool:
    """An import, a type alias or a typed-in constant: safe to repeat without its cell."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        capitalised = all(name[0].isupper() for name in names_defined(statement))
        return capitalised and not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _preamble(snippet: Snippet, cells: list[Cell], known: Iterable[str] = ()) -> str:
    own = [statement for cell in cells for statement in cell.statements]
    needed = {name for statement in own for name in _globals_used(statement)}
    needed -= {name for cell in cells for name in cell.defines}.union(known)
    lines = []
    for statement in reversed(snippet.statements):
        defined = names_defined(statement) & needed
        if defined and statement.lineno < cells[-1].line and _is_plain(statement):
            if isinstance(statement, ast.ImportFrom):
                aliases = [alias for alias in statement.names if names_defined(alias) & defined]
                lines.append(ast.unparse(ast.ImportFrom(statement.module, aliases, 0)))
            else:
                lines.append(ast.unparse(statement))
            needed = (needed | names_used(statement)) - defined
    return "\n".join(reversed(lines))


def _globals_used(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {name for node in nodes if isinstance(node, ast.Name) for name in names_defined(node)}
    return names_used(statement) - local


def _starter(snippet: Snippet, cell: Cell, names: list[str]) -> str:
    lines = snippet.text.split("\n")

    def outline(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> str:
        first = node.body[0]
        end = first.end_lineno if ast.get_docstring(node) else first_line(first) - 1
        head = lines[first_line(node) - 1 : max(end or 0, node.lineno)]
        while not head[-1].strip() or head[-1].lstrip().startswith("#"):
            head.pop()  # a comment above the first statement belongs to the solution
        if first.lineno == node.lineno:
            head[-1] = head[-1][: first.col_offset].rstrip()
        is_class = isinstance(node, ast.ClassDef)
        methods = [outline(m) for m in node.body if is_class and isinstance(m, _FUNCTIONS)]
        return "\n".join([*head, "\n\n".join(methods) or " " * (node.col_offset + 4) + "..."])

    stubs = {}
    for statement in cell.statements:
        for name in sorted(names_defined(statement) & set(names), key=names.index):
            has_body = isinstance(statement, (*_FUNCTIONS, ast.ClassDef))
            stubs[name] = outline(statement) if has_body else f"{name} = ..."  # type: ignore[arg-type]
    return "\n\n".join(stubs.values())


def _mistakes(source: Source, solution: Block, code: Cell) -> dict[Block, str]:
    mistakes = {}
    for block in walk(solution.children):
        if not isinstance(block, Block) or block.name != "mistake" or not block.options:
            continue
        old, new = (re.sub(r"\s*\n\s*", " ", block.option(key)) for key in ("replace", "with"))
        if not old or "with" not in block.options:
            source.report(block.start, "a wrong solution needs both `replace` and `with`")
        elif (count := code.code.count(old)) != 1:
            message = f"`{old}` must stand once in the cell `{code.name}`, not {count} times"
            source.report(block.options["replace"].start, message)
        else:
            mistakes[block] = code.code.replace(old, new)
    return mistakes
