"""What stands behind each number that nothing binds: the statement, the code or arithmetic."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import isclose
from string import ascii_lowercase

from editorial.check.arithmetic import Equation, equations
from editorial.check.equations import Side
from editorial.check.labels import Names
from editorial.check.literals import CodeGivens, literals
from editorial.check.mentions import Mention, mentions
from editorial.check.passages import Passage, part_at, passages_of
from editorial.read.nodes import Binding, Block, Node, Text
from editorial.read.numbers import with_decimal_comma
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.snippet import parse

_POINTS = re.compile(r"\$?[\s-]+(?:points?|marks?|pts)\b")
_TAG = re.compile(r"\\tag\*?\{([^{}]*)\}")
_FRONT_TEXT = re.compile(
    r"^(?:title|summary)[ \t]*:.*(?:\n[ \t]+.*)*", re.MULTILINE | re.IGNORECASE
)


@dataclass(frozen=True)
class Origin:
    heading: str
    note: str


_WORKED = Origin("Worked out", "The build checked the arithmetic that gives this number.")


@dataclass
class Support:
    origins: dict[Node, list[tuple[Mention, Origin]]] = field(default_factory=dict)
    missing: list[tuple[Node | None, Mention]] = field(default_factory=list)  # None: front matter
    ambiguous: set[Mention] = field(default_factory=set)  # given, if its comma is a decimal one
    equations: list[Equation] = field(default_factory=list)


def support_of(page: Page) -> Support:
    """For a problem's page."""
    return page.analysed(_survey)


def _survey(page: Page) -> Support:
    return _Survey(page, [page]).run()


def share_origins(page: Page, whole: Text, pieces: list[Text]) -> None:
    """For a text that is cut into pieces after the page was surveyed."""
    origins = page.analyses.get(_survey, Support()).origins
    for piece in pieces:
        inside = range(piece.start, piece.start + len(piece.text))
        origins[piece] = [pair for pair in origins.get(whole, ()) if pair[0].start in inside]


def support_of_overview(page: Page, problems: list[Page]) -> Support:
    return _Survey(page, problems).run()


class _Survey:
    def __init__(self, page: Page, problems: list[Page]) -> None:
        self.page = page
        self.problems = problems
        self.text = page.source.text
        self.passages = list(passages_of(page))
        self.names = _names(page, problems)
        self.support = Support()
        self.stated: dict[Fraction, list[tuple[Passage, Mention]]] = defaultdict(list)
        self.worked: dict[tuple[Part | None, Fraction], int] = {}  # and from which offset

    def run(self) -> Support:
        waiting: list[tuple[int, Passage, Equation | tuple[Node, Mention]]] = []
        for passage in self.passages:
            if not passage.option:
                found = equations(passage, self.text)
                waiting += [(item.left.tokens[0].start, passage, item) for item in found]
            for node, mention in passage.mentions:
                if not passage.statement:
                    waiting.append((mention.start, passage, (node, mention)))
                elif mention.is_small or not self._is_name(mention):
                    for value in mention.values:
                        self.stated[value].append((passage, mention))
        self._in_order(sorted(waiting, key=lambda entry: entry[0]))
        self._front_matter()
        return self.support

    def _in_order(self, items: list[tuple[int, Passage, Equation | tuple[Node, Mention]]]) -> None:
        """A result of arithmetic may be used from there on."""
        results: dict[int, Origin | None] = {}
        divisions: set[int] = set()  # in `17/20 = 0.85`, the fraction is a sum and no result
        for _, passage, item in items:
            if isinstance(item, Equation):
                divisions |= {token.start for token in item.left.numbers}
                results |= self._results(passage, item)
                continue
            node, mention = item
            if "/" in mention.number.text and mention.start in divisions:
                continue
            if mention.is_small or self._is_name(mention) or self._needs_nothing(passage, mention):
                continue
            origin = results.get(mention.start) or self._origin(passage, mention)
            if origin:
                self.support.origins.setdefault(node, []).append((mention, origin))
            elif mention.start not in results:
                self._miss(node, mention)

    def _miss(self, node: Node | None, mention: Mention) -> None:
        self.support.missing.append((node, mention))
        decimal, part = with_decimal_comma(mention.number.text), part_at(self.page, mention.start)
        if not decimal or decimal.value.denominator == 1:  # nobody writes 1 as `1,000`
            return
        if decimal.value in self.stated or self._code.line_with(decimal.value, part):
            self.support.ambiguous.add(mention)

    def _results(self, passage: Passage, equation: Equation) -> dict[int, Origin | None]:
        """The numbers that this equation answers for. Its inputs answer for themselves."""
        is_left_alone = bool(passage.within("mistake", "wrong")) and not equation.is_marked_false
        if is_left_alone and not equation.holds:
            return {}
        self.support.equations.append(equation)
        source, result = equation.left, equation.right
        if source.lone and not result.lone:
            if not self._has_inputs(passage, result):
                return {}
            source, result = result, source
        if equation.holds and any(token.number and token.number.sides for token in source.tokens):
            return {}  # the reader sees the run's value there, and not the middle of the range
        if equation.holds and result.lone:
            sign = -1 if result.tokens[0].text == "-" else 1
            end = equation.right.tokens[-1].end
            self.worked.setdefault((part_at(self.page, end), sign * result.lone.value), end)
        return {token.start: _WORKED if equation.holds else None for token in result.numbers}

    def _has_inputs(self, passage: Passage, side: Side) -> bool:
        start, end = side.tokens[0].start, side.tokens[-1].end
        inputs = (mention for _, mention in passage.mentions if start <= mention.start < end)
        return all(mention.is_small or self._origin(passage, mention) for mention in inputs)

    def _front_matter(self) -> None:
        body = self.page.nodes[0].start if self.page.nodes else len(self.text)
        for entry in _FRONT_TEXT.finditer(self.text, 0, body):
            for mention in mentions(entry[0], entry.start(), "prose"):
                passage = Passage([Text(entry.start(), entry[0])])
                if mention.is_small or self._is_name(mention) or self._is_points(mention):
                    continue
                if not self._origin(passage, mention):
                    self._miss(None, mention)

    def _is_name(self, mention: Mention) -> bool:
        if mention.medium == "maths" or mention.number.percent or mention.number.value < 0:
            return False
        return self.names.include(self.text, mention.start, mention.end)

    def _needs_nothing(self, passage: Passage, mention: Mention) -> bool:
        is_bound = passage.claim and not _bounds(passage.claim).isdisjoint(mention.values)
        return bool(is_bound) or self._is_points(mention)

    def _is_points(self, mention: Mention) -> bool:
        is_overview = not self.page.is_problem
        if is_overview and mention.number.value == self.page.meta.minutes:
            return True
        in_table = is_overview and self.text[mention.end :].lstrip(" *").startswith("|")
        if not in_table and not _POINTS.match(self.text, mention.end):
            return False
        totals = [page.points for page in self.problems]
        parts = [part.points for page in self.problems for part in page.parts]
        return any(
            isclose(points, mention.number.value) for points in (sum(totals), *totals, *parts)
        )

    def _origin(self, passage: Passage, mention: Mention) -> Origin | None:
        part = part_at(self.page, mention.start)
        for value in mention.values:
            for place, said in reversed(self.stated.get(value, ())):
                if note := self._stated_note(place, said, passage, mention):
                    return Origin("Given", note)
            if self.worked.get((part, value), len(self.text)) <= mention.start:
                return _WORKED
            line = self._code.line_with(value, part)
            if line and (not mention.is_padded or mention.number.text in line):
                return Origin("Given", f"The code sets it: {line}")
            if value in self._in_paper:
                return Origin("Given", "It stands in a problem of this paper.")
        return None

    def _stated_note(
        self, place: Passage, said: Mention, passage: Passage, mention: Mention
    ) -> str:
        """Where `said` stands, if that is a place from which `mention` can take it."""
        if mention.is_padded and said.number.slack > mention.number.slack:
            return ""
        owner, part = part_at(self.page, said.start), part_at(self.page, mention.start)
        statement = place.statement
        assert statement
        if statement.name == "drill":
            return "It stands in this drill." if statement in passage.blocks else ""
        if statement.name == "setting" or owner is None:
            return "It stands in the statement of the problem."
        if place.option and owner.kind == "choice":
            is_right = place.option.title == owner.answer
            is_meant = owner is part and (
                is_right or self._discusses(place.option, passage, mention)
            )
            return f"It stands in option {place.option.title}." if is_meant else ""
        is_later = part is not None and owner.heading.start > part.heading.start
        return "" if is_later else f"It stands in the question of Part {owner.label}."

    def _discusses(self, option: Block, passage: Passage, mention: Mention) -> bool:
        sentence = re.split(r"[.!?]\s", self.text[max(mention.start - 200, 0) : mention.start])[-1]
        is_named = re.search(rf"\b[Oo]ptions? (?:[A-H],? (?:and )?)*{option.title}\b", sentence)
        return bool(is_named or passage.within("wrong", "mistake"))

    @cached_property
    def _code(self) -> CodeGivens:
        return CodeGivens(self.page)

    @cached_property
    def _in_paper(self) -> set[Fraction]:
        """For a paper's own page: what the statements of its problems give."""
        others = (page for page in self.problems if page is not self.page)
        return {value for page in others for value in _statement_values(page)}


def _statement_values(page: Page) -> Iterator[Fraction]:
    for passage in passages_of(page):
        if passage.within("setting", "question") and not passage.option:
            yield from (value for _, mention in passage.mentions for value in mention.values)


def _names(page: Page, problems: list[Page]) -> Names:
    labels = {part.label.rstrip(ascii_lowercase) for each in problems for part in each.parts}
    year = re.search(r"\b20[0-9]{2}\b", page.path)
    tags = set(_TAG.findall(page.source.text))
    return Names(labels, int(year[0]) if year else None, not page.is_problem, tags)


def _bounds(claim: Binding) -> set[Fraction]:
    """The numbers that the expression compares with. `abs(x) < 0.5` bounds both signs."""
    with suppress(SyntaxError):
        nodes = ast.walk(parse(claim.expression, "eval"))
        compared = [node for node in nodes if isinstance(node, ast.Compare)]
        bounds = {value for node in compared for value, _ in literals(node)}
        return bounds | {-value for value in bounds} if "abs(" in claim.expression else bounds
    return set()
