"""LaTeX to MathML. Checking and publishing convert in the same way, so what passes also shows."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from editorial import limits
from editorial.read.dialect import COMMON, for_converter
from editorial.read.macros import DEFINITION, expand
from editorial.read.nodes import Claim, Maths, Node, Text

# "Unreliable" are the wide accents, such as `\widetilde`, which the theme repairs.
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_BRACKET = re.compile(
    r"(?P<opening>\\left\b\s*\\?.|\\begin\b|\\?[{(\[])"
    r"|(?P<closing>\\right\b\s*\\?.|\\end\b|\\?[})\]])|\\."
)


@lru_cache(maxsize=50_000)
def to_mathml(latex: str, display: bool = False) -> str:
    """Raises ValueError with the cause."""
    latex = expand(latex, COMMON)[0]
    _check_size(latex)
    latex = for_converter(latex, display)
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ValueError(_cause(str(error), latex)) from None
    if ">(??)</a>" in mathml:
        raise ValueError(r"`\eqref` cannot see other formulas; give that one a `\tag`, and type it")
    return mathml


def _check_size(latex: str) -> None:
    """Past these limits, the converter overflows its stack or fills the memory."""
    if len(latex) > limits.FORMULA_CHARACTERS:
        raise ValueError(f"it is over the limit of {limits.FORMULA_CHARACTERS:,} characters")
    if len(_COMMAND.findall(latex)) > limits.FORMULA_COMMANDS:
        raise ValueError(f"it is over the limit of {limits.FORMULA_COMMANDS} commands")
    depth = 0
    for bracket in _BRACKET.finditer(latex):
        if bracket["opening"]:
            depth += 1
        elif bracket["closing"] and depth:
            depth -= 1
        if depth > limits.FORMULA_NESTING:
            raise ValueError(f"its brackets are nested more than {limits.FORMULA_NESTING} deep")


def _cause(error: str, latex: str) -> str:
    """The converter gives a position, where an author wants to be told the command."""
    position, _, cause = error.partition(": ")
    rest = "".join(latex[int(position) :].split("\n")[:1])
    if not rest or '"' in cause:
        return cause
    command = _COMMAND.match(rest)
    return f"{cause.removesuffix('.')}, at `{command[0] if command else rest[:20]}`"


def share_macros(nodes: Iterable[Node]) -> None:
    """Gives each formula the macros that were defined before it."""
    macros = COMMON
    for node in nodes:
        if isinstance(node, Maths):
            node.macros = macros
            if DEFINITION.search(latex := plain_latex(node)):
                with suppress(ValueError):  # the check of this formula reports it
                    macros = expand(latex, macros)[1]


def standard_latex(maths: Maths) -> str:
    """The formula with its macros written out. Raises ValueError with the cause."""
    return expand(plain_latex(maths), maths.macros)[0]


def notebook_maths(maths: Maths) -> str:
    """Markdown for Jupyter and Colab."""
    try:
        latex = standard_latex(maths)
    except ValueError:  # reported as a finding; the preview still makes the notebook
        latex = plain_latex(maths)
    if not latex.strip():
        return ""
    if maths.display:
        return "$$" + re.sub(r"\n\s*\n", "\n", latex) + "$$"
    return "$" + re.sub(r"\s*\n\s*", " ", re.sub(r"(?<!\\)%.*", "", latex).strip()) + "$"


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
