"""A number that nothing binds must be a given: in the statement, or a constant of the snippet."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from string import ascii_lowercase

from editorial.check.report import Report
from editorial.read.nodes import Binding, Block, Citation, Fence, Node, Text, inside
from editorial.read.numbers import UNSIGNED, Number, read_number
from editorial.read.page import Page
from editorial.read.snippet import numbers_in, parse

_LABEL = r"[0-9]+(?:\.[0-9]+)*[a-z]?"
_LABELLED = (
    "part|problem|question|task|section|step|figure|table|exercise|drill|primer|chapter|equation"
    "|line|version|python|numpy|pytorch|pandas|scikit-learn|matplotlib|scipy|cc[ ]by"
)
_NUMBERS = re.compile(
    rf"""
      (?i:\b(?:{_LABELLED})s?)\s+{_LABEL}(?:(?:,\s+|,?\s+(?:and|or|to)\s+|[-–]){_LABEL})*+(?!\s?%)
    | [0-9]+\.[0-9]+(?:\.[0-9]+)+
    | \\[dt]?frac\s?[0-9]{{1,2}}
    | \\[A-Za-z]+
    | [A-Z][A-Za-z]+-[0-9][\w.]*
    | [A-Za-z_]\w*
    | (?P<number>{UNSIGNED})
    """,
    re.VERBOSE,
)
_YEAR = re.compile(r"1[6-9][0-9]{2}|20[0-3][0-9]")
_STATEMENT = ("setting", "question")


def check_givens(report: Report) -> None:
    page = report.page
    if not (page.is_problem and page.is_readable):
        return
    givens = _givens(page)
    labels = {part.label.rstrip(ascii_lowercase) for part in page.parts}
    for start, number, claim in _unbound(page.nodes, None):
        if number.text in labels or not _needs_support(number):
            continue
        if claim and number.value in _bounds(claim):
            continue
        if number.value in givens or (number.percent and number.value * 100 in givens):
            continue
        message = f"{number.text} is not checked: bind it, as in `[{number.text}]{{= name}}`"
        report.add(start, f"{message}, or make it an UPPER_CASE constant of the snippet")


def _needs_support(number: Number) -> bool:
    if number.text.isdecimal():
        return number.value >= 100 and not _YEAR.fullmatch(number.text)
    return True


def _numbers(text: str, start: int) -> Iterator[tuple[int, Number]]:
    if not re.search("[0-9]", text):
        return
    for match in _NUMBERS.finditer(text):
        token = match["number"] or ""
        if token.count("}") > token.count("{"):
            token = token.removesuffix("}")
        if token and (number := read_number(token)):
            yield start + match.start(), number


def _unbound(
    nodes: Iterable[Node], claim: Binding | None, in_statement: bool = False
) -> Iterator[tuple[int, Number, Binding | None]]:
    """Each number outside the statement (or, if asked, in it) and the bound words around it."""
    for node in nodes:
        if isinstance(node, Block) and node.name in _STATEMENT and not in_statement:
            continue
        if isinstance(node, Citation) or (isinstance(node, Binding) and node.written is not None):
            continue
        for text, start in _texts(node):
            yield from ((offset, number, claim) for offset, number in _numbers(text, start))
        if held := inside(node):
            yield from _unbound(held, node if isinstance(node, Binding) else claim, in_statement)


def _texts(node: Node) -> list[tuple[str, int]]:
    if isinstance(node, Text):
        return [(node.text, node.start)]
    if isinstance(node, Fence) and (node.language in ("", "text") or _is_skipped_output(node)):
        return [(node.code, node.code_start)]
    if isinstance(node, Block) and (alt := node.options.get("alt")):
        return [(alt.value, alt.start)]
    return []


def _is_skipped_output(fence: Fence) -> bool:
    return fence.language == "output" and bool(fence.skip)


def _exact(numbers: Iterable[float]) -> set[Fraction]:
    return {Fraction(repr(number)) for number in numbers if number != float("inf")}


def _givens(page: Page) -> set[Fraction]:
    givens = _exact(number for numbers in page.snippet.constants.values() for number in numbers)
    givens |= _exact([page.points, *(part.points for part in page.parts)])
    for node in page.all_nodes:
        if isinstance(node, Block) and node.name in _STATEMENT:
            givens.update(number.value for _, number, _ in _unbound([node], None, True))
            for fence in node.children:
                if isinstance(fence, Fence):
                    givens.update(number.value for _, number in _numbers(fence.code, 0))
    return givens


def _bounds(claim: Binding) -> set[Fraction]:
    with suppress(SyntaxError):
        nodes = ast.walk(parse(claim.expression, "eval"))
        compared = [node for node in nodes if isinstance(node, ast.Compare)]
        return _exact(number for node in compared for number in numbers_in(node))
    return set()
