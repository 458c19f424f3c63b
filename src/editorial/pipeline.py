"""Read, run and check, doing only what a change calls for. Every adapter goes through here."""

import time
from collections.abc import Callable, Iterable
from concurrent import futures
from concurrent.futures import Future
from dataclasses import astuple, dataclass, field
from functools import cache, partial
from typing import Any, Self

from editorial.check.checks import check_alone, check_among
from editorial.check.report import Report
from editorial.findings import Finding
from editorial.kinds import KINDS
from editorial.project import Project
from editorial.read.page import Page
from editorial.read.pages import Pages
from editorial.read.site import Site
from editorial.run import record as records
from editorial.run import surroundings
from editorial.run.libraries import engine_stamp, installation_stamp
from editorial.run.record import Record
from editorial.run.runner import Runner

_PATIENCE_SECONDS = 0.7  # waiting this long for the edited page is quicker than building twice


@dataclass
class _Run:
    request: str
    outcome: Future[Record]
    page: Page | None = None  # as it was when the run began; None for a stored record
    installation: int = 0
    resumed: Future[Record] = field(default_factory=Future)  # shown until `outcome` is there
    awaited_until: float = 0


class Pipeline:
    def __init__(
        self,
        project: Project,
        runner: Runner | None = None,
        is_excluded: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self.project = project
        self.runner = runner or Runner(project)
        self.is_excluded = is_excluded
        self.pages = Pages(project, KINDS, engine_stamp(), lambda path: self.is_excluded(path))
        self.memo = self.pages.memo
        self._runs: dict[str, _Run] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runner.close()

    def site(self, with_drafts: bool = False) -> Site:
        pages = filter(None, map(self.pages.listing, self.pages.documents))
        shown = (page for page in pages if with_drafts or not self.pages.is_draft(page))
        return Site({page.path: page for page in shown}, self.pages)

    def stale(self, paths: Iterable[str]) -> list[str]:
        """Take up these pages' records, and return the pages that need a run."""
        before, self._runs, stale = self._runs, {}, []
        look = cache(partial(surroundings.state, self.project))  # most pages share their libraries
        for path in paths:
            if not (request := self.memo.stored(f"request {path}", self._request, path)):
                continue
            run = before.get(path)
            if run and run.request == request and self._still_serves(run, look):
                self._runs[path] = run
                continue
            if record := records.load_fresh(self.project, path, request, look):
                self._runs[path] = _Run(request, Future())
                self._runs[path].outcome.set_result(record)
            else:
                stale.append(path)
        for path, run in before.items():  # or the run of an undone edit would store its record
            if self._runs.get(path) is not run:
                self.runner.cancel(path)
        return stale

    def start(self, paths: Iterable[str], may_resume: bool = False) -> list[Future[Record]]:
        """Run those of these pages that have code, whether they are stale or not.

        Only a page that is run by itself is resumed: that is the one that is being edited.
        """
        pages = [page for page in map(self.pages.get, paths) if page and page.runs]
        resumed, is_edited = Future[Record](), may_resume and len(pages) == 1
        outcomes = self.runner.start(pages, early=resumed.set_result if is_edited else None)
        until = time.monotonic() + _PATIENCE_SECONDS if is_edited else 0
        for page, outcome in outcomes.items():
            request = records.request_digest(page)
            stamp = installation_stamp()
            self._runs[page.path] = _Run(request, outcome, page, stamp, resumed, until)
        return list(outcomes.values())

    def is_running(self, path: str) -> bool:
        return path in self._runs and not self._runs[path].outcome.done()

    def record(self, path: str) -> Record | None:
        return self._runs[path].outcome.result() if path in self._runs else None

    def record_so_far(self, path: str, on_more: Callable[[], object]) -> Record | None:
        """The best that there is now. `on_more` is called when there is a better one."""
        if not (run := self._runs.get(path)):
            return None
        best_first = run.outcome, run.resumed
        futures.wait(best_first, run.awaited_until - time.monotonic(), futures.FIRST_COMPLETED)
        for future in best_first:
            if future.done():
                return future.result()
            future.add_done_callback(lambda _: on_more())
        return None

    def report(self, path: str, record: Record | None) -> Report | None:
        """With the fixes that `--update` may make."""
        page = self.pages.get(path)
        return check_alone(page, record) if page else None

    def findings(self, path: str, record: Record | None) -> list[Finding]:
        """Two stages, so that an edit does not check each page that links to it in full again."""
        alone = self.memo.stored(f"alone {path}", self._alone, path, record)
        among = self.memo.stored(f"among {path}", self._among, path)
        return sorted({Finding(*row) for row in (*alone, *among)})

    def inputs(self) -> set[str]:
        outcomes = (run.outcome for run in self._runs.values() if run.outcome.done())
        return {name for outcome in outcomes for name in outcome.result().inputs if ":" not in name}

    def _request(self, path: str) -> str:
        page = self.pages.get(path)
        return records.request_digest(page) if page and page.runs else ""

    def _alone(self, path: str, record: Record | None) -> list[tuple[Any, ...]]:
        return _rows(self.report(path, record))

    def _among(self, path: str) -> list[tuple[Any, ...]]:
        page = self.pages.get(path)
        return _rows(check_among(page, self.pages) if page else None)

    def _still_serves(self, run: _Run, look: records.Look) -> bool:
        if not run.outcome.done():
            return not (run.page and self.runner.is_overtaken(run.page.path))
        record = run.outcome.result()
        if record.failures and run.page and (page := self.pages.get(run.page.path)):
            # These may cure a failure, or move its line, although they make no record stale.
            may_be_cured = (run.page.meta.slow, run.installation) != (
                page.meta.slow,
                installation_stamp(),
            )
            has_moved = page is not run.page and any(f.path == page.path for f in record.failures)
            if may_be_cured or has_moved:
                return False
        return records.surroundings_hold(record, look)


def _rows(report: Report | None) -> list[tuple[Any, ...]]:
    return [astuple(report.page.locate(finding)) for finding in report.findings] if report else []
