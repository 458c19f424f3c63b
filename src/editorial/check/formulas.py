"""Every formula must parse."""

import re

from editorial.check.report import Report
from editorial.read.latex import plain_latex, standard_latex, to_mathml
from editorial.read.nodes import Maths


def check_formulas(report: Report) -> None:
    for node in report.page.all_nodes:
        if not isinstance(node, Maths):
            continue
        latex = plain_latex(node)
        if re.search(r"[0-9]\s*%", latex):
            report.add(node.start, "in LaTeX, `%` hides the rest of the line; write `\\%`")
        try:
            to_mathml(standard_latex(node), node.display)
        except ValueError as error:
            formula = " ".join(latex.split())[:60]
            report.add(node.start, f"the formula `{formula}` does not parse: {error}")
