"""`editorial build`: run what is stale, store the records and check the pages."""

import ast
import os
import sys
from concurrent.futures import Future, as_completed
from dataclasses import dataclass, field, replace

from editorial.check.checks import check_reseeded
from editorial.check.update import apply_fixes
from editorial.commands import selection
from editorial.findings import Finding, counted
from editorial.host.exclusion import excluded_from
from editorial.pipeline import Pipeline
from editorial.project import Project, is_page
from editorial.read.page import Page
from editorial.run.record import Record, remove_orphans
from editorial.run.runner import Runner


@dataclass
class Options:
    paths: list[str] = field(default_factory=list)
    force: bool = False
    update: bool = False
    timeout: float | None = None
    reseed: range | None = None  # what is added to SEED
    shard: tuple[int, int] | None = None
    verify: bool = False
    since: str = ""


def build(project: Project, options: Options) -> int:
    with Pipeline(project, Runner(project, options.timeout), excluded_from(project)) as pipeline:
        paths = selection.named(pipeline, options.paths)
        if options.shard:
            paths = selection.shard(pipeline, paths, *options.shard)
        findings, ran = (_reseed if options.reseed else _check)(pipeline, paths, options)
    if not (options.paths or options.shard or options.reseed):
        remove_orphans(project, filter(is_page, project.documents()))
    show(findings)
    summary = f"{counted(sum(map(is_page, paths)), 'page')} checked, {counted(ran, 'run')}"
    print(f"{summary}, {counted(len(findings), 'finding')}", file=sys.stderr)
    return 1 if findings else 0


def _check(pipeline: Pipeline, paths: list[str], options: Options) -> tuple[list[Finding], int]:
    stale = pipeline.stale(paths)
    wanted = paths if options.force or options.verify else stale
    if options.since:
        wanted = selection.touched(pipeline, paths, options.since)
    wait(runs := pipeline.start(wanted))
    if options.update:
        _update(pipeline, paths)
    findings = [f for path in paths for f in pipeline.findings(path, pipeline.record(path))]
    if options.verify:
        advice = "run `editorial build` and commit `records/`"
        findings += [Finding(path, 1, f"its record was stale; {advice}") for path in stale]
    return sorted(set(findings)), len(runs)


def _update(pipeline: Pipeline, paths: list[str]) -> None:
    for path in paths:
        record = pipeline.record(path)
        if pipeline.findings(path, record) and (report := pipeline.report(path, record)):
            for fix in apply_fixes(pipeline.project, report):
                print(f"updated {fix.finding}")
    # Read again, so that what is reported is true of the files as they are now.
    pipeline.memo.refresh()
    wait(pipeline.start(pipeline.stale(paths)))


def _reseed(pipeline: Pipeline, paths: list[str], options: Options) -> tuple[list[Finding], int]:
    pages, shifts = list(filter(None, map(pipeline.pages.get, paths))), options.reseed or ()
    random = [
        page
        for page in pages
        if page.runs and any("SEED" in cell.defines for cell in page.snippet.cells)
    ]
    runs = {shift: pipeline.runner.start(random, reseed=shift) for shift in shifts}
    wait([future for futures in runs.values() for future in futures.values()])
    findings = [finding for page in pages for finding in page.source.findings]
    for page in (page for page in random if not _reads_seed(page)):
        findings.append(
            Finding(page.snippet.path, 1, "nothing reads `SEED`, so nothing was varied")
        )
    for shift, futures in runs.items():
        for page, future in futures.items():
            for finding in check_reseeded(page, future.result()).findings:
                findings.append(replace(finding, message=f"with SEED + {shift}, {finding.message}"))
    return sorted(findings), len(shifts) * len(random)


def _reads_seed(page: Page) -> bool:
    nodes = (node for statement in page.snippet.statements for node in ast.walk(statement))
    return any(
        isinstance(node, ast.Name) and node.id == "SEED" and isinstance(node.ctx, ast.Load)
        for node in nodes
    )


def wait(futures: list[Future[Record]]) -> None:
    if futures:
        from tqdm import tqdm

        for _ in tqdm(as_completed(futures), "Running", len(futures), leave=False, disable=None):
            pass


def show(findings: list[Finding]) -> None:
    for finding in findings:
        print(_annotation(finding) if os.environ.get("GITHUB_ACTIONS") else finding)


def _annotation(finding: Finding) -> str:
    """The form that GitHub shows on the line, escaped so that no text becomes a command.

    It shows only ten for each step and logs only their messages, so these repeat the place.
    """
    message = str.translate(
        f"{finding.path}:{finding.line}: {finding.message}", {37: "%25", 13: "%0D", 10: "%0A"}
    )
    file = finding.path.translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n:,"})
    return f"::error file={file},line={finding.line}::{message}"
