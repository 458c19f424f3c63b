"""The wrong solutions that one small change makes of a right one."""

import ast
import hashlib
import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import NamedTuple

from editorial.read.snippet import names_defined, names_used

_OPERATORS = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "//", "**": "*", "@": "*"}
_OPERATORS |= {"&": "|", "|": "&", "^": "|", "<<": ">>", ">>": "<<"}
_OPERATORS |= {f"{old}=": f"{new}=" for old, new in _OPERATORS.items()} | {"and": "or", "or": "and"}
_COMPARISONS = {"<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="]}
_COMPARISONS |= {"==": ["!="], "!=": ["=="], "in": ["not in"], "not in": ["in"]}
_COMPARISONS |= {"is": ["is not"], "is not": ["is"]}
_OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "any": "all"}
_OPPOSITES |= {new: old for old, new in _OPPOSITES.items()}
_SEEDING = ("seed", "manual_seed", "default_rng", "random_state")
_SIGN = re.compile(rb"[^\s()\\]+(?: (?:not|in)\b)?")


class Mutant(NamedTuple):
    kind: str  # operator, constant, axis or comparison
    line: int  # counted from the cell's first, which is 0
    text: str  # that line after the change, with no indentation or comment; it names the mutant
    code: str


class _Edit(NamedTuple):
    kind: str
    line: int
    start: int  # in bytes, as `ast` counts columns
    end: int
    new: str


def mutants(code: str, names: Iterable[str]) -> list[Mutant]:
    """Every mutant of the statements of `code` that lead to these names."""
    lines, bare = code.encode().split(b"\n"), _without_comments(code)
    found = []
    for statement in _leading_to(ast.parse(code).body, set(names)):
        for edit in _edits(statement, bare):
            changed = [*lines[: edit.line], _applied(edit, lines), *lines[edit.line + 1 :]]
            text = _applied(edit, bare).decode().strip()
            found.append(Mutant(edit.kind, edit.line, text, b"\n".join(changed).decode()))
    return found


def chosen(candidates: list[Mutant], count: int, seed: int) -> list[Mutant]:
    """The kinds take turns. Ranking by a hash keeps the choice when other lines are edited."""
    by_kind: dict[str, list[Mutant]] = {}
    for mutant in sorted(
        candidates, key=lambda m: hashlib.sha1(f"{seed} {m.text}".encode()).digest()
    ):
        by_kind.setdefault(mutant.kind, []).append(mutant)
    return list(filter(None, chain(*zip_longest(*by_kind.values()))))[:count]


def _applied(edit: _Edit, lines: list[bytes]) -> bytes:
    return lines[edit.line][: edit.start] + edit.new.encode() + lines[edit.line][edit.end :]


def _without_comments(code: str) -> list[bytes]:
    lines = code.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column]
    return [line.encode() for line in lines]


def _leading_to(statements: list[ast.stmt], needed: set[str]) -> list[ast.stmt]:
    """A cell often ends with a demonstration, which no checker can see."""
    while True:
        kept = [statement for statement in statements if _changed_by(statement) & needed]
        wider = needed.union(*map(names_used, kept))
        if wider == needed:
            return kept
        needed = wider


def _changed_by(statement: ast.stmt) -> set[str]:
    """The names that it binds, and those that `x[i] = ...` or `x.fit()` may change in place."""
    names = names_defined(statement)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return names
    for node in ast.walk(statement):
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_stored or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            names.update(re.findall(r"^\w+(?=[.\[])", ast.unparse(node)))
    return names


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _edits(node: ast.AST, lines: list[bytes]) -> Iterator[_Edit]:
    """Types, messages and seeds are no part of an answer, so they are left as they are."""
    if isinstance(node, ast.Assert | ast.Raise | ast.JoinedStr | ast.arg):
        return
    if _called(node) in ("print", *_SEEDING) or getattr(node, "arg", "") in _SEEDING:
        return
    is_axis = isinstance(node, ast.keyword) and node.arg in ("axis", "dim")
    if is_axis and (axis := re.fullmatch(r".*=(-?[0-9])", ast.unparse(node))):
        other = {0: 1, -1: 0, -2: -1}.get(int(axis[1]), int(axis[1]) - 1)
        yield _replacing("axis", node.value, str(other))  # type: ignore[attr-defined]
        return
    if _called(node) in ("reshape", "view"):  # there -2 means the same as -1
        yield from (
            e for e in _all_edits(node, lines) if lines[e.line][e.start - 1 : e.end] != b"-1"
        )
    else:
        yield from _all_edits(node, lines)


def _all_edits(node: ast.AST, lines: list[bytes]) -> Iterator[_Edit]:
    yield from _own_edits(node, lines)
    types = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in types:
            yield from _edits(child, lines)


def _own_edits(node: ast.AST, lines: list[bytes]) -> Iterator[_Edit]:
    match node:
        case (
            ast.BinOp(left=left, right=right)
            | ast.AugAssign(target=left, value=right)
            | ast.BoolOp(values=[left, right, *_])
        ):
            sign = _sign_after(left, right, lines)
            yield sign._replace(new=_OPERATORS[sign.new])
        case ast.Compare():
            for left, right in zip([node.left, *node.comparators], node.comparators, strict=False):
                sign = _sign_after(left, right, lines)
                for new in _COMPARISONS.get(sign.new, ()):
                    yield sign._replace(kind="comparison", new=new)
        case ast.UnaryOp(op=ast.USub() | ast.Invert() | ast.Not()):
            line, start = node.lineno - 1, node.col_offset
            width = len(re.findall(rb"not ?|.", lines[line][start:])[0])
            yield _Edit("operator", line, start, start + width, "")
        case ast.Constant(value=bool(value)):
            yield _replacing("constant", node, str(not value))
        case ast.Constant(value=int(value)):
            yield _replacing("constant", node, str(value + 1))
        case ast.Constant(value=float(value)):
            yield _replacing("constant", node, repr(2 * value or 1.0))
        case ast.Attribute(attr="T" | "mT"):
            yield _replacing_end("axis", node, f".{node.attr}", "")
        case ast.Call() if (name := _called(node)) in _OPPOSITES:
            yield _replacing_end("comparison", node.func, name, _OPPOSITES[name])


def _replacing(kind: str, node: ast.expr, new: str) -> _Edit:
    return _Edit(kind, node.lineno - 1, node.col_offset, node.end_col_offset or 0, new)


def _replacing_end(kind: str, node: ast.expr, old: str, new: str) -> _Edit:
    line, end = node.end_lineno or 1, node.end_col_offset or 0
    return _Edit(kind, line - 1, end - len(old), end, new)


def _sign_after(left: ast.expr, right: ast.expr, lines: list[bytes]) -> _Edit:
    """An edit that changes nothing, at the operator between two operands. `ast` has no position."""
    line, start = (left.end_lineno or 1) - 1, left.end_col_offset or 0
    while True:
        end = right.col_offset if line == right.lineno - 1 else len(lines[line])
        if match := _SIGN.search(lines[line], start, end):
            return _Edit("operator", line, *match.span(), match[0].decode())
        line, start = line + 1, 0
