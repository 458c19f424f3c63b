"""What stands behind each claim, for the reader who asks."""

from collections import Counter
from decimal import Decimal
from functools import cached_property
from html import escape
from typing import Any

from editorial.check.claims import shown
from editorial.kinds.drawing import Drawing
from editorial.kinds.fetching import Download, Fetching
from editorial.kinds.identity import Identity
from editorial.kinds.showing import Showing
from editorial.kinds.valued import Answer, BoundClaim
from editorial.publish.given_marks import Given
from editorial.publish.html.code import cell_anchor
from editorial.read.nodes import Binding, Citation, Claim
from editorial.read.numbers import Number, ranges_in
from editorial.read.origins import Origin, Work, trace_origins
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.repeats import spread_of
from editorial.run.record import Record
from editorial.step import Result, Step

_NOT_COMPUTED = {
    Work.TYPED: ("Given, not checked", "This value is typed into the code. Nothing computed it."),
    Work.ARITHMETIC: (
        "Arithmetic on given numbers",
        "The arithmetic is right. The numbers that go into it are typed, not computed.",
    ),
}


class Evidence:
    def __init__(
        self, page: Page, record: Record | None, supplies: dict[str, bytes] | None = None
    ) -> None:
        self.supplies = supplies or {}  # the helpers and data files that the run used
        self.page = page
        self.figures = record.figures if record else {}
        self.libraries = set(record.libraries) if record else set()
        results = record.results if record else [None] * len(page.steps)
        self.results: dict[Step[Any], Any] = {
            step: result
            for step, result in zip(page.steps, results, strict=True)
            if result is not None
        }
        self._steps: dict[tuple[object, type], Step[Any]] = {
            (step.subject, type(step)): step for step in self.results
        }

    def result(self, subject: object, kind: type[Step[Result]]) -> Result | None:
        step = self._steps.get((subject, kind))
        return self.results[step] if step else None

    @property
    def downloads(self) -> list[Download]:
        results = (result for step, result in self.results.items() if isinstance(step, Fetching))
        return [download for result in results for download in result["downloads"]]

    @cached_property
    def _origins(self) -> dict[Step[Any], Origin]:
        return self.page.analysed(trace_origins)

    def attributes(self, claim: Claim | Part) -> str:
        """The `title` is the evidence without JavaScript; `evidence.js` shows it better."""
        if isinstance(claim, Given):
            return claim.attributes
        if isinstance(claim, Citation):
            return f' class="ed-claim ed-cited" tabindex="0" title="{escape(claim.source)}"'
        steps = (self._steps.get((claim, kind)) for kind in (BoundClaim, Answer, Identity))
        step = next(filter(None, steps), None)
        if step is None:
            return ""
        origin, value = self._origins[step], self.results[step].get("value")
        heading, note = _NOT_COMPUTED.get(origin.work) or ("", _in_words(claim, value))
        note = f"{note} {_accepted(claim)}".strip()
        gives = "" if value is None or isinstance(value, dict) else shown(value)
        code = f"{step.request.code} gives {gives}" if gives else step.request.code
        attributes = {
            "class": "ed-claim ed-given" if heading else "ed-claim ed-checked",
            "tabindex": "0",
            "title": " ".join(filter(None, [f"{heading or 'Checked by code'}:", note, code])),
            "data-heading": heading,
            "data-note": note,
            "data-source": step.request.code,
            "data-value": gives,
            "data-cell": origin.cell and cell_anchor(origin.cell),
        }
        return "".join(f' {name}="{escape(text)}"' for name, text in attributes.items() if text)

    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        answers = set()
        for step in self.results:
            is_claim = isinstance(step, BoundClaim | Answer)
            if is_claim and self._origins[step].work is not Work.COMPUTED:
                continue
            if isinstance(step.subject, Binding):
                counts["statement" if step.subject.written is None else "number"] += 1
            elif isinstance(step.subject, Part):
                answers.add(step.subject)
            elif isinstance(step, Drawing):
                counts["figure"] += 1
            elif isinstance(step, Showing):
                counts["figure"] += len(step.figures(self.page, self.results[step]))
                counts["output"] += any("figure" not in o for o in self.results[step]["outputs"])
            elif "output" in self.results[step] or "raised" in self.results[step]:
                counts["output"] += 1
        counts["answer"] = len(answers)
        return +counts


def _in_words(claim: Claim | Part, value: Any) -> str:
    """What the code did, where its expression alone would not tell a reader."""
    if isinstance(claim, Part) and claim.kind == "choice":
        if not isinstance(value, dict):
            return f"The code works out the answer, and it is option {str(value).upper()}."
        holding = [letter.upper() for letter, holds in value.items() if holds]
        tested = _listed([letter.upper() for letter in value])
        return f"The code tests options {tested}. Only {_listed(holding) or 'none'} passes."
    if isinstance(claim, Binding) and claim.repeats and (spread := spread_of(value)):
        return (
            f"Over {spread.count} {claim.repeats}, the mean is {spread.mean:.4g} "
            f"and the standard deviation is {spread.deviation:.2g}."
        )
    if isinstance(claim, Binding) and ranges_in(claim.written):
        return "This is what our run gave. Another seed or computer gives a little more or less."
    if isinstance(claim, Part) and claim.variables:
        return "On random inputs, the formula agrees with this other way to reach the value."
    return ""


def _accepted(claim: Claim | Part) -> str:
    if not isinstance(claim, Binding) or not (ranges := ranges_in(claim.written)):
        return ""
    subject = "a mean" if claim.repeats else "a value"
    return f"The build accepts {subject} {_listed([_ends(number) for number in ranges])}."


def _ends(number: Number) -> str:
    scale, unit = (100, "\u00a0%") if number.percent else (1, "")
    ends = (scale * (number.value + step) for step in (-number.slack, number.slack))
    low, high = (Decimal(end.numerator) / end.denominator for end in ends)
    return f"from {low:g} to {high:g}{unit}"


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
