"""The checkpoints that a page's last full run left, and which of them an edited page can use."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from editorial.read.page import Page
from editorial.run.launcher import Line
from editorial.run.record import Record
from editorial.run.seats import Seat, Seats

if TYPE_CHECKING:
    from editorial.run.job import Job


class Kept:
    """It has the seat to itself, since the checkpoints' working folder is in there."""

    def __init__(self, page: Page, seat: Seat) -> None:
        self.page = page
        self.seat = seat
        self.in_use = threading.Lock()
        self.address = str(seat.mirror.root.parent / "line")
        self._lines: dict[int, Line] = {}  # by the index of the last cell that has run
        self.record = Record("", [])  # of the full run
        self._disk: dict[str, int] = {}
        self._listener = socket.socket(socket.AF_UNIX)
        with suppress(OSError):  # with too long a path, there are no checkpoints
            Path(self.address).unlink(missing_ok=True)
            self._listener.bind(self.address)
            self._listener.listen()
        self._listener.setblocking(False)

    def note_disk(self) -> None:
        """Call it just before the full run."""
        self._disk = self._stamps()

    def collect(self, record: Record) -> None:
        """Call it after the full run."""
        self.record = record
        with suppress(OSError), self._listener:
            while True:
                with self._listener.accept()[0] as connection:
                    connection.setblocking(True)
                    line = Line(connection.makefile("wb"), connection.makefile("rb"))
                if (cell := line.greeting()) is not None:
                    self._lines[cell] = line

    def lines_for(self, page: Page) -> list[Line]:
        """The checkpoints before which nothing has changed, the latest first."""
        if page.path != self.page.path or not self._lines or not self.seat.launcher.is_usable:
            return []
        # A checkpoint is a copy of the memory, and not of any file that the snippet wrote.
        if self._stamps() != self._disk:
            return []
        same = (cell for cell in self._lines if _up_to(page, cell) == _up_to(self.page, cell))
        return [self._lines[cell] for cell in sorted(same, reverse=True)]

    def known(self, page: Page) -> dict[int, Any]:
        """By their places on `page`, the results that no cell and no other step can change."""
        old = zip(self.page.steps, self.record.results, strict=True)
        alone = {repr(step.request): found for step, found in old if step.request.stands_alone}
        found = (alone.get(repr(step.request)) for step in page.steps)
        return {index: result for index, result in enumerate(found) if result is not None}

    def close(self) -> None:
        self._listener.close()
        with self.in_use:
            while self._lines:
                self._lines.popitem()[1].close()

    def _stamps(self) -> dict[str, int]:
        """A folder's time also shows a file that was made and then deleted."""
        mirror = self.seat.mirror
        script = mirror.root / self.page.snippet.path
        paths = [
            path
            for top in (mirror.root, mirror.temporary)
            for folder, _, names in os.walk(top)
            for path in (folder, *(f"{folder}/{name}" for name in names))
        ]
        return {path: os.lstat(path).st_mtime_ns for path in paths if path != str(script)}


class Keeper:
    """Holds the checkpoints of the page that was last run through it."""

    def __init__(self, seats: Seats) -> None:
        self._seats = seats
        self._lock = threading.Lock()
        self._kept: Kept | None = None

    def run(self, job: "Job", early: Callable[[Record], None]) -> Record:
        if (last := self._kept) and (resumed := job.resume(last)) and not job.cancelled.is_set():
            early(resumed)
        kept, is_whole = Kept(job.page, self._seats.take()), False
        try:
            record = job.run(kept.seat, kept)
            if not job.cancelled.is_set():
                kept.collect(record)
                is_whole = True
        finally:
            (self.keep if is_whole else self._drop)(kept)
        return record

    def keep(self, kept: Kept | None) -> None:
        with self._lock:
            last, self._kept = self._kept, kept
        if last:
            self._drop(last)

    def _drop(self, kept: Kept) -> None:
        kept.close()
        self._seats.give_back(kept.seat)


def _up_to(page: Page, last: int) -> object:
    """All that the process has seen once this cell has run, but not yet its steps."""
    cells = page.snippet.cells[: last + 1]
    finished = [cell.name for cell in cells[:-1] if cell.name]
    return (
        page.snippet.imported,
        [step.request for step in page.steps if step.request.prepares],
        [(cell.name, cell.line, cell.code) for cell in cells],
        [[step.request for step in page.steps if step.cell == name] for name in finished],
    )
