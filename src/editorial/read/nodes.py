"""The tree of a page. `start` is an offset into the page's text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from editorial.read.macros import Macros
from editorial.read.numbers import Written
from editorial.read.repeats import split_repeats


@dataclass(eq=False)
class Node:
    start: int
    children: list["Node"] = field(default_factory=list, kw_only=True)


@dataclass(eq=False)
class Text(Node):
    """Markdown as typed, or LaTeX inside `Maths`."""

    text: str


@dataclass(eq=False)
class Verbatim(Node):
    """Markdown that says nothing to the reader: an address, a tag, an attribute list."""

    text: str


@dataclass(eq=False)
class Address(Node):
    """A link around its words, or a picture around its alt text."""

    target: str
    title: str = ""
    is_image: bool = False
    width: int = 0  # in pixels, if the author gave one


@dataclass(eq=False)
class FootnoteMark(Node):
    label: str
    number: int = 0  # none if it leads to no note


@dataclass(eq=False)
class Maths(Node):
    display: bool
    macros: Macros = field(default_factory=dict, kw_only=True)  # those defined before it


@dataclass(eq=False)
class Claim(Node):
    """`[text]{...}`. `start` is where the text starts."""

    text: str


@dataclass(eq=False)
class Binding(Claim):
    expression: str
    written: "Written | None"  # None when the text is words
    repeats: str = field(init=False)  # in `{= scores over data sets}`, the words after `over`

    def __post_init__(self) -> None:
        self.expression, self.repeats = split_repeats(self.expression)


@dataclass(eq=False)
class Citation(Claim):
    source: str


@dataclass(eq=False)
class Heading(Node):
    level: int
    text: str


@dataclass(eq=False)
class Embed(Node):
    prefix: str  # the indent and `>` marks before it
    cell: str


@dataclass(eq=False)
class Fence(Node):
    prefix: str
    language: str
    code: str
    code_start: int
    code_end: int
    skip: str = ""  # the reason why it does not run


@dataclass(eq=False)
class Option:
    start: int
    value: str


@dataclass(eq=False)
class Block(Node):
    """A `/// name | title` block, a footnote, or an item of a list of options or marks."""

    name: str
    title: str = ""
    title_nodes: list[Node] = field(default_factory=list)
    options: dict[str, Option] = field(default_factory=dict)
    answer_nodes: list[Node] = field(default_factory=list)  # an answer that is a line of prose
    indent: int = 0

    def blocks(self, name: str) -> list["Block"]:
        return [node for node in self.children if isinstance(node, Block) and node.name == name]

    def flush(self, markdown: str) -> str:
        """Markdown from directly inside this block, without the block's indent."""
        if not self.indent:
            return markdown
        return re.sub(r"(?m)^[ \t]+", lambda gap: gap[0].expandtabs(4)[self.indent :], markdown)

    def option(self, name: str) -> str:
        return self.options[name].value if name in self.options else ""


def inside(node: Node) -> list[Node]:
    """What a node holds. A written answer comes last, since it may use the solution's cells."""
    if isinstance(node, Block):
        return [*node.title_nodes, *node.children, *node.answer_nodes]
    return node.children


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if held := inside(node):
            yield from walk(held)
