"""Cuts a long inline formula into pieces. A browser breaks lines only between formulas."""

import re
from collections.abc import Iterator
from html import unescape

_SHORT = 16  # characters that are never cut
_WIDE = 24  # characters that may not fit a phone, and are cut even inside brackets
_TAG = re.compile(r"<(/?)[^>]*?(/?)>")
_STYLED = re.compile(r'<mrow( displaystyle="true" scriptlevel="0")>(.*)</mrow>', re.DOTALL)
_OPERATOR = re.compile(r"<mo( [^>]*)?>([^<]+)</mo>")
_RELATIONS_AND_SIGNS = set("=≠≈≃≅≡∼∝<>≤≥≪≫⩽⩾≔∈∉⊂⊆⊃⊇→←↦⇒⇔⟹⟺⟶+−±∓")
_OTHER_BREAKS = set(",;⋅×∣/⊙⊗∘∪∩∧∨")
_DEPTH = dict.fromkeys("([{⟨⌊⌈", 1) | dict.fromkeys(")]}⟩⌋⌉", -1)


def in_pieces(mathml: str) -> list[str]:
    """Each piece is a whole `<math>` element."""
    if _length(mathml) <= _SHORT:
        return [mathml]
    row, style = _children(mathml.removeprefix("<math>").removesuffix("</math>")), ""
    if len(row) == 1 and (styled := _STYLED.fullmatch(row[0])):
        row, style = _children(styled[2]), styled[1]
    pieces = []
    for piece in _cut_outside_brackets(list(_flattened(row))):
        pieces += _cut_anywhere(piece) if _length("".join(piece)) > _WIDE else [piece]
    # Last in its row, an operator would be taken for a postfix one and lose its spaces.
    for piece in pieces[:-1]:
        if "form=" not in piece[-1]:
            piece[-1] = piece[-1].replace("<mo", '<mo form="infix"', 1)
    return [f"<math{style}>{''.join(piece)}</math>" for piece in pieces]


def _length(mathml: str) -> int:
    return len(unescape(_TAG.sub("", mathml)).replace("\u2061", ""))


def _children(markup: str) -> list[str]:
    children, depth, start = [], 0, 0
    for tag in _TAG.finditer(markup):
        if not tag[2]:
            depth += -1 if tag[1] else 1
        if depth == 0:
            children.append(markup[start : tag.end()])
            start = tag.end()
    return children


def _flattened(row: list[str]) -> Iterator[str]:
    """Opens the wide groups, such as a function with its argument, unless their brackets grow."""
    for element in row:
        if element.startswith("<mrow>") and _length(element) > _SHORT:
            children = _children(element.removeprefix("<mrow>").removesuffix("</mrow>"))
            if not any(map(_may_stretch, (children[0], children[-1]))):
                yield from _flattened(children)
                continue
        yield element


def _may_stretch(element: str) -> bool:
    return bool(_operator(element)) and 'stretchy="false"' not in element


def _operator(element: str) -> str:
    operator = _OPERATOR.fullmatch(element)
    return unescape(operator[2]) if operator else ""


def _allows_break(row: list[str], index: int, operators: set[str]) -> bool:
    """Not after the sign of `-x`, which the converter gives no space."""
    is_spaced = 'rspace="0"' not in row[index]
    return 0 < index < len(row) - 1 and is_spaced and _operator(row[index]) in operators


def _cut_outside_brackets(row: list[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    depth = 0
    for index, element in enumerate(row):
        pieces[-1].append(element)
        depth = max(0, depth + _DEPTH.get(_operator(element), 0))
        if depth == 0 and _allows_break(row, index, _RELATIONS_AND_SIGNS):
            pieces.append([])
    return pieces


def _cut_anywhere(row: list[str]) -> list[list[str]]:
    pieces: list[list[str]] = [[]]
    for index, element in enumerate(row):
        pieces[-1].append(element)
        if _allows_break(row, index, _RELATIONS_AND_SIGNS | _OTHER_BREAKS):
            pieces.append([])
    return pieces
