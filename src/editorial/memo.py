"""The one cache: a stage's result is kept until something that it really read has changed."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from editorial.project import Project

_Made = TypeVar("_Made")
_Trace = dict[str, str]  # the fingerprint of each input that was read
_KEPT = "kept "  # the start of the name of an input that is one of the memo's own files
_UNUSED_SECONDS = 3600  # another build, with other settings, may still want a younger file


@dataclass(frozen=True)
class Stored:
    """What `bytes` in a stored result become, so that a build need not load them."""

    file: str

    def __bytes__(self) -> bytes:
        return Path(self.file).read_bytes()


Content = bytes | Stored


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
        """`look` gives the input of a name. Nothing stored by another `engine` is used.

        `look` may itself use stages. Whoever reads that input then depends on its value alone.
        """
        self.project = project
        self._look = look
        self._engine = fingerprint(engine)
        self._folder = project.cache / "memo"
        self._files = self._folder / "files"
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
        """Like `call`, but also kept on disk between builds.

        The result must be plain JSON, in which `bytes` may stand. They come back as `Content`.
        """
        value: _Made = self.call(name, partial(self._load_or_make, name, stage), *arguments)
        return value

    def remove_unused_files(self) -> None:
        """Call it at the end of a round that has used every stage."""
        with suppress(OSError):
            for file in list(os.scandir(self._files)):
                is_unused = _KEPT + file.name not in self._inputs
                if is_unused and file.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    os.unlink(file)

    def _load_or_make(self, name: str, stage: Callable[..., Any], *arguments: object) -> Any:
        key = [self._engine, *map(fingerprint, arguments)]
        file = self._folder / f"{fingerprint(name)}.json"
        with suppress(OSError, ValueError, TypeError), file.open("rb") as content:
            old_key, trace = json.loads(content.readline())
            if old_key == key and self._holds(dict(trace)):
                value = json.loads(content.read(), object_hook=self._revived)
                self._traces[-1] |= trace
                return value
        value = stage(*arguments)
        self.stored_anew += 1
        with suppress(OSError):  # on a full disk, it is only made again
            text = json.dumps(value, default=self._keep)
            head = json.dumps([key, self._traces[-1]])
            self.project.write(self.project.relative(file), f"{head}\n{text}".encode())
            return json.loads(text, object_hook=self._revived)
        return value

    def _keep(self, content: bytes) -> dict[str, str]:
        name = digest(content)
        self.project.write(self.project.relative(self._files / name), content)
        self._inputs.pop(_KEPT + name, None)
        self.read(_KEPT + name)
        return {_KEPT: name}

    def _revived(self, plain: dict[str, Any]) -> Any:
        return Stored(f"{self._files}{os.sep}{plain[_KEPT]}") if _KEPT in plain else plain

    def _input(self, name: str) -> tuple[Any, str]:
        if name.startswith(_KEPT) and name not in self._inputs:
            self._inputs[name] = None, self._stamp(name.removeprefix(_KEPT))
        elif name not in self._inputs:
            outer, self._traces = self._traces, []
            try:
                value = self._look(name)
            finally:
                self._traces = outer
            self._inputs[name] = value, fingerprint(value)
        return self._inputs[name]

    def _stamp(self, name: str) -> str:
        """A built site holds links to these files, and someone may write to one there."""
        with suppress(OSError):
            stat = os.stat(f"{self._files}{os.sep}{name}")
            return f"{stat.st_size} {stat.st_mtime_ns}"
        return ""

    def _holds(self, trace: _Trace) -> bool:
        return all(self._input(name)[1] == mark for name, mark in trace.items())
