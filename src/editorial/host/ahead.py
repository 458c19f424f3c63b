"""On a first build, other cores make pages ahead of MkDocs, and leave them in the memo."""

import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from editorial.run.runner import cores

_MOST_PROCESSES = 7


@contextmanager
def working_ahead(make: Callable[[str], object], paths: list[str]) -> Iterator[None]:
    """They start at the far end. Whatever they have not finished, the build makes itself."""
    count = min(cores() - 1, _MOST_PROCESSES) if paths and sys.platform == "linux" else 0
    children = [_fork(make, paths[::-1][share::count]) for share in range(count)]
    try:
        yield
    finally:
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _fork(make: Callable[[str], object], paths: list[str]) -> int:
    # Python warns of locks held by other threads. A child that waits for one is only killed.
    with warnings.catch_warnings(action="ignore"):
        if pid := os.fork():
            return pid
    try:
        for path in paths:
            make(path)
    finally:
        os._exit(0)
