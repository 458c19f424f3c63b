"""Alters each bound number, quoted output and answer of the real pages. Each must be caught."""

import re

import pytest
from sandbox import ROOT

from editorial.check.checks import check_results
from editorial.check.report import Report
from editorial.kinds import KINDS
from editorial.kinds.printing import BlockOutput, CellOutput, Doctest
from editorial.kinds.valued import Answer
from editorial.project import Project
from editorial.read.nodes import Binding
from editorial.read.numbers import Number
from editorial.read.page import read_page
from editorial.run import record as records

PAGES = sorted(
    file.relative_to(ROOT / "records").parent.as_posix()
    for file in (ROOT / "records").rglob("record.json")
)


def moved(written):
    """The text of a number just beyond what `written` allows."""
    if isinstance(written, Number):
        step = max(3 * written.slack, abs(written.value) / 1000 if "/" in written.text else 0)
        return f"{float(written.value + step):.12e}" if step else "1"
    if isinstance(written, list):
        return f"[{', '.join(map(moved, written))}]"
    return written


def edits(page):
    """For each step that can be altered: where its text starts, and its old and new text."""
    for step in page.steps:
        subject = step.subject
        quote = (
            step.quote
            if isinstance(step, BlockOutput)
            else isinstance(step, CellOutput) and subject
        )
        if isinstance(subject, Binding) and subject.written is not None:
            yield step, subject.start, subject.text, moved(subject.written)
        elif quote and quote.code.strip():
            old = re.search(r"\w", page.source.text[quote.code_start :])
            yield step, quote.code_start + old.start(), old[0], "?"
        elif isinstance(step, Doctest) and step.example.want.strip():
            start = page.source.offset(step.line + step.example.source.count("\n"))
            yield step, start, "", "?"
        elif isinstance(step, Answer):
            old = subject.solutions[0].option("answer")
            if subject.kind == "number":
                yield step, subject.start_of("answer"), old, moved(subject.written)
            elif subject.kind == "choice":
                yield step, subject.start_of("answer"), old, "B" if subject.answer == "A" else "A"


@pytest.mark.parametrize("name", PAGES)
def test_every_altered_result_is_caught(real_site, name):
    page = real_site.pages.get(f"docs/{name}.md") or real_site.pages[f"docs/{name}.ipynb"]
    record = records.load(Project(ROOT), page.path)
    text, altered = page.source.text, []
    for step, start, old, new in sorted(edits(page), key=lambda edit: -edit[1]):
        assert text[start:].startswith(old)
        text = text[:start] + new + text[start + len(old) :]
        altered.append(page.steps.index(step))
    mutant = read_page(f"docs/{name}.md", text, page.snippet.text, KINDS)
    assert altered
    for index in altered:
        for version, fails in ((page, False), (mutant, True)):
            report = Report(version)
            check_results(report, record, [version.steps[index]])
            assert bool(report.findings) == fails, f"line {page.steps[index].line}"
