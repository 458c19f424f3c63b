"""Each variant of a template is checked as a part of its own."""

from dataclasses import replace

from editorial.check.answers import check_answer
from editorial.check.formulas import check_formulas
from editorial.check.givens import check_arithmetic
from editorial.check.lists import check_lists
from editorial.check.report import Report
from editorial.read.variants import instances
from editorial.run.record import Record


def check_instances(report: Report, record: Record) -> None:
    """A line is reported once, for the first variant in which it fails."""
    lines = {finding.line for finding in report.findings}
    for number, (instance, _) in enumerate(instances(report.page, record.results)):
        own = Report(instance, list(instance.source.findings))
        check_lists(own)
        check_formulas(own)
        check_arithmetic(own)
        for part in (part for part in instance.parts if part.found is not None):
            check_answer(own, part, part.found)
        for finding in (finding for finding in own.findings if finding.line not in lines):
            lines.add(finding.line)
            report.findings.append(
                replace(finding, message=f"in variant {number}, {finding.message}")
            )
