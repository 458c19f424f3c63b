"""Gives each page its record: the stored one if that is fresh, or else a new run's."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from editorial.findings import Finding
from editorial.project import Project
from editorial.read.page import Page
from editorial.run import record as records
from editorial.run.mirror import Mirror
from editorial.run.record import Record

if TYPE_CHECKING:
    from editorial.run.job import Job
    from editorial.run.launcher import Launcher
    from editorial.run.resuming import Kept

# macOS has a fork too, but its system libraries do not survive one.
CAN_FORK = sys.platform == "linux"
Early = Callable[[Record], None]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def guessed_cost(page: Page) -> int:
    if not page.runs:
        return 0
    return 64 if page.meta.slow else 2


def _expected_cost(project: Project, page: Page) -> int:
    stored = records.load(project, page.path)
    return stored.cost if stored else guessed_cost(page)


class Runner:
    def __init__(
        self,
        project: Project,
        timeout: float | None = None,
        stores: bool = True,
        workers: int | None = None,
    ) -> None:
        self.project = project
        self.timeout = timeout
        self.stores = stores
        self._pool = ThreadPoolExecutor(workers or cores())
        self._lock = threading.Lock()
        self._launchers: list[Launcher] = []
        self._idle_mirrors: list[Mirror] = []
        self._busy = 0
        self._jobs: set[Job] = set()
        self._kept: Kept | None = None  # of the page that was last run by itself

    def close(self) -> None:
        for job in list(self._jobs):
            job.cancelled.set()
        self._pool.shutdown(cancel_futures=True)
        self._replace_kept(None)
        while self._launchers:
            self._launchers.pop().close()

    def cancel(self, page: str) -> None:
        for job in list(self._jobs):
            if job.page.path == page:
                job.cancelled.set()

    def start(
        self, pages: Iterable[Page], reseed: int = 0, early: Early | None = None
    ) -> dict[Page, Future[Record]]:
        """Run these pages, the longest first.

        With `early`, each leaves checkpoints. If the last run left any, `early` is first given
        the record of a run that was resumed there.
        """
        futures = {}
        for page in sorted(pages, key=lambda page: -_expected_cost(self.project, page)):
            from editorial.run.job import Job  # most builds run nothing, and skip its imports

            job = Job(self.project, page, self.timeout, reseed)
            self._jobs.add(job)
            futures[page] = self._pool.submit(self._run, job, early)
        return futures

    def _run(self, job: "Job", early: Early | None) -> Record:
        from editorial.run.resuming import Kept

        launcher, mirror = self._take_seat()
        kept = Kept(job.page, launcher, mirror) if early and CAN_FORK else None
        try:
            resumed = job.resume(last) if kept and (last := self._kept) else None
            if early and resumed and not job.cancelled.is_set():
                early(resumed)
            record = job.run(launcher, mirror, kept)
            if kept and not job.cancelled.is_set():
                kept.collect(record)
                self._replace_kept(kept)
        finally:
            self._jobs.discard(job)
            with self._lock:
                self._busy -= 1
            if not kept:
                self._give_back(launcher, mirror)
            elif kept is not self._kept:
                self._drop(kept)
        if self.stores and not (job.reseed or job.cancelled.is_set()):
            self._store(job.page.path, record)
        return record

    def _replace_kept(self, kept: "Kept | None") -> None:
        with self._lock:
            last, self._kept = self._kept, kept
        if last:
            self._drop(last)

    def _drop(self, kept: "Kept") -> None:
        with kept.in_use:
            if kept.close():
                self._give_back(kept.launcher, kept.mirror)

    def _give_back(self, launcher: "Launcher", mirror: Mirror) -> None:
        with self._lock:
            if launcher is self._launchers[-1]:
                self._idle_mirrors.append(mirror)

    def _store(self, page: str, record: Record) -> None:
        if record.failures:
            if records.load_fresh(self.project, page, record.request):
                records.remove(self.project, page)  # or the next build would publish it as checked
            return
        try:
            records.store(self.project, page, record)
        except OSError as error:
            record.failures.append(
                Finding(page, 1, f"its record cannot be written: {error.strerror}")
            )

    def _take_seat(self) -> tuple["Launcher", Mirror]:
        from tempfile import mkdtemp

        from editorial.run.launcher import Launcher

        with self._lock:
            if not (self._launchers and self._launchers[-1].is_usable):
                self._launchers.append(Launcher())
                self._idle_mirrors.clear()
            while len(self._launchers) > 1 and not self._busy:
                self._launchers.pop(0).close()
            self._busy += 1
            launcher = self._launchers[-1]
            if self._idle_mirrors:
                return launcher, self._idle_mirrors.pop()
            seat = launcher.scratch / mkdtemp(dir=launcher.scratch)
            return launcher, Mirror(self.project.root, seat / "project")
