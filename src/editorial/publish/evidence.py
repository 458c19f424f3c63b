"""What stands behind each claim, for the reader who asks."""

import json
from collections import Counter
from html import escape
from typing import Any

from editorial.check.claims import shown
from editorial.publish.html.code import cell_anchor
from editorial.read.nodes import Binding, Citation, Claim
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.snippet import names_used, parse
from editorial.read.steps import Step
from editorial.run.record import Record


class Evidence:
    def __init__(self, page: Page, record: Record | None) -> None:
        self.page = page
        self.libraries = set(record.libraries) if record else set()
        results = record.results if record else [None] * len(page.steps)
        self.results: dict[Step, dict[str, Any]] = {
            step: result
            for step, result in zip(page.steps, results, strict=True)
            if result is not None
        }
        self._steps = {(step.subject, step.kind): step for step in self.results}

    def result(self, subject: Any, kind: str) -> dict[str, Any]:
        step = self._steps.get((subject, kind))
        return self.results[step] if step else {}

    def attributes(self, claim: Claim | Part) -> str:
        """The `title` is the evidence without JavaScript; `reading.js` shows it better."""
        if isinstance(claim, Citation):
            return f' class="ed-claim ed-cited" tabindex="0" title="{escape(claim.source)}"'
        step = self._steps.get((claim, "value")) or self._steps.get((claim, "formula"))
        if step is None:
            return ""
        kind = "given" if self._is_given(step) else "checked"
        html = f' class="ed-claim ed-{kind}" tabindex="0" title="{escape(step.code)}"'
        if "value" in self.results[step]:
            value = self.results[step]["value"]
            text = json.dumps(value) if isinstance(value, dict) else shown(value)
            html += f' data-value="{escape(text)}"'
        cell = self._cell(step)
        return f'{html} data-cell="{cell_anchor(cell)}"' if cell else html

    def _is_given(self, step: Step) -> bool:
        return self.results[step].get("value") in self.page.snippet.constants.get(step.code, ())

    def _cell(self, step: Step) -> str:
        """The last cell, of those that had run, to define a name in the expression."""
        names, found = names_used(parse(step.code, "eval")), ""
        for cell in self.page.snippet.cells:
            if cell.name and not names.isdisjoint(cell.computes):
                found = cell.name
            if step.cell and cell.name == step.cell:
                break
        return found or step.cell

    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for step in self.results:
            if isinstance(step.subject, Binding):
                if not self._is_given(step):
                    counts["statement" if step.subject.written is None else "number"] += 1
            elif step.kind == "figure":
                counts["figure"] += 1
            elif step.quote or step.example:
                counts["output"] += 1
        counts["answer"] = len({s.subject for s in self.results if isinstance(s.subject, Part)})
        return +counts
