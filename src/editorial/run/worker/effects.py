"""Notices a page's check that changes what the snippet's later cells compute."""

import ast
import io
import pickle
import random
import sys
import types
import zlib
from functools import cache
from typing import Any

from editorial.read.snippet import Cell, Snippet, last_name, names_defined, names_used
from editorial.run.worker.order import Task

_CALLABLES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_HARMLESS = {"abs", "len", "bool", "int", "float", "round", "mean", "std", "item", "allclose"}


class Guard:
    """Made before a cell's steps run, and finished after them."""

    def __init__(
        self,
        snippet: Snippet,
        namespace: dict[str, Any],
        later: list[Cell],
        steps: list[Task],
        may_resume: bool,
    ) -> None:
        """If the run may be resumed with other cells, all that the steps name is watched too."""
        self._snippet = snippet
        self._namespace = namespace
        self._suspects = [
            step for step in steps if later and _may_change_something(step.request.code)
        ]
        self._before: dict[str, int | None] = {}
        self._generators = GlobalGenerators() if self._suspects else None
        self.spoilt: set[str] = set()
        if self._suspects:
            self._needed = needed(snippet, later)
            watched = self._needed.union(*map(self._names_of, self._suspects if may_resume else ()))
            self._before = {n: _fingerprint(namespace[n]) for n in watched if n in namespace}

    def finish(self) -> tuple[int, str] | None:
        """The line of the step that changed something, and a message."""
        if self._generators:
            self._generators.restore()
        for name, before in sorted(self._before.items()):
            users = [step for step in self._suspects if name in self._names_of(step)]
            if _fingerprint(self._namespace.get(name)) != before:
                verb = "changes"
            elif before is None and users:
                verb = "may change"  # its state cannot be seen
            else:
                continue
            self.spoilt.add(name)
            if name in self._needed:
                message = f"this {verb} `{name}`, which a later cell uses; do it in the snippet"
                return (users or self._suspects)[0].line, message
        return None

    def _names_of(self, step: Task) -> set[str]:
        return _reached(self._snippet, names_used(ast.parse(step.request.code)))


def needed(snippet: Snippet, cells: list[Cell]) -> set[str]:
    return _reached(snippet, {name for cell in cells for name in cell.uses})


def _reached(snippet: Snippet, reached: set[str]) -> set[str]:
    """These names, and those in every function of the snippet that they may call."""
    uses, waiting = _uses(snippet), list(reached)
    while waiting:
        new = uses.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached


@cache
def _uses(snippet: Snippet) -> dict[str, set[str]]:
    uses: dict[str, set[str]] = {}
    for statement in snippet.statements:
        if any(isinstance(node, _CALLABLES) for node in ast.walk(statement)):
            for name in names_defined(statement):
                uses.setdefault(name, set()).update(names_used(statement))
    return uses


def _may_change_something(code: str) -> bool:
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return False
    if any(isinstance(node, ast.stmt) and not isinstance(node, ast.Expr) for node in nodes):
        return True
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    return any(last_name(function) not in _HARMLESS for function in functions)


class GlobalGenerators:
    """Libraries draw from these unasked, so they are put back and not complained about."""

    def __init__(self) -> None:
        self._saved: list[tuple[Any, Any]] = [(random.setstate, random.getstate())]
        if numpy_random := sys.modules.get("numpy.random"):
            self._saved.append((numpy_random.set_state, numpy_random.get_state()))
        if torch := sys.modules.get("torch"):
            self._saved.append((torch.set_rng_state, torch.get_rng_state()))

    def restore(self) -> None:
        for set_state, state in self._saved:
            set_state(state)


class _Checksum:
    value = 0

    def write(self, content: Any) -> None:
        raw = content.raw() if isinstance(content, pickle.PickleBuffer) else content
        self.value = zlib.crc32(raw, self.value)


class _Fingerprinter(pickle.Pickler):
    """Pickles into a checksum. Nothing is ever loaded."""

    def reducer_override(self, value: Any) -> Any:
        if value is str or value is tuple:
            return NotImplemented
        if isinstance(value, types.GeneratorType):
            frame = value.gi_frame
            return str, (repr(frame and (frame.f_lasti, frame.f_locals)),)
        if isinstance(value, io.IOBase):
            return str, (repr(value.closed or value.tell()),)
        is_code = isinstance(value, types.ModuleType | types.FunctionType | type)
        # Figures and search trees change their own caches and counters when they are read.
        keeps_caches = type(value).__module__.startswith(("matplotlib", "sklearn.neighbors._"))
        if is_code or keeps_caches:
            return str, (getattr(value, "__qualname__", type(value).__name__),)
        return NotImplemented


def _fingerprint(value: Any) -> int | None:
    checksum = _Checksum()
    try:
        _Fingerprinter(checksum, protocol=5).dump(value)
    except Exception:
        return None
    return checksum.value
