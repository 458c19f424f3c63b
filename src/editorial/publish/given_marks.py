"""Givens as claims of their own, so that a reader can ask where each comes from."""

from dataclasses import dataclass, replace
from html import escape

from editorial.check.support import Origin, support_of
from editorial.read.nodes import Claim, Maths, Node, Text
from editorial.read.page import Page


@dataclass(eq=False)
class Given(Claim):
    origin: Origin

    @property
    def attributes(self) -> str:
        """No underline until it is pointed at, and no stop for the Tab key: there are many."""
        heading, note = escape(self.origin.heading), escape(self.origin.note)
        return (
            f' class="ed-claim ed-given ed-quiet" tabindex="-1" title="{heading}. {note}"'
            f' data-heading="{heading}" data-note="{note}"'
        )


def split_givens(page: Page, node: Node) -> list[Node]:
    """A text in pieces, with each given apart. Empty if it holds none."""
    if not isinstance(node, Text) or not page.is_problem or not page.is_readable:
        return []
    pieces: list[Node] = []
    done = 0
    for mention, origin in support_of(page).origins.get(node, ()):
        start, end = mention.start - node.start, mention.end - node.start
        is_script = mention.medium == "maths" and node.text[:start].endswith(("^", "_"))
        if mention.medium == "code" or is_script:
            continue
        digits = Text(mention.start, node.text[start:end])
        pieces.append(Text(node.start + done, node.text[done:start]))
        pieces.append(Given(digits.start, digits.text, origin, children=[digits]))
        done = end
    return [*pieces, Text(node.start + done, node.text[done:])] if pieces else []


def with_givens(page: Page, maths: Maths) -> Maths:
    pieces = [piece for node in maths.children for piece in split_givens(page, node) or [node]]
    return replace(maths, children=pieces)
