"""Read, run and check, again and again, doing only what a change calls for."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace

from editorial.check.page import check_alone, check_among
from editorial.check.report import Report
from editorial.findings import Finding
from editorial.project import Project
from editorial.read.page import Page
from editorial.read.site import Reader, Site
from editorial.run.libraries import installation_stamp
from editorial.run.record import Record, request_digest, surroundings_hold
from editorial.run.runner import Runner


@dataclass
class _State:
    page: Page
    request: str
    outcome: Future[Record]
    remedies: object = None  # as they stood when the run began


def _remedies(page: Page) -> object:
    """What may cure a failed run, although it makes no record stale."""
    return page.meta.slow, installation_stamp()


class Pipeline:
    def __init__(self, project: Project, workers: int | None = None) -> None:
        self.project = project
        self.runner = Runner(project, workers=workers)
        self.site = Site({}, set())
        self.on_record: Callable[[], object] = lambda: None
        self._reader = Reader(project)
        self._states: dict[str, _State] = {}
        self._reports: dict[str, tuple[Record | None, Report]] = {}

    def refresh(self, with_drafts: bool) -> Site:
        """Read the project, and start the runs that it needs. Returns the pages to show."""
        self.site = self._reader.read()
        shown = self.site if with_drafts else self.site.published()
        before, self._states, stale = self._states, {}, []
        for page in (page for page in shown.pages.values() if page.runs):
            state = before.get(page.path)
            if state and self._still_serves(state, page):
                self._states[page.path] = replace(state, page=page)
                continue
            self.runner.cancel(page.path)  # or the run of an undone edit would store its record
            if record := self.runner.stored(page):
                self._states[page.path] = _State(page, record.request, Future())
                self._states[page.path].outcome.set_result(record)
            else:
                stale.append(page)
        for page, outcome in self.runner.start(stale).items():
            self._states[page.path] = _State(page, request_digest(page), outcome, _remedies(page))
            outcome.add_done_callback(lambda _: self.on_record())
        return shown

    def _still_serves(self, state: _State, page: Page) -> bool:
        if state.page is not page and state.request != request_digest(page):
            return False
        if not state.outcome.done():
            return True
        record = state.outcome.result()
        if record.failures and state.remedies != _remedies(page):
            return False
        # A failure names a line of the page, which may have moved.
        has_moved = state.page is not page and any(f.path == page.path for f in record.failures)
        return not has_moved and surroundings_hold(self.project, record)

    def is_running(self, path: str) -> bool:
        return path in self._states and not self._states[path].outcome.done()

    def record(self, page: Page, wait: bool) -> Record | None:
        state = self._states.get(page.path)
        return state.outcome.result() if state and (wait or state.outcome.done()) else None

    def findings(self, page: Page, record: Record | None) -> list[Finding]:
        known = self._reports.get(page.path)
        if not known or known[0] is not record or known[1].page is not page:
            known = self._reports[page.path] = record, check_alone(page, record)
        report = Report(page, list(known[1].findings))
        check_among(report, self.site)
        return report.findings

    def inputs(self) -> set[str]:
        outcomes = (state.outcome for state in self._states.values() if state.outcome.done())
        return {path for outcome in outcomes for path in outcome.result().inputs}
