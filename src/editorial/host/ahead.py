"""On a first build, other cores make pages ahead of MkDocs, and leave them in the memo."""

import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from editorial.run.runner import CAN_FORK, cores

_MOST_PROCESSES = 7


@contextmanager
def working_ahead(make: Callable[[str], object], paths: list[str]) -> Iterator[None]:
    """They start at the far end. Whatever they have not finished, the build makes itself."""
    children = _share_out(make, paths, cores() - 1)
    try:
        yield
    finally:
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def work_behind(make: Callable[[str], object], paths: list[str], done: Callable[[], None]) -> None:
    """Returns at once, and calls `done` when every page is in the memo."""
    children = _share_out(make, paths, cores())

    def wait() -> None:
        for child in children:
            os.waitpid(child, 0)
        done()

    threading.Thread(target=wait, daemon=True).start()


def _share_out(make: Callable[[str], object], paths: list[str], processes: int) -> list[int]:
    count = min(processes, _MOST_PROCESSES) if paths and CAN_FORK else 0
    return [_fork(make, paths[::-1][share::count]) for share in range(count)]


def _fork(make: Callable[[str], object], paths: list[str]) -> int:
    parent = os.getpid()
    # Python warns of locks held by other threads. A child that waits for one is only killed.
    with warnings.catch_warnings(action="ignore"):
        if pid := os.fork():
            return pid
    try:
        for path in paths:
            if os.getppid() == parent:
                make(path)
    finally:
        os._exit(0)
