"""LaTeX to MathML. Checking and publishing convert in the same way, so what passes also shows."""

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from editorial.read.nodes import Claim, Maths, Text

_CONVERTER = LatexToMathML(fancy_error=False)


@lru_cache(maxsize=50_000)
def to_mathml(latex: str, display: bool = False) -> str:
    """Raises ValueError with the cause."""
    try:
        return _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ValueError(re.sub(r"^[0-9]+: ", "", str(error))) from None


def plain_latex(maths: Maths | Claim) -> str:
    """The formula as it reads, with each claim reduced to its text."""
    return "".join(
        node.text if isinstance(node, Text) else "{" + claim_latex(node) + "}"
        for node in maths.children
        if isinstance(node, Text | Claim)
    )


def claim_latex(claim: Claim) -> str:
    """`25,557` and `99 %` as they are meant: no space after the comma, and no comment."""
    latex = re.sub(r"(?<!\\)%", r"\\%", plain_latex(claim))
    return re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "{,}", latex)
