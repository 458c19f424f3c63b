"""A page as runs of text, each with the blocks that it stands in."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from editorial.check.mentions import Medium, Mention, lone_fraction, mentions, with_unit
from editorial.read.nodes import Binding, Block, Citation, Fence, Maths, Node, Text, Verbatim
from editorial.read.page import Page
from editorial.read.parts import Part

# Fences that a reader takes for what a program printed, although none ran.
_LIKE_OUTPUT = (
    *("", "text", "console", "shell-session", "pwsh-session", "doscon", "pytb"),
    *("json", "json5", "jsonl", "yaml", "toml", "ini", "csv", "tsv", "markdown", "md"),
)
_SHELLS = ("bash", "sh", "shell", "zsh")  # with a prompt, their other lines are output
_TYPED_LINE = re.compile(r"^(?:\$|>>>|\.\.\.) .*", re.MULTILINE)
_REAL_TAG = re.compile(r"""<!--.*|<[\w-]+(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|\w+))*\s*/?>""", re.DOTALL)


@dataclass(frozen=True)
class Passage:
    nodes: list[Node]
    medium: Medium = "prose"
    blocks: tuple[Block, ...] = ()
    claim: Binding | None = None  # the bound words around it
    source: str = ""  # the whole page's text

    def within(self, *names: str) -> Block | None:
        return next((block for block in reversed(self.blocks) if block.name in names), None)

    @property
    def option(self) -> Block | None:
        return self.within("item") if self.within("question") else None

    @property
    def statement(self) -> Block | None:
        """The block in which this sets a task, and so may bring in any number."""
        if drill := self.within("drill"):
            return None if self.within("answer", "hint") else drill
        return self.within("setting", "question")

    @cached_property
    def mentions(self) -> list[tuple[Node, Mention]]:
        return [(node, mention) for node in self.nodes for mention in self._mentions(node)]

    def _mentions(self, node: Node) -> Iterator[Mention]:
        if isinstance(node, Text):
            is_alone = self.medium == "maths" and len(self.nodes) == 1
            if is_alone and (fraction := lone_fraction(node.text, node.start)):
                yield fraction
            else:
                yield from map(self._with_unit, mentions(node.text, node.start, self.medium))
        elif isinstance(node, Verbatim) and node.text.startswith("<"):
            if not _REAL_TAG.fullmatch(node.text):  # `k<n the score is 0.95, and when k>`
                yield from mentions(node.text, node.start, "prose")
        elif isinstance(node, Fence) and self.statement:
            yield from mentions(node.code, node.code_start, "code")
        elif isinstance(node, Fence) and _poses_as_output(node):
            printed = _TYPED_LINE.sub(lambda line: " " * len(line[0]), node.code)
            yield from mentions(printed, node.code_start, "code")
        elif isinstance(node, Block) and (alt := node.options.get("alt")):
            yield from mentions(alt.value, alt.start, "prose")

    def _with_unit(self, mention: Mention) -> Mention:
        if mention.medium == "code":
            return mention
        number = with_unit(mention.number, self.source, mention.end)
        return mention if number is mention.number else replace(mention, number=number)


def passages_of(page: Page) -> Iterator[Passage]:
    return _passages(Passage(page.nodes, source=page.source.text))


def _passages(passage: Passage) -> Iterator[Passage]:
    """This passage, and all those inside it."""
    yield passage
    for node in passage.nodes:
        if isinstance(node, Block):
            blocks = (*passage.blocks, node)
            for nodes in filter(None, (node.title_nodes, node.children, node.answer_nodes)):
                yield from _passages(Passage(nodes, blocks=blocks, source=passage.source))
        elif isinstance(node, Maths):
            yield from _passages(replace(passage, nodes=node.children, medium="maths"))
        elif isinstance(node, Binding):
            if node.written is None:
                yield from _passages(replace(passage, nodes=node.children, claim=node))
        elif node.children and not isinstance(node, Citation):
            yield from _passages(replace(passage, nodes=node.children))


def part_at(page: Page, offset: int) -> Part | None:
    index = bisect_right(page.parts, offset, key=lambda part: part.heading.start)
    return page.parts[index - 1] if index else None


def _poses_as_output(fence: Fence) -> bool:
    is_skipped_output = bool(fence.skip) and fence.language in ("output", "pycon")
    is_session = fence.language in _SHELLS and bool(re.search(r"(?m)^\$ ", fence.code))
    return is_skipped_output or is_session or fence.language in _LIKE_OUTPUT
