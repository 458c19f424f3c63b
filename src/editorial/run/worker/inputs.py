"""Observes which of the project's files a snippet reads, lists, imports or looks for."""

import os
import sys
from pathlib import Path
from typing import Any

_LISTINGS = ("os.listdir", "os.scandir")


class Inputs:
    def __init__(self, root: Path) -> None:
        self._prefix = f"{root}{os.sep}"
        self._seen: set[str] = set()
        self._preloaded = set(sys.modules)
        sys.addaudithook(self._audit)
        real_stat = os.stat

        def stat(path: Any, **options: Any) -> os.stat_result:
            """`exists()` raises no audit event, yet code often chooses its data by it."""
            try:
                return real_stat(path, **options)
            except FileNotFoundError:
                self._note(path)
                raise

        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if real_stat in abilities:
                abilities.add(stat)
        os.stat = stat

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not arguments[2] & os.O_WRONLY:
                self._note(arguments[0])
        elif event == "sqlite3.connect":
            self._note(arguments[0])
        # Every import lists the snippet's folder, and a new neighbour must not make it stale.
        elif event in _LISTINGS and "importlib" not in sys._getframe(1).f_code.co_filename:
            self._note(arguments[0] or ".")

    def _note(self, path: object) -> None:
        if isinstance(path, str | bytes | os.PathLike):
            absolute = os.path.abspath(os.fsdecode(path))
            if absolute.startswith(self._prefix):
                self._seen.add(absolute.removeprefix(self._prefix).replace(os.sep, "/"))

    def paths(self) -> list[str]:
        for name in sys.modules.keys() - self._preloaded:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if isinstance(file, str) and os.path.isabs(file):
                self._note(file)
        # Libraries ask for the source of code such as `<string>`, which is no file.
        return sorted(path for path in self._seen if "<" not in path)
