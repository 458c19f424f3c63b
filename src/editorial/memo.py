"""The one cache: a stage's result is kept until something that it really read has changed."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from editorial.project import Project

_Made = TypeVar("_Made")
_Trace = dict[str, str]  # the fingerprint of each input that was read


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def fingerprint(value: object) -> str:
    """An object that is compared by identity says what it holds in a `fingerprint` of its own."""
    text = getattr(value, "fingerprint", value)
    return digest(f"{type(value).__name__}:{text}".encode(errors="surrogatepass"))


@dataclass
class _Entry:
    arguments: object
    trace: _Trace
    value: Any


class Memo:
    """A stage depends on its arguments and on what it gets from `read`. Nobody lists either."""

    def __init__(self, project: Project, look: Callable[[str], Any], engine: object) -> None:
        """`look` gives the input of a name. Nothing stored by another `engine` is used."""
        self.project = project
        self._look = look
        self._engine = engine
        self.stored_anew = 0  # how many results this round could not find on disk
        self._inputs: dict[str, tuple[Any, str]] = {}
        self._traces: list[_Trace] = []  # one for each stage that is being made
        self._entries: dict[str, _Entry] = {}
        self._earlier: dict[str, _Entry] = {}

    def refresh(self) -> None:
        """Look at each input afresh, and forget the results that the last round did not use."""
        self._inputs, self._earlier, self._entries = {}, self._entries, {}
        self.stored_anew = 0

    def read(self, name: str) -> Any:
        """An input is looked at once in a round, so a save in the middle cannot split a build."""
        value, mark = self._input(name)
        for trace in self._traces:
            trace[name] = mark
        return value

    def call(self, name: str, stage: Callable[..., _Made], *arguments: object) -> _Made:
        """What `stage(*arguments)` gives. The last result is kept in memory, under `name`."""
        entry = self._entries.get(name) or self._earlier.get(name)
        if not (entry and entry.arguments == arguments and self._holds(entry.trace)):
            trace: _Trace = {}
            self._traces.append(trace)
            try:
                entry = _Entry(arguments, trace, stage(*arguments))
            finally:
                self._traces.pop()
        self._entries[name] = entry
        for outer in self._traces:
            outer |= entry.trace
        value: _Made = entry.value
        return value

    def stored(self, name: str, stage: Callable[..., _Made], *arguments: object) -> _Made:
        """Like `call`, but also kept on disk between builds. The result must be plain JSON."""

        def load_or_make(*arguments: object) -> Any:
            key = [fingerprint(value) for value in (self._engine, *arguments)]
            file = self.project.cache / "memo" / f"{fingerprint(name)}.json"
            with suppress(OSError, ValueError, TypeError):
                old_key, trace, value = json.loads(file.read_bytes())
                if old_key == key and self._holds(dict(trace)):
                    self._traces[-1] |= trace
                    return value
            value = stage(*arguments)
            self.stored_anew += 1
            content = json.dumps([key, self._traces[-1], value]).encode()
            with suppress(OSError):  # on a full disk, it is only made again
                self.project.write(self.project.relative(file), content)
            return value

        value: _Made = self.call(name, load_or_make, *arguments)
        return value

    def _input(self, name: str) -> tuple[Any, str]:
        if name not in self._inputs:
            value = self._look(name)
            self._inputs[name] = value, fingerprint(value)
        return self._inputs[name]

    def _holds(self, trace: _Trace) -> bool:
        return all(self._input(name)[1] == mark for name, mark in trace.items())
