"""`editorial build`: run what is stale, store the records and check the pages."""

import os
import sys
from concurrent.futures import Future, as_completed
from dataclasses import dataclass, field, replace

from editorial.check.page import check_page, check_reseeded
from editorial.check.update import apply_fixes
from editorial.commands import selection
from editorial.commands.passes import Passes
from editorial.findings import Finding, counted
from editorial.project import Project, is_page
from editorial.read.page import Page
from editorial.read.site import Reader, Site
from editorial.run.record import Record, remove_orphans
from editorial.run.runner import Runner


@dataclass
class Options:
    paths: list[str] = field(default_factory=list)
    force: bool = False
    update: bool = False
    timeout: float | None = None
    reseed: int = 0
    shard: tuple[int, int] | None = None
    verify: bool = False
    since: str = ""

    @property
    def is_afresh(self) -> bool:
        return bool(self.force or self.verify or self.reseed or self.shard or self.since)


def build(project: Project, options: Options) -> int:
    documents = project.documents()
    named = selection.named(project, documents, options.paths)
    passes, reader = Passes(project, documents), Reader(project)
    passed = set() if options.is_afresh else set(filter(passes.holds, named))
    site = reader.read(only=set(named) - passed)
    pages = [site.pages[path] for path in named if path in site.pages and path not in passed]
    if options.shard:
        pages = selection.shard(project, pages, *options.shard)
    with Runner(project, options.timeout) as runner:
        if options.reseed:
            findings, ran = _reseed(runner, pages, options.reseed)
        else:
            findings, ran = _check(runner, reader, site, pages, options, passes)
    if not (options.paths or options.shard or options.reseed):
        remove_orphans(project, filter(is_page, documents))
    for finding in findings:
        print(_annotation(finding) if os.environ.get("GITHUB_ACTIONS") else finding)
    summary = f"{counted(len(pages) + len(passed), 'page')} checked, {counted(ran, 'run')}"
    print(f"{summary}, {counted(len(findings), 'finding')}", file=sys.stderr)
    return 1 if findings else 0


def _check(
    runner: Runner, reader: Reader, site: Site, pages: list[Page], options: Options, passes: Passes
) -> tuple[list[Finding], int]:
    project = runner.project
    records = {page: runner.stored(page) for page in pages if page.runs}
    stale = [page for page, record in records.items() if record is None]
    wanted = list(records) if options.force or options.verify else stale
    if options.since:
        wanted = selection.touched(project, records, options.since)
    futures = runner.start(wanted)
    _wait(list(futures.values()))
    records |= {page: future.result() for page, future in futures.items()}
    reports = [check_page(page, records.get(page), site) for page in pages]
    passes.remember(reports, records)
    if options.update:
        for report in reports:
            for fix in apply_fixes(project, report):
                print(f"updated {fix.finding}")
        # Read again, so that what is reported is true of the files as they are now.
        site = reader.read(only={page.path for page in pages})
        for index, old in enumerate(pages):
            page = site.pages.get(old.path, old)
            if page is not old and len(page.steps) == len(old.steps):
                reports[index] = check_page(page, records.get(old), site)
    findings = [finding for report in reports for finding in report.findings]
    if options.verify:
        advice = "run `editorial build` and commit `records/`"
        findings += [Finding(page.path, 1, f"its record was stale; {advice}") for page in stale]
    return sorted(set(findings)), len(futures)


def _reseed(runner: Runner, pages: list[Page], count: int) -> tuple[list[Finding], int]:
    random = [page for page in pages if page.runs and "SEED" in page.snippet.constants]
    runs = {shift: runner.start(random, reseed=shift) for shift in range(1, count + 1)}
    _wait([future for futures in runs.values() for future in futures.values()])
    findings = [finding for page in pages for finding in page.source.findings]
    for shift, futures in runs.items():
        for page, future in futures.items():
            for finding in check_reseeded(page, future.result()).findings:
                findings.append(replace(finding, message=f"with SEED + {shift}, {finding.message}"))
    return sorted(findings), count * len(random)


def _wait(futures: list[Future[Record]]) -> None:
    if futures:
        from tqdm import tqdm

        for _ in tqdm(as_completed(futures), "Running", len(futures), leave=False, disable=None):
            pass


def _annotation(finding: Finding) -> str:
    """The form that GitHub shows on the line, escaped so that no text becomes a command."""
    message = str.translate(finding.message, {37: "%25", 13: "%0D", 10: "%0A"})
    file = finding.path.translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n:,"})
    return f"::error file={file},line={finding.line}::{message}"
