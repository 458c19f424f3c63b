"""Tells the preview when to build again. It patches MkDocs, whose own watcher is too slow."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable

from mkdocs.livereload import LiveReloadServer
from watchdog.observers.polling import PollingObserverVFS

from editorial.host import material
from editorial.project import Project
from editorial.run.mirror import entries


class _Observer(PollingObserverVFS):
    """MkDocs' own looks for changes twice a second, which would be half of the wait."""

    def __init__(self, is_watched: Callable[[str], bool], on_watching: Callable[[], None]) -> None:
        super().__init__(self._stat, os.scandir, polling_interval=0.1)
        self._is_watched = is_watched
        self._on_watching = on_watching

    def _stat(self, path: str) -> os.stat_result:
        """A watched folder that is absent looks empty, or it would never be watched again."""
        try:
            return os.stat(path)
        except FileNotFoundError:
            if self._is_watched(path):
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
        self._watched: set[str] = set()
        self._at_start = self._files()

    def take_over(self, server: LiveReloadServer) -> None:
        self._server, paths = server, list(Counter(server._watched_paths).elements())
        for path in paths:
            server.unwatch(path)
        server.observer = _Observer(self._watched.__contains__, self._catch_up)  # type: ignore[assignment]
        self._watch({*paths, str(self._signal.parent)} - {str(material.FOLDER)})

    def watch_inputs(self, inputs: Iterable[str]) -> None:
        tops = {"snippets", *(path.split("/")[0] for path in inputs)}
        self._watch({str(self._root / top) for top in tops})

    def _watch(self, paths: set[str]) -> None:
        if self._server:
            for path in paths - self._watched:
                self._watched.add(path)
                self._server.watch(path)

    def ask_for_rebuild(self) -> None:
        self._has_signalled = True
        self._signal.parent.mkdir(parents=True, exist_ok=True)
        self._signal.write_text(str(time.time_ns()))

    def _files(self) -> set[object]:
        return set(entries(str(self._root), ""))

    def _catch_up(self) -> None:
        """Nothing watches during the first build, so a save or a run's end went unseen."""
        if self._has_signalled or self._files() != self._at_start:
            self.ask_for_rebuild()
