"""A number that nothing binds must be a given, or follow from givens by checked arithmetic."""

from decimal import Decimal

from editorial.check.mentions import Mention
from editorial.check.report import Report
from editorial.check.support import Support, support_of, support_of_overview
from editorial.read.nodes import Block, Fence, Node
from editorial.read.numbers import comma_question, read_number, with_decimal_comma
from editorial.read.pages import Pages


def check_givens(report: Report) -> None:
    if report.page.is_problem and report.page.is_readable:
        _report(report, support_of(report.page))


def check_arithmetic(report: Report) -> None:
    """For a variant, whose other numbers all come from code."""
    if report.page.is_readable:
        _report_equations(report, support_of(report.page))


def check_overview(report: Report, pages: Pages) -> None:
    """A paper's own page runs no code, so its numbers come from its problems or are cited."""
    page = report.page
    if page.is_problem or not page.is_readable or not page.contest:
        return
    support = support_of_overview(page, [])
    if support.missing:  # only then is it worth parsing all the problems
        beside = map(pages.get, pages.in_folder(page.folder))
        support = support_of_overview(page, [own for own in beside if own and own.is_problem])
    _report(report, support)
    for node in page.all_nodes:
        if isinstance(node, Fence) and node.language in ("pycon", "output") and not node.skip:
            advice = 'move it to a problem\'s page, or tell the reader with `skip="the reason"`'
            report.add(node.start, f"nothing runs this `{node.language}` block here: {advice}")


def _report_equations(report: Report, support: Support) -> None:
    for equation in support.equations:
        if problem := equation.problem(report.page.source.text):
            report.add(equation.left.tokens[0].start, problem)


def _report(report: Report, support: Support) -> None:
    _report_equations(report, support)
    for node, mention in support.missing:
        said = " ".join(mention.number.text.split())
        decimal = with_decimal_comma(said)
        if decimal and mention in support.ambiguous:
            report.add(mention.start, comma_question(said, float(decimal.value)))
        else:
            advice = _advice(node, mention, report.page.is_problem)
            if mention.medium == "prose" and any(said == part.label for part in report.page.parts):
                advice += f'. If it means the part, write "Part {said}"'
            report.add(mention.start, f"{said} is not checked: {advice}")


def _advice(node: Node | None, mention: Mention, has_code: bool) -> str:
    said = " ".join(mention.number.text.split())
    if not read_number(said):  # such as `25M`, which no binding reads
        said = f"{Decimal(mention.number.value.numerator) / mention.number.value.denominator:g}"
    if node is None or isinstance(node, Block):
        place = "a title or summary" if node is None else "`alt`"
        return f"{place} cannot hold a binding, so say it in words and give the number in the text"
    if isinstance(node, Fence):
        return (
            "no code printed this block. Print it from a cell, and quote that in an `output` fence"
        )
    if not has_code:
        return (
            f"this page runs no code. Name its source, as in `[{said}]{{cite: source}}`, "
            "or leave it to the problem's page"
        )
    if mention.medium == "code":
        return "show the cell that uses it, or take it out of the backticks and bind it"
    return (
        f"bind it to the code that computes it, as in `[{said}]{{= name}}`, "
        "or write out the arithmetic that gives it"
    )
