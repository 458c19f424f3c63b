"""Puts what the run measured in the place of each typed range."""

import re
from dataclasses import dataclass
from typing import Any

from editorial.check.support import share_origins, support_of
from editorial.kinds.valued import BoundClaim
from editorial.publish.evidence import Evidence
from editorial.read.nodes import Binding, Maths, Node, Text, Verbatim, walk
from editorial.read.numbers import UNIT, Number, leaves, ranges_in
from editorial.read.page import Page
from editorial.read.repeats import Spread, spread_of

_HEDGE = re.compile(
    r"(?i)(?:\b(?:about|around|roughly|approximately)|[≈~]|\\approx|\\sim)[\s*_$]*\Z"
)
_EQUALS = re.compile(r"(?<![<>!:=])(?<!\\not)=(?=\s*\Z)")
_SUM = re.compile(r"(?:[0-9)}%]\s*&?(?:=|≈|\\approx)|&=)\s*[-−\[(\\0-9]")
_MORE_DIGITS = 2
_TABLE_ROW = re.compile(r"(?P<margin>[ \t>]*)\|")
_TABLE_END = re.compile(r"\n(?![ \t>]*\|)")


@dataclass(eq=False)
class _Legend(Verbatim):
    """Says what a ± means, for a reader who cannot point at it: on paper, or in a notebook."""


def show_measured(evidence: Evidence) -> None:
    """Changes the page's tree, so that HTML, search and notebooks all say the same.

    A binding keeps the text that was typed, so this can be done again with a later record.
    """
    page = evidence.page
    measured = list(filter(_is_measured, page.all_nodes))
    if not measured:
        return
    # The preview may check this tree again. A `≈` or a legend would change a sum, so where one is
    # near, the survey of the numbers is made now, from the text as typed, and kept.
    text = page.source.text
    if any(_SUM.search(text, max(node.start - 80, 0), node.start + 160) for node in measured):
        support_of(page)
    for node in page.all_nodes:
        if node.children and not _is_measured(node):
            _replace_ranges(evidence, node.children, isinstance(node, Maths))
        for nodes in (getattr(node, "title_nodes", []), getattr(node, "answer_nodes", [])):
            _replace_ranges(evidence, nodes, in_maths=False)
    _replace_ranges(evidence, page.nodes, in_maths=False)
    _add_legends(evidence, page.nodes)


def _is_measured(node: Node) -> bool:
    return isinstance(node, Binding) and bool(node.repeats or ranges_in(node.written))


def _value(evidence: Evidence, binding: Binding) -> Any:
    result = evidence.result(binding, BoundClaim)
    return result["value"] if result else None


def _replace_ranges(evidence: Evidence, nodes: list[Node], in_maths: bool) -> None:
    for before, node in zip([None, *nodes], nodes, strict=False):
        if not (isinstance(node, Binding) and _is_measured(node)):
            continue
        value = _value(evidence, node)
        if node.repeats and isinstance(node.written, Number) and (spread := spread_of(value)):
            text = _with_spread(node.written, spread, r" \pm " if in_maths else "\u00a0±\u00a0")
        else:
            text = _approximate(before, in_maths) + _without_ranges(node, value)
        node.children = [Text(node.start, text if in_maths else _with_minus(text))]


def _approximate(before: Node | None, in_maths: bool) -> str:
    """The mark, unless the text before has one already, or an `=` that can become one."""
    if isinstance(before, Text):
        before.text = _EQUALS.sub(r"\\approx " if in_maths else "≈", before.text)
        if _HEDGE.search(before.text[-40:]):
            return ""
    return r"{\approx}\," if in_maths else "≈\u00a0"


def _without_ranges(binding: Binding, value: Any) -> str:
    """Before the first run has ended, the preview shows the middle of each range."""
    numbers, values = leaves(binding.written), leaves(value)
    text = binding.text
    for number, actual in zip(numbers, values + [None] * len(numbers), strict=False):
        if isinstance(number, Number) and number.sides:
            measured = actual if isinstance(actual, int | float) else float(number.value)
            text = text.replace(number.text, _finest(number).rewritten(measured), 1)
    return text


def _with_spread(number: Number, spread: Spread, plus_minus: str) -> str:
    style = _finest(number)
    for _ in range(_MORE_DIGITS):  # `± 0.0` would say that the repeats agree exactly
        if style.slack / 10**_MORE_DIGITS < spread.deviation <= style.slack:
            style = style.with_another_digit()
    mean, deviation = style.rewritten(spread.mean), style.rewritten(spread.deviation)
    return UNIT.sub("", mean) + plus_minus + deviation.lstrip("+")


def _finest(number: Number) -> Number:
    """The side of a range that is written to more digits."""
    return min(number.sides or [number], key=lambda side: side.slack)


def _with_minus(text: str) -> str:
    return re.sub(r"(?<![eE{])-", "−", text)


def _add_legends(evidence: Evidence, nodes: list[Node]) -> None:
    """One under each table, and in prose one after each ± that differs from the last."""
    done: list[Node] = []
    waiting: dict[str, None] = {}  # for the end of the table
    margin = last = ""
    for node in nodes:
        if isinstance(node, _Legend):
            continue
        if waiting and isinstance(node, Text) and (end := _TABLE_END.search(node.text)):
            legend = _under_table(node.start, margin, waiting)
            done += _ending_table(evidence.page, node, end.start(), legend)
            waiting = {}
            continue
        done.append(node)
        if not isinstance(node, Binding | Maths):
            if node.children:
                _add_legends(evidence, node.children)
            continue
        for words in _repeats(evidence, node):
            source = evidence.page.source
            if table := _TABLE_ROW.match(source.text, source.offset(source.line(node.start))):
                margin, waiting[words] = table["margin"], None
            elif words != last:
                done.append(_Legend(node.start, f" (mean ± standard deviation over {words})"))
                last = words
    nodes[:] = [*done, _under_table(done[-1].start, margin, waiting)] if waiting else done


def _ending_table(page: Page, node: Text, end: int, legend: _Legend) -> list[Node]:
    row, rest = Text(node.start, node.text[:end]), Text(node.start + end, node.text[end:])
    share_origins(page, node, [row, rest])
    return [row, legend, rest]


def _repeats(evidence: Evidence, root: Node) -> list[str]:
    return [
        f"{spread.count} {node.repeats}"
        for node in walk([root])
        if isinstance(node, Binding) and node.repeats
        if (spread := spread_of(_value(evidence, node)))
    ]


def _under_table(start: int, margin: str, repeats: dict[str, None]) -> _Legend:
    sentence = f"Each ± gives the mean and the standard deviation over {' or '.join(repeats)}."
    return _Legend(start, f"\n{margin.rstrip()}\n{margin}*{sentence}*\n{margin.rstrip()}")
