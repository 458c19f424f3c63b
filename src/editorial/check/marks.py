"""The mark "Checked" must cover all that a reader takes it to cover."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from html import unescape
from itertools import accumulate

from editorial.check.labels import Names
from editorial.check.mentions import MULTIPLE, PERCENT, UNSEEN_GAP, Mention, mentions
from editorial.check.report import Report
from editorial.read.nodes import Binding, Block, Citation, Maths, Node, Text, Verbatim, inside
from editorial.read.numbers import UNSIGNED, ranges_in, read_number
from editorial.read.origins import Work, trace_origins
from editorial.read.snippet import Snippet, names_used, numbers_in, parse

# In the text as a reader meets it, this stands for a bound number. No page may hold it.
_BOUND = "\ue000"
_PLUS_MINUS = r"(?:±|\\pm(?![a-z])|\+/[-−])"
_UNIT = rf"(?:{UNSEEN_GAP}\\?%)?"
_SPREAD_OF = rf"{_UNIT}{UNSEEN_GAP}[(|]?{UNSEEN_GAP}{_PLUS_MINUS}"
# A minus that is a sign, and not a subtraction, a dash between two numbers or a list's bullet.
_SIGN = r"(?<![^\s(|*_=≈])[-−–]\$?|(?:(?<![^\s(|*_])\$|[=<>≈]|\\approx)\s*[-−]\s*\$?"
_MORE_DIGITS = rf"\.?[0-9]|[eE][-+−]?[0-9]|{UNSEEN_GAP}(?:×|\\times|\\cdot){UNSEEN_GAP}10\^"
_OUTSIDE = "is outside the brackets, so it is not checked"
_FAULTS = {
    re.compile(rf"{_BOUND}{_SPREAD_OF}|[0-9]{_SPREAD_OF}{UNSEEN_GAP}{_BOUND}"): (
        "a reader takes this ± for a measured spread; bind the repeats, as in "
        "`[0.93 ± 0.02]{= scores over seeds}`, or write out both values"
    ),
    re.compile(rf"{_BOUND}{UNSEEN_GAP}{PERCENT}"): (
        f"the % {_OUTSIDE}; write `[91.2 %]{{= share}}`"
    ),
    re.compile(rf"(?:{_SIGN}){_BOUND}(?!\^)"): f"the minus sign {_OUTSIDE}; write `[-0.5]{{= x}}`",
    re.compile(rf"[0-9][.,]?{_BOUND}|{_BOUND}(?:{_MORE_DIGITS})"): (
        f"a part of this number {_OUTSIDE}; move it inside"
    ),
    re.compile(rf"{_BOUND}(?:{UNSEEN_GAP}{MULTIPLE}|[kKMB]\b)"): (
        f"the word for its size {_OUTSIDE}; write `[25 million]{{= count}}`"
    ),
}
_CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", re.DOTALL)
_TYPED_SPREAD = re.compile(rf"[0-9]{_UNIT}{UNSEEN_GAP}{_PLUS_MINUS}{UNSEEN_GAP}\.?[0-9]")
_LONE_PLUS_MINUS = re.compile(r"±(?!\s?[0-9.])")
_MISTYPED = re.compile(r"\[(?P<text>[^\[\]]+)\](?P<gap> ?)\{(?!=)(?P<code>[^{}]*)\}")
_POINTS = re.compile(r"\s+(?:percentage\s+)?points?\b")
_NUMBER = re.compile(UNSIGNED)
_STATED_IN_MATHS = re.compile(rf"(?:^|[=<>]|\\(?:approx|[lg]eq?))\s*-?(?:{UNSIGNED})\s*$")


def check_marks(report: Report) -> None:
    """Call it after the check of unbound numbers, so that no number is reported twice."""
    page = report.page
    if not (page.is_problem and page.is_readable):
        return
    bindings = [node for node in page.all_nodes if isinstance(node, Binding)]
    for binding in bindings:
        if binding.written is None:
            _check_words(report, binding)
        else:
            _check_width(report, binding)
    _check_neighbours(report)
    _check_prose(report, shows_spread=any(binding.repeats for binding in bindings))
    _check_repeats_are_computed(report)


def _check_width(report: Report, binding: Binding) -> None:
    for number in ranges_in(binding.written):
        if number.slack > abs(number.value) / 4:
            message = f"the tolerance of {number.text} is over a quarter of its value"
            advice = "state a bound, as in `[below 0.1]{= x < 0.1}`, or measure better"
            report.add(binding.start, f"{message}, so it says little; {advice}")


def _check_repeats_are_computed(report: Report) -> None:
    steps = [s for s in report.page.steps if isinstance(s.subject, Binding) and s.subject.repeats]
    origins = report.page.analysed(trace_origins) if steps else {}
    for step in steps:
        if origins[step].work is not Work.COMPUTED:
            message = (
                f"`{step.request.code}` is typed into the code, so its spread was not measured"
            )
            report.add(report.page.source.offset(step.line), message)


def _as_read(nodes: Iterable[Node]) -> Iterator[tuple[int, str]]:
    """The pieces of the text, each with its offset."""
    for node in nodes:
        if isinstance(node, Text):
            yield node.start, _without_code(node.text)
        elif isinstance(node, Binding) and node.written is not None:
            yield node.start, _BOUND
        elif isinstance(node, Verbatim) and node.text.startswith("&"):
            yield node.start, unescape(node.text).replace(_BOUND, "")
        else:
            edge = {Maths: "$", Binding: "", Citation: ""}.get(type(node), "\n\n")
            yield from [(node.start, edge), *_as_read(inside(node)), (node.start, edge)]


def _without_code(text: str) -> str:
    return _CODE.sub(lambda match: "`" * len(match[0]), text) if "`" in text else text


def _check_neighbours(report: Report) -> None:
    pieces = list(_as_read(report.page.nodes))
    text = "".join(piece for _, piece in pieces)
    ends = list(accumulate(len(piece) for _, piece in pieces))
    for bound in re.finditer(_BOUND, text):
        at = bound.start()
        for fault, message in _FAULTS.items():
            # Only the text around each number is searched, which is much quicker than all of it.
            near = fault.finditer(text, max(at - 20, 0), at + 30)
            if any(match.start() <= at < match.end() for match in near):
                report.add(pieces[bisect_right(ends, at)][0], message)


def _prose(nodes: Iterable[Node], is_ours: bool = True) -> Iterator[tuple[Text, bool]]:
    """Each text outside maths, and whether we say it, and not the statement or a source."""
    for node in nodes:
        if isinstance(node, Text):
            yield node, is_ours
        elif not (isinstance(node, Maths) or getattr(node, "written", None) is not None):
            is_statement = isinstance(node, Block) and node.name in ("setting", "question")
            is_theirs = is_statement or isinstance(node, Citation)
            yield from _prose(inside(node), is_ours and not is_theirs)


def _check_prose(report: Report, shows_spread: bool) -> None:
    for node, is_ours in _prose(report.page.nodes):
        text = _without_code(node.text)
        for match in _MISTYPED.finditer(text) if "{" in text else ():
            if not match["gap"] or read_number(match["text"].strip()):
                right = f"[{match['text']}]{{= {match['code'].strip(' :=')}}}"
                report.add(node.start + match.start(), f"this is no binding; write `{right}`")
        if not is_ours or not re.search(r"±|\+/", text):
            continue
        for match in _TYPED_SPREAD.finditer(text):
            message = "this ± is typed, not measured; write `[0.93 ± 0.02]{= scores over seeds}`"
            report.add(node.start + match.start(), message)
        for match in () if shows_spread else _LONE_PLUS_MINUS.finditer(text):
            message = "this speaks of a ±, but a reader sees one only with `{= scores over seeds}`"
            report.add(node.start + match.start(), message)


def _check_words(report: Report, binding: Binding) -> None:
    """`[73 rows]{= n == 37}` is true, and says something that nothing checked."""
    text = report.page.source.text
    stated = list(_stated_numbers(binding, text))
    tested = _tested_numbers(binding.expression, report.page.snippet) if stated else set()
    for mention in stated:
        start, number, size = mention.start, mention.number, abs(mention.number.value)
        if _POINTS.match(text, mention.end) and size / 100 in tested:
            continue
        if size in tested or (number.percent and size * 100 in tested):
            continue
        message = f"{number.text} is not checked"
        line = report.page.source.line(start)
        if not any(f.line == line and f.message.startswith(number.text) for f in report.findings):
            advice = "give it a binding of its own, or move it out of the brackets"
            report.add(start, f"{message} by `{binding.expression}`; test it there, {advice}")


def _stated_numbers(binding: Binding, source: str) -> Iterator[Mention]:
    for node in binding.children:
        if isinstance(node, Text):
            for mention in mentions(node.text, node.start, "prose"):
                if not Names().include(source, mention.start, mention.end):
                    yield mention
        elif isinstance(node, Maths):
            last = node.children[-1]
            # The 2 of `x^2` is notation, but `n = 73` states a value.
            if isinstance(last, Text) and (match := _STATED_IN_MATHS.search(last.text)):
                yield from mentions(match[0], last.start + match.start(), "maths")


def _tested_numbers(expression: str, snippet: Snippet) -> set[Fraction]:
    """Those in the expression, in its names and strings, and in the constants that it names."""
    written = (read_number(match[0]) for match in _NUMBER.finditer(expression.replace(",", " ")))
    numbers: list[float] = []
    with suppress(SyntaxError):  # reported when the page is read
        tree = parse(expression, "eval")
        numbers += numbers_in(tree)
        numbers += [n for name in names_used(tree) for n in snippet.constants.get(name, ())]
    exact = {Fraction(repr(number)) for number in numbers if number != float("inf")}
    return exact | {number.value for number in written if number}
