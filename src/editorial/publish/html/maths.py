"""Formulas as MathML, with the evidence of the numbers bound inside them."""

import re
from functools import lru_cache
from html import escape

from editorial.publish.evidence import Evidence
from editorial.publish.given_marks import with_givens
from editorial.publish.html.breaks import in_pieces
from editorial.publish.html.mathml import repaired
from editorial.read.latex import claim_latex, plain_latex, standard_latex, to_mathml
from editorial.read.macros import expand
from editorial.read.nodes import Claim, Maths, Text

_STAND_IN = re.compile(r"<mtext>claimno([0-9]+)</mtext>")
_ENVELOPE = re.compile(r"^<math[^>]*>|</math>$")


@lru_cache(maxsize=50_000)
def latex_html(latex: str, display: bool = False) -> str:
    """Raises ValueError with the cause."""
    if not latex.strip():  # it only defined macros
        return ""
    mathml = repaired(to_mathml(latex, display))
    if display:
        return f'<span class="ed-scrolls ed-display">{mathml}</span>'
    pieces = in_pieces(mathml)
    return mathml if len(pieces) == 1 else f'<span class="ed-pieces">{"<wbr>".join(pieces)}</span>'


def maths_html(maths: Maths, evidence: Evidence) -> str:
    try:
        return (
            _with_claims(with_givens(evidence.page, maths), evidence)
            or _with_claims(maths, evidence)
            or latex_html(standard_latex(maths), maths.display)
        )
    except ValueError:  # reported as a finding; the preview still shows the page
        return f'<code class="ed-broken">{escape(plain_latex(maths))}</code>'


def _with_claims(maths: Maths, evidence: Evidence) -> str:
    """The converter takes no attributes, so each claim is converted apart and put in after."""
    claims = [node for node in maths.children if isinstance(node, Claim)]
    if not claims:
        return ""
    latex = "".join(
        node.text if isinstance(node, Text) else rf"{{\text{{claimno{claims.index(node)}}}}}"
        for node in maths.children
        if isinstance(node, Text | Claim)
    )
    latex, macros = expand(latex, maths.macros)

    def converted(match: re.Match[str]) -> str:
        claim = claims[int(match[1])]
        inner = _ENVELOPE.sub("", repaired(to_mathml(expand(claim_latex(claim), macros)[0])))
        return f"<mrow{evidence.attributes(claim)}>{inner}</mrow>"

    html = _STAND_IN.sub(converted, latex_html(latex, maths.display))
    return "" if "claimno" in html else html  # inside `\text`, a claim has no element
