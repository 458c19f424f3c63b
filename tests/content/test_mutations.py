"""Alters each result of the real pages by as little as can be written. Each must be caught."""

import re
from copy import deepcopy
from dataclasses import replace
from fractions import Fraction

import pytest
from sandbox import ROOT

from editorial.check.instances import check_instances
from editorial.check.report import Report
from editorial.kinds import KINDS
from editorial.kinds.coding import Coding
from editorial.kinds.drawing import Drawing
from editorial.kinds.fetching import Fetching
from editorial.kinds.identity import Identity
from editorial.kinds.printing import BlockOutput, CellOutput, Doctest
from editorial.kinds.rehearsing import Rehearsal
from editorial.kinds.sampling import _NOTATION, compare_formula
from editorial.kinds.showing import Showing
from editorial.kinds.trying import Trial
from editorial.kinds.valued import Answer, BoundClaim
from editorial.kinds.variation import Variation
from editorial.project import Project
from editorial.read.numbers import Number, leaves, read_number
from editorial.read.page import read_page
from editorial.run import record as records
from editorial.run.worker.failures import StepFailed

pytestmark = pytest.mark.slow

PAGES = sorted(
    file.relative_to(ROOT / "records").parent.as_posix()
    for file in (ROOT / "records").rglob("record.json")
)
DIGITS = re.compile(r"[0-9](?:(?:[., _\u00a0\u2009\u202f]|\{,\}|\\,)?[0-9])*")


def shifted(text, steps):
    """`text` with the last digit of its first number moved by `steps`."""
    match = DIGITS.search(text)
    old = re.sub("[^0-9]", "", match[0])
    new = str(abs(int(old) + steps)).zfill(len(old))
    carry, digits = new[: -len(old)], iter(new[-len(old) :])
    middle = carry + re.sub("[0-9]", lambda _: next(digits), match[0])
    return text[: match.start()] + middle + text[match.end() :]


def nearest_wrong(number, actual):
    """Found without the engine's slack, so that a rounding rule that is too wide is seen."""

    def miss(text):
        return abs(read_number(text).value - Fraction(repr(actual)))

    allowed = number.sides[1].value if number.sides else miss(number.text)
    wrong, steps = [], 0
    while not wrong:
        steps += 1
        texts = filter(read_number, (shifted(number.text, steps), shifted(number.text, -steps)))
        wrong = [text for text in texts if miss(text) > allowed * Fraction(1001, 1000)]
    return min(wrong, key=miss)


def number_edit(start, text, written, value):
    pairs = zip(leaves(written), leaves(value), strict=True)
    number, actual = next(pair for pair in pairs if isinstance(pair[0], Number))
    return start + text.index(number.text), number.text, nearest_wrong(number, actual)


def text_edit(page, step, result):
    """Where the page states this step's result: the offset, and the old and a wrong text."""
    subject, value = step.subject, result.get("value")
    if isinstance(step, BoundClaim) and subject.written is not None:
        value = sum(value) / len(value) if subject.repeats else value
        return number_edit(subject.start, subject.text, subject.written, value)
    if isinstance(step, CellOutput | BlockOutput):
        quote = subject if isinstance(step, CellOutput) else step.quote
        if old := re.search(r"\w", page.source.text[quote.code_start : quote.code_end]):
            return quote.code_start + old.start(), old[0], "?"
    if isinstance(step, Doctest) and step.example.want.strip():
        return page.source.offset(step.line + step.example.source.count("\n")), "", "?"
    if isinstance(step, Answer) and subject.kind in ("number", "choice"):
        start, old = subject.start_of("answer"), subject.solutions[0].option("answer")
        if subject.kind == "number":
            return number_edit(start, old, subject.written, value)
        return start, old, "B" if subject.answer == "A" else "A"
    return None


def denial(step, result):
    """Where the page has no text to alter, as for a statement: a result that says otherwise."""
    if isinstance(step, Coding):
        return {"score": None, "wrong": ["passed" for _ in result["wrong"]]}
    if isinstance(step, Rehearsal):
        return {"files": []}
    return {"output": "?"} if "output" in result else {"value": False}


def is_caught(page, step, result):
    report = Report(page)
    step.check(report, result)
    return bool(report.findings)


def only_has_to_run(step):
    if isinstance(step, Rehearsal):
        return not step.request.submission
    return isinstance(step, Drawing | Fetching | Showing | Trial) or (
        isinstance(step, BlockOutput) and not step.quote
    )


def assert_formula_is_tested(request, result):
    """On its own ranges, the formula must be told from itself changed in the fifth digit."""
    names, formula = _NOTATION | result.get("constants", {}), request.formula
    compare_formula(request, formula, names)
    with pytest.raises(StepFailed, match="the answer gives"):
        compare_formula(replace(request, formula=f"1.0001 * ({formula})"), formula, names)


def assert_templates_are_tested(page, record):
    """Each template gets another value from its `check` in the last variant."""
    results = deepcopy(record.results)
    drawn = [r for step, r in zip(page.steps, results, strict=True) if isinstance(step, Variation)]
    for result in drawn:
        last = result["variants"][-1]
        is_number = isinstance(last["check"], int | float)
        last["check"] = last["check"] + 1 if is_number else "?"
    report = Report(page)
    check_instances(report, replace(record, results=results))
    assert len(report.findings) == len(drawn)
    return drawn


@pytest.mark.parametrize("name", PAGES)
def test_every_altered_result_is_caught(real_site, name):
    page = real_site.pages.get(f"docs/{name}.md") or real_site.pages[f"docs/{name}.ipynb"]
    record = records.load(Project(ROOT), page.path)
    results, templates = record.results, assert_templates_are_tested(page, record)
    edits = {}
    for index, (step, result) in enumerate(zip(page.steps, results, strict=True)):
        assert not is_caught(page, step, result), f"line {step.line}"
        if only_has_to_run(step) or isinstance(step, Variation):
            continue
        if isinstance(step, Identity):
            assert_formula_is_tested(step.request, result)
        elif edit := text_edit(page, step, result):
            edits[index] = edit
        else:
            assert is_caught(page, step, denial(step, result)), f"line {step.line}"
    text = page.typed if templates else page.source.text
    for start, old, new in sorted(edits.values(), reverse=True):
        assert text[start:].startswith(old)
        text = text[:start] + new + text[start + len(old) :]
    mutant = read_page(f"docs/{name}.md", text, page.snippet.text, KINDS)
    assert not all(map(only_has_to_run, page.steps)), "the page claims nothing"
    for index, (_, old, new) in edits.items():
        step = mutant.steps[index]
        assert is_caught(mutant, step, results[index]), f"line {step.line}: {old} to {new}"
