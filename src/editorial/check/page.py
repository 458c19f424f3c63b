"""Every check of one page."""

from typing import Any

from editorial.check import answers, outputs
from editorial.check.claims import check_binding
from editorial.check.formulas import check_formulas
from editorial.check.givens import check_givens
from editorial.check.marks import check_marks
from editorial.check.report import Report
from editorial.check.standing import check_bar, check_links
from editorial.read.nodes import Binding
from editorial.read.numbers import ranges_in
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.site import Site
from editorial.read.steps import Step
from editorial.run.record import Record


def check_page(page: Page, record: Record | None, site: Site) -> Report:
    report = check_alone(page, record)
    check_among(report, site)
    return report


def check_alone(page: Page, record: Record | None) -> Report:
    """What the page and its record settle by themselves."""
    report = Report(page, list(page.source.findings))
    check_formulas(report)
    if page.is_problem and page.is_readable:
        check_givens(report)
        check_marks(report)
    if record:
        check_results(report, record, page.steps)
    return report


def check_among(report: Report, site: Site) -> None:
    check_links(report, site)
    check_bar(report, site)
    report.findings = sorted(set(map(report.page.locate, report.findings)))


def check_results(report: Report, record: Record, steps: list[Step]) -> None:
    report.findings += record.failures
    results = dict(zip(report.page.steps, record.results, strict=True))
    for step in steps:
        if (result := results[step]) is not None:
            _check_step(report, step, result)


def _check_step(report: Report, step: Step, result: dict[str, Any]) -> None:
    subject = step.subject
    if step.kind == "output" and (notebook := report.page.notebook):
        outputs.check_stored(report, step, notebook.code[step.cell].stored, result["output"])
    elif step.quote:
        outputs.check_quote(report, step.quote, result["output"])
    elif step.example:
        outputs.check_example(report, step, result)
    elif isinstance(subject, Binding):
        check_binding(report, subject, result["value"])
    elif isinstance(subject, Part) and step.kind == "value":
        answers.check_answer(report, subject, result["value"])
    elif isinstance(subject, Part) and step.kind == "exercise":
        answers.check_exercise(report, subject, result)
    elif isinstance(subject, Part) and step.kind == "ladder":
        answers.check_ladder(report, subject, result["value"])


def check_reseeded(page: Page, record: Record) -> Report:
    """What must hold under any seed: statements, answers, ranges and means of repeats."""
    report = Report(page)
    check_results(report, record, [step for step in page.steps if _is_conclusion(step)])
    report.findings = list(map(page.locate, report.findings))
    return report


def _is_conclusion(step: Step) -> bool:
    if isinstance(binding := step.subject, Binding):
        return binding.written is None or bool(binding.repeats or ranges_in(binding.written))
    return isinstance(step.subject, Part)
