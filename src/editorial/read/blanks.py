"""The blanks of a template, such as `<<a * b>>` and `<<p:.2f>>`, which each variant fills in."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from editorial.read.nodes import Maths, Node, Text, walk

_HAS_TEMPLATE = re.compile(r"(?im)^[ \t]+variants[ \t]*:")
_BLANK = re.compile(
    r"<<(?=[^\s<])(?P<code>[^\n]+?)(?::(?P<style>[+,]{0,2}(?:\.[0-9]+)?[dfeg%]?))?(?<=\S)>>"
)
_AFTER_OPERATOR = re.compile(r"(?:[-+−×·*/]|\\cdot|\\times|\\div)\s*\Z")


@dataclass(frozen=True)
class Blank:
    start: int
    end: int
    code: str
    style: str  # as in an f-string


@dataclass(frozen=True)
class Surrounded:
    """What a blank's value must fit in with. It has no offset, so new words rerun nothing."""

    code: str
    style: str
    in_maths: bool
    follows_operator: bool
    is_base: bool  # of a power
    is_script: bool


def find_blanks(text: str) -> list[Blank]:
    """On a page with no template, `<<` is only text."""
    matches = _BLANK.finditer(text) if _HAS_TEMPLATE.search(text) else ()
    return [Blank(*match.span(), match["code"], match["style"] or "") for match in matches]


def filled(text: str, fills: dict[Blank, str]) -> str:
    pieces, done = [], 0
    for blank in sorted(fills, key=lambda blank: blank.start):
        pieces += [text[done : blank.start], fills[blank]]
        done = blank.end
    return "".join([*pieces, text[done:]])


def masked(text: str, blanks: Iterable[Blank]) -> str:
    """With letters of the same length in each blank, which suit prose and LaTeX alike."""
    return filled(text, {blank: f"{{{'x' * (blank.end - blank.start - 2)}}}" for blank in blanks})


def surrounded(text: str, blanks: Sequence[Blank], nodes: list[Node]) -> list[Surrounded]:
    formulas = (node for node in walk(nodes) if isinstance(node, Maths))
    latex = [node for formula in formulas for node in formula.children if isinstance(node, Text)]
    found = []
    for blank in blanks:
        before = text[text.rfind("\n", 0, blank.start) + 1 : blank.start]
        in_maths = any(node.start <= blank.start < node.start + len(node.text) for node in latex)
        is_bullet = before.strip() in ("-", "+", "*") and not in_maths
        follows_operator = bool(_AFTER_OPERATOR.search(before.rstrip("*"))) and not is_bullet
        is_base, is_script = text.startswith("^", blank.end), before.endswith(("^", "_"))
        found.append(
            Surrounded(blank.code, blank.style, in_maths, follows_operator, is_base, is_script)
        )
    return found
