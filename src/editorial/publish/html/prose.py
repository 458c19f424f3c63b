"""The pieces of a page that stand in a line of prose, and its code."""

import re
from html import escape

from editorial.publish.addresses import Addresses
from editorial.publish.evidence import Evidence
from editorial.publish.given_marks import split_givens
from editorial.publish.html.code import cell_anchor, code_html, output_html
from editorial.publish.html.maths import maths_html
from editorial.publish.html.sketches import picture_html
from editorial.publish.html.slots import Slots
from editorial.read.nodes import (
    Address,
    Claim,
    Embed,
    Fence,
    FootnoteMark,
    Maths,
    Node,
    Text,
    Verbatim,
)
from editorial.read.page import Page
from editorial.read.tags import HARMLESS_TAG

# Such as `84 ± 2 %` or `1.4e-5`, where a line could otherwise break. A list may break.
_ONE_NUMBER = re.compile(r"\S{1,14}(?:\s±\s\S{1,12})?(?:\s%)?(?<=[0-9%])")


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
            case Address(is_image=True):
                return slots.inline(picture_html(self.page, node, self.addresses))
            case Address():
                return self._link(node)
            case FootnoteMark(number=number) if number:
                link = f'<a href="#footnote-{number}" aria-label="Footnote {number}">{number}</a>'
                return slots.inline(f'<sup class="ed-footnote-mark">{link}</sup>')
            case FootnoteMark():
                return f"[^{node.label}]"
            case Verbatim(text=text) if HARMLESS_TAG.fullmatch(text):
                return slots.inline(text)
            case Text(text=text) | Verbatim(text=text):
                return text
            case Maths(display=True):
                return slots.inline(maths_html(node, self.evidence))
            case Maths():
                return slots.unbroken(maths_html(node, self.evidence))
            case Claim():
                opening, closing = f"<span{self.evidence.attributes(node)}>", "</span>"
                if _ONE_NUMBER.fullmatch(node.text):
                    opening, closing = f'<span class="ed-number">{opening}', closing * 2
                return slots.inline(opening) + self.text(node.children) + slots.inline(closing)
            case Embed():
                return slots.block(self.cell(node.cell), node.prefix)
            case Fence():
                return slots.block(_fence(node), node.prefix)
        raise TypeError(node)

    def _link(self, link: Address) -> str:
        address = self.slots.inline(escape(self.addresses.link(self.page.path, link.target)))
        title = f' "{self.slots.inline(escape(link.title))}"' if link.title else ""
        return f"[{self.text(link.children)}]({address}{title})"

    def cell(self, name: str) -> str:
        if name not in self.page.snippet.named:
            return ""
        html = self._notebook_cells.get(name) or code_html(self.page.snippet.named[name].code)
        if name in self.shown_cells:
            return html
        self.shown_cells.add(name)
        listing = 'class="highlight"'
        return html.replace(listing, f'id="{cell_anchor(name)}" {listing}', 1)


def _fence(fence: Fence) -> str:
    note = f'<p class="ed-not-run">Not run: {escape(fence.skip)}</p>' if fence.skip else ""
    if fence.language == "output":
        return output_html(fence.code) + note
    code = fence.code.replace("<BLANKLINE>", "") if fence.language == "pycon" else fence.code
    return code_html(code, fence.language or "text") + note
