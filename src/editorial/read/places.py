"""Walks a page in its order, and lets each kind of step find its own at each place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from editorial.read.exercise import unknown_cell
from editorial.read.nodes import Block, Embed, Fence, Node, Text, inside
from editorial.read.parts import Part
from editorial.read.snippet import Snippet
from editorial.read.source import Source
from editorial.step import END, Kind, Step


@dataclass(eq=False)
class Top(Node):
    """Stands for the page as a whole."""


@dataclass
class Place:
    source: Source
    snippet: Snippet
    subject: Node | Part  # a part's place is at the end of its solution
    cell: str  # the last one embedded, here or above
    quote: Fence | None = None  # the `output` fence that comes next
    is_nested: bool = False  # in a block, and so not in the running text


def figure_cell(snippet: Snippet, figure: str) -> str:
    return figure if figure in snippet.named else re.sub(r"-[0-9]+$", "", figure)


def read_steps(
    source: Source, nodes: list[Node], parts: list[Part], snippet: Snippet, kinds: Sequence[Kind]
) -> list[Step[Any]]:
    places = _Walk(source, parts, snippet).places([Top(0), *nodes])
    return [step for place in places for kind in kinds for step in kind.find(place)]


class _Walk:
    def __init__(self, source: Source, parts: list[Part], snippet: Snippet) -> None:
        self.source = source
        self.snippet = snippet
        self.answered = {part.solutions[0]: part for part in parts if part.solutions}
        self.cell = END

    def places(self, nodes: list[Node], is_nested: bool = False) -> Iterator[Place]:
        nodes = [node for node in nodes if not isinstance(node, Text) or node.text.strip(" \t\n>")]
        quote = None
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node is not quote and _is_quote(node):
                message = "an `output` must come right after the code it quotes"
                self.source.report(node.start, message)
            quote = _quote(node, following)
            if isinstance(node, Embed):
                self._embed(node, node.cell)
            elif isinstance(node, Block) and node.name == "figure" and node.title:
                self._embed(node, figure_cell(self.snippet, node.title))
            if not isinstance(node, Text):
                yield Place(self.source, self.snippet, node, self.cell, quote, is_nested)
            if held := inside(node):
                yield from self.places(held, is_nested=True)
            if isinstance(node, Block) and node in self.answered:
                yield Place(self.source, self.snippet, self.answered[node], self.cell)

    def _embed(self, node: Node, name: str) -> None:
        if name not in self.snippet.named:
            self.source.report(node.start, unknown_cell(self.snippet, name))
        self.cell = name if name in self.snippet.named else END


def _is_quote(node: Node) -> bool:
    return isinstance(node, Fence) and node.language == "output" and not node.skip


def _quote(code: Node, following: Node | None) -> Fence | None:
    if not isinstance(following, Fence):
        return None
    if isinstance(code, Embed) and following.language in ("", "text"):
        following.language = "output"
    is_block = isinstance(code, Fence) and code.language == "python" and not code.skip
    return following if (is_block or isinstance(code, Embed)) and _is_quote(following) else None
