"""Tells the preview when to build again. It patches MkDocs, whose own watcher is too slow."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from mkdocs.livereload import LiveReloadServer
from watchdog.observers.polling import PollingObserverVFS

from editorial.project import Project


class _Observer(PollingObserverVFS):
    """MkDocs' own looks for changes twice a second, which would be half of the wait."""

    def __init__(self, on_watching: Callable[[], None]) -> None:
        super().__init__(self._stat, os.scandir, polling_interval=0.1)
        self._on_watching = on_watching

    def _stat(self, path: str) -> os.stat_result:
        """A watched folder that is deleted looks empty, or it would never be watched again."""
        try:
            return os.stat(path)
        except FileNotFoundError:
            if any(emitter.watch.path == path for emitter in list(self.emitters)):
                return os.stat(os.devnull)
            raise

    def start(self) -> None:
        super().start()
        self._on_watching()


class Watcher:
    def __init__(self, project: Project) -> None:
        self._root = project.root
        self._signal = project.cache / "preview" / "last-run"
        self._signal.parent.mkdir(parents=True, exist_ok=True)
        self._has_signalled = False
        self._server: LiveReloadServer | None = None
        self._watched: set[Path] = set()

    def take_over(self, server: LiveReloadServer, paths: list[str]) -> None:
        self._server = server
        for path in paths:
            server.unwatch(path)
        server.observer = _Observer(self._repeat_early_signal)  # type: ignore[assignment]
        for path in (*paths, str(self._signal.parent)):
            server.watch(path)

    def watch_inputs(self, inputs: Iterable[str]) -> None:
        tops = {"snippets", *(path.split("/")[0] for path in inputs)} - {"docs"}
        for path in {self._root / top for top in tops} - self._watched:
            if self._server and path.exists():
                self._watched.add(path)
                self._server.watch(str(path))

    def ask_for_rebuild(self) -> None:
        self._has_signalled = True
        self._signal.parent.mkdir(parents=True, exist_ok=True)
        self._signal.write_text(str(time.time_ns()))

    def _repeat_early_signal(self) -> None:
        """Nothing watches during the first build, so a run that ended then went unseen."""
        if self._has_signalled:
            self.ask_for_rebuild()
