"""The pieces of a page that stand in a line of prose, and its code."""

import re
from html import escape

from editorial.publish.addresses import Addresses, readdressed
from editorial.publish.evidence import Evidence
from editorial.publish.given_marks import split_givens
from editorial.publish.html.code import cell_anchor, code_html, output_html
from editorial.publish.html.maths import maths_html
from editorial.publish.html.slots import Slots
from editorial.read.nodes import Address, Claim, Embed, Fence, Maths, Node, Text, Verbatim
from editorial.read.page import Page

_HARMLESS_TAG = re.compile(r"</?(?:b|br|em|i|kbd|strong|sub|sup|u) ?/?>", re.IGNORECASE)


class Prose:
    def __init__(
        self,
        page: Page,
        evidence: Evidence,
        addresses: Addresses,
        slots: Slots,
        notebook_cells: dict[str, str],
    ) -> None:
        self.page = page
        self.evidence = evidence
        self.addresses = addresses
        self.slots = slots
        self.shown_cells: set[str] = set()
        self._notebook_cells = notebook_cells

    def text(self, nodes: list[Node]) -> str:
        return "".join(map(self.piece, nodes))

    def piece(self, node: Node) -> str:
        slots = self.slots
        match node:
            case Text() if pieces := split_givens(self.page, node):
                return self.text(pieces)
            case Address():
                return readdressed(node, self.addresses.link(self.page.path, node.target))
            case Verbatim(text=text) if text.startswith("<!--"):
                return ""
            case Verbatim(text=text) if _HARMLESS_TAG.fullmatch(text):
                return slots.inline(text)
            case Text(text=text) | Verbatim(text=text):
                return text
            case Maths(display=True):
                return slots.inline(maths_html(node, self.evidence))
            case Maths():
                return slots.unbroken(maths_html(node, self.evidence))
            case Claim():
                opening = slots.inline(f"<span{self.evidence.attributes(node)}>")
                return opening + self.text(node.children) + slots.inline("</span>")
            case Embed():
                return slots.block(self.cell(node.cell), node.prefix)
            case Fence():
                return slots.block(_fence(node), node.prefix)
        raise TypeError(node)

    def cell(self, name: str) -> str:
        if name not in self.page.snippet.named:
            return ""
        html = self._notebook_cells.get(name) or code_html(self.page.snippet.named[name].code)
        if name in self.shown_cells:
            return html
        self.shown_cells.add(name)
        return html.replace("<div", f'<div id="{cell_anchor(name)}"', 1)


def _fence(fence: Fence) -> str:
    note = f'<p class="ed-not-run">Not run: {escape(fence.skip)}</p>' if fence.skip else ""
    if fence.language == "output":
        return output_html(fence.code) + note
    code = fence.code.replace("<BLANKLINE>", "") if fence.language == "pycon" else fence.code
    return code_html(code, fence.language or "text") + note
