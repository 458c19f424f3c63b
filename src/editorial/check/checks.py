"""Every check of one page."""

from collections.abc import Callable, Iterable
from typing import Any

from editorial.check.formulas import check_formulas
from editorial.check.givens import check_givens, check_overview
from editorial.check.instances import check_instances
from editorial.check.lists import check_lists
from editorial.check.marks import check_marks
from editorial.check.report import Report
from editorial.check.standing import check_bar, check_links, check_sequence
from editorial.read.page import Page
from editorial.read.pages import Pages
from editorial.run.record import Record
from editorial.step import Step

# The checks that need no run: of the page alone, and of the page among the others.
ALONE: tuple[Callable[[Report], None], ...] = (
    check_lists,
    check_formulas,
    check_givens,
    check_marks,
)
AMONG: tuple[Callable[[Report, Pages], None], ...] = (
    check_links,
    check_bar,
    check_overview,
    check_sequence,
)


def check_among(page: Page, pages: Pages) -> Report:
    report = Report(page)
    for check in AMONG:
        check(report, pages)
    return report


def check_alone(page: Page, record: Record | None) -> Report:
    report = Report(page, list(page.source.findings))
    for check in ALONE:
        check(report)
    if record:
        check_results(report, record, page.steps)
        check_instances(report, record)
    return report


def check_results(report: Report, record: Record, steps: Iterable[Step[Any]]) -> None:
    report.findings += record.failures
    results = dict(zip(report.page.steps, record.results, strict=True))
    for step in steps:
        if (result := results[step]) is not None:
            step.check(report, result)


def check_reseeded(page: Page, record: Record) -> Report:
    report = Report(page)
    check_results(report, record, (step for step in page.steps if step.is_conclusion))
    report.findings = list(map(page.locate, report.findings))
    return report
