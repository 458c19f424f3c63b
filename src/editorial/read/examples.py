"""A lesson's cell, made to run in the page: the earlier statements that it needs."""

import ast
from functools import lru_cache
from typing import TypedDict

from editorial.read.dataflow import SETTINGS, Effect, effects, replaced
from editorial.read.exercise import needs_only_numpy
from editorial.read.snippet import Cell, Snippet, first_line, modules_imported

_FILES = {"open", "pathlib", "os", "subprocess", "shutil", "importlib"}


class Example(TypedDict):
    code: str
    setup: str


def example(snippet: Snippet, cell: Cell) -> Example | None:
    """None if the browser's Python could not run it: that has no other library and no files."""
    earlier = _needed(snippet, cell)
    tree = ast.Module([*earlier, *cell.statements], [])
    used = {module.partition(".")[0] for module in modules_imported(tree)}
    used.update(*(_effects(snippet)[statement].read for statement in tree.body))
    if not cell.statements or used & _FILES or not needs_only_numpy(tree):
        return None
    lines = snippet.text.split("\n")
    spans = dict.fromkeys((first_line(own) - 1, own.end_lineno) for own in earlier)
    return {"code": cell.code, "setup": "\n".join("\n".join(lines[a:b]) for a, b in spans)}


@lru_cache(maxsize=1)
def _effects(snippet: Snippet) -> dict[ast.stmt, Effect]:
    return effects(snippet.statements)


def _needed(snippet: Snippet, cell: Cell) -> list[ast.stmt]:
    before = [statement for statement in snippet.statements if statement.lineno < cell.line]
    wanted = {SETTINGS}
    needed = []
    for statement in reversed([*before, *cell.statements]):
        read, changed = _effects(snippet)[statement]
        if statement in cell.statements or wanted & changed:
            wanted = (wanted - replaced(statement)) | read
            needed.append(statement)
    return [statement for statement in reversed(needed) if statement not in cell.statements]
