"""Observes which of the project's files a snippet touches, and what it imports."""

import os
import site
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from editorial.run.worker.order import Touched

_LISTINGS = ("os.listdir", "os.scandir")
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages(), os.path.dirname(os.__file__))
_ENGINE = str(Path(__file__).parents[2])


class Inputs:
    def __init__(self, copy: Path, project: Path, on_seen: Callable[[str], None]) -> None:
        self._on_seen = on_seen
        self.written: set[str] = set()  # anywhere on the computer
        self._copy = f"{copy}{os.sep}"
        self._project = f"{project}{os.sep}"  # which an absolute path reaches
        self.seen: set[str] = set()
        self._preloaded = set(sys.modules)
        sys.addaudithook(self._audit)
        for name in ("stat", "lstat"):
            self._observe(name)

    def _observe(self, name: str) -> None:
        """`exists()` and `getsize()` raise no audit event."""
        real = getattr(os, name)

        def observed(path: Any, **options: Any) -> Any:
            self._note(path, (self._copy,))
            return real(path, **options)

        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if real in abilities:
                abilities.add(observed)
        setattr(os, name, observed)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if not arguments[2] & os.O_WRONLY:
                self._note(arguments[0], (self._copy, self._project))
            if arguments[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(arguments[0], int):
                self.written.add(os.path.abspath(os.fsdecode(arguments[0])))
        # Every import lists the snippet's folder, and a new neighbour must not make it stale.
        elif event in _LISTINGS and not _is_importing():
            self._note(arguments[0] or ".", (self._copy, self._project), ending="/")

    def _note(self, path: object, roots: tuple[str, ...], ending: str = "") -> bool:
        if isinstance(path, str | bytes | os.PathLike):
            absolute = os.path.abspath(os.fsdecode(path))
            for prefix in roots:
                if absolute.startswith(prefix) and not absolute.startswith((*_INSTALLED, _ENGINE)):
                    relative = absolute.removeprefix(prefix).replace(os.sep, "/") + ending
                    # Libraries ask for the source of code such as `<string>`, which is no file.
                    if relative not in self.seen and "<" not in relative:
                        self.seen.add(relative)
                        self._on_seen(relative)
                    return True
        return False

    def finish(self) -> Touched:
        installed, loose = set[str](), set[str]()
        for name in sys.modules.keys() - self._preloaded:
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            package = name.partition(".")[0]
            if (
                not isinstance(file, str)
                or not os.path.isabs(file)
                or self._note(file, (self._copy, self._project))
            ):
                continue
            if package not in (*sys.stdlib_module_names, "editorial"):
                (installed if file.startswith(_INSTALLED) else loose).add(package)
        return {"paths": list(self.seen), "installed": list(installed), "loose": list(loose)}


def _is_importing() -> bool:
    return "importlib" in sys._getframe(2).f_code.co_filename
