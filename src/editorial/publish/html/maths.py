"""Formulas as MathML, with the evidence of the numbers bound inside them."""

import re
from html import escape

from editorial.publish.evidence import Evidence
from editorial.publish.given_marks import with_givens
from editorial.read.latex import claim_latex, plain_latex, to_mathml
from editorial.read.nodes import Claim, Maths, Text

_STAND_IN = re.compile(r"<mtext>claimno([0-9]+)</mtext>")
_TAG = re.compile(r"<[^>]*>")
_SHORT_FORMULA = 16  # characters
_ENVELOPE = re.compile(r"^<math[^>]*>|</math>$")


def maths_html(maths: Maths, evidence: Evidence) -> str:
    try:
        html = (
            _with_claims(with_givens(evidence.page, maths), evidence)
            or _with_claims(maths, evidence)
            or to_mathml(plain_latex(maths), maths.display)
        )
    except ValueError:  # reported as a finding; the preview still shows the page
        return f'<code class="ed-broken">{escape(plain_latex(maths))}</code>'
    if maths.display:
        return f'<span class="ed-scrolls ed-display">{html}</span>'
    # A browser never breaks a formula, so a long one must be able to scroll on a phone.
    is_long = len(_TAG.sub("", html)) > _SHORT_FORMULA
    return f'<span class="ed-scrolls ed-in-sentence">{html}</span>' if is_long else html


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

    def converted(match: re.Match[str]) -> str:
        claim = claims[int(match[1])]
        inner = _ENVELOPE.sub("", to_mathml(claim_latex(claim)))
        return f"<mrow{evidence.attributes(claim)}>{inner}</mrow>"

    html, count = _STAND_IN.subn(converted, to_mathml(latex, maths.display))
    return html if count == len(claims) else ""  # inside `\text`, a claim has no element
