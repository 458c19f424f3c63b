"""The places where runs happen. Each is used again, so that little must be imported or copied."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from editorial.run.launcher import Launcher
from editorial.run.mirror import Mirror


class Seat(NamedTuple):
    launcher: Launcher
    mirror: Mirror


class Seats:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._newest: Launcher | None = None
        self._taken: Counter[Launcher] = Counter()
        self._idle: list[Seat] = []

    def take(self) -> Seat:
        with self._lock:
            if not (self._newest and self._newest.is_usable):
                self._newest, self._idle = Launcher(), []
            launcher = self._newest
            self._taken[launcher] += 1
            for outdated in [own for own, count in self._taken.items() if not count]:
                del self._taken[outdated]
                outdated.close()
            if self._idle:
                return self._idle.pop()
            folder = Path(mkdtemp(dir=launcher.scratch))
            return Seat(launcher, Mirror(self._root, folder / "project"))

    def give_back(self, seat: Seat) -> None:
        with self._lock:
            self._taken[seat.launcher] -= 1
            if seat.launcher is self._newest:
                self._idle.append(seat)

    @contextmanager
    def taken(self) -> Iterator[Seat]:
        seat = self.take()
        try:
            yield seat
        finally:
            self.give_back(seat)

    def close(self) -> None:
        while self._taken:
            self._taken.popitem()[0].close()
