"""A copy of the project for a snippet to run in, so that what it writes is thrown away."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

Stamp = tuple[int, int] | None  # a file's size and time; None for a folder
_BUILT = ("site", "records")


def is_mirrored(name: str) -> bool:
    return not name.startswith(".") and name not in ("__pycache__", "node_modules")


def entries(folder: str, prefix: str, is_copy: bool = False) -> Iterator[tuple[str, Stamp]]:
    """Each folder comes before what it holds."""
    for entry in list(os.scandir(folder)):
        path = prefix + entry.name
        if not is_copy and (path in _BUILT or not is_mirrored(entry.name)):
            continue
        with suppress(OSError):  # a broken link, or a file that an editor has just replaced
            if not entry.is_dir(follow_symlinks=not is_copy):
                stat = entry.stat(follow_symlinks=not is_copy)
                yield path, (stat.st_size, stat.st_mtime_ns)
            elif is_copy or not _is_foreign(entry):
                yield path, None
                yield from entries(entry.path, f"{path}/", is_copy)


def _is_foreign(folder: os.DirEntry[str]) -> bool:
    """A virtual environment, or a link that leads in a circle."""
    circular = folder.is_symlink() and Path(folder).is_relative_to(Path(folder).resolve())
    return circular or os.path.exists(f"{folder.path}/pyvenv.cfg")


class Mirror:
    def __init__(self, original: Path, root: Path) -> None:
        self.original = original
        self.root = root
        self.temporary = root.with_name("tmp")  # the snippet's, if its run leaves checkpoints
        self.exchange = root.with_name("job")  # for the order, and all that the worker reports
        self.copied: dict[str, Stamp] = {}
        self.failed: dict[str, str] = {}  # the files that could not be copied, and why

    def refresh(self) -> None:
        """Undo what the last snippet wrote, and copy what the author has changed."""
        self.root.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(self.temporary, ignore_errors=True)
        self.temporary.mkdir()
        self.copied = dict(entries(str(self.original), ""))
        self.failed = {}
        present = dict(entries(str(self.root), "", is_copy=True))
        for path, stamp in reversed(list(present.items())):
            if self.copied.get(path, False) != stamp:
                (os.unlink if stamp else shutil.rmtree)(f"{self.root}/{path}")
                del present[path]
        for path, stamp in self.copied.items():
            if path in present:
                continue
            if stamp is None:
                os.mkdir(f"{self.root}/{path}")
                continue
            try:
                shutil.copy(f"{self.original}/{path}", f"{self.root}/{path}")
                os.utime(f"{self.root}/{path}", ns=(stamp[1], stamp[1]))
            except OSError as error:
                (self.root / path).unlink(missing_ok=True)
                self.failed[path] = error.strerror or str(error)

    def changed(self) -> set[str]:
        """What the author has saved, added or deleted since the copy was made."""
        return {path for path, _ in set(entries(str(self.original), "")) ^ self.copied.items()}
