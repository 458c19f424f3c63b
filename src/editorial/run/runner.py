"""Gives each page its record: the stored one if that is fresh, or else a new run's."""

import os
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from editorial.findings import Finding
from editorial.project import Project
from editorial.read.page import Page
from editorial.run import record as records
from editorial.run.record import Record
from editorial.run.resuming import Keeper
from editorial.run.seats import Seats

if TYPE_CHECKING:
    from editorial.run.job import Job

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
        self._seats = Seats(project.root)
        self._keeper = Keeper(self._seats)
        self._jobs: set[Job] = set()

    def close(self) -> None:
        for job in list(self._jobs):
            job.cancelled.set()
        self._pool.shutdown(cancel_futures=True)
        self._keeper.keep(None)
        self._seats.close()

    def cancel(self, page: str) -> None:
        for job in list(self._jobs):
            if job.page.path == page:
                job.cancelled.set()

    def is_overtaken(self, page: str) -> bool:
        own = (job for job in list(self._jobs) if job.page.path == page)
        return any(not job.cancelled.is_set() and job.is_overtaken() for job in own)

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
        try:
            if early and CAN_FORK:
                record = self._keeper.run(job, early)
            else:
                with self._seats.taken() as seat:
                    record = job.run(seat)
        finally:
            self._jobs.discard(job)
        if self.stores and not (job.reseed or job.cancelled.is_set()):
            self._store(job.page.path, record)
        return record

    def _store(self, page: str, record: Record) -> None:
        if record.failures:
            records.discredit(self.project, page, record.request)
            return
        try:
            records.store(self.project, page, record)
        except OSError as error:
            record.failures.append(
                Finding(page, 1, f"its record cannot be written: {error.strerror}")
            )
