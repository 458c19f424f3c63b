"""The tree of a page while it is read: the place reached, and the blocks that are open there."""

from editorial import limits
from editorial.findings import Refused
from editorial.read.inline import read_prose
from editorial.read.nodes import Block, Heading, Node
from editorial.read.source import Source

ENTRIES = ("item", "footnote")  # each ends where the next one starts


def width(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


class Outline:
    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.position = start  # of the next line
        self.prose_start = start
        self.open = [Block(start, "page")]
        self.margins: dict[Block, int] = {}  # for a block that ends where the text goes back to it
        self.details: set[Block] = set()  # those that `</details>` closes

    @property
    def inner(self) -> Block:
        return self.open[-1]

    def peek(self) -> str:
        return self.source.text[self.position : self._line_end()].rstrip()

    def advance(self) -> None:
        self.position = min(self._line_end() + 1, len(self.source.text))

    def _line_end(self) -> int:
        end = self.source.text.find("\n", self.position)
        return len(self.source.text) if end < 0 else end

    def end_prose(self, end: int) -> None:
        self.inner.children += read_prose(self.source, self.prose_start, end)
        self.prose_start = end

    def add(self, *nodes: Node) -> None:
        self.end_prose(nodes[0].start)
        self.inner.children += nodes
        self.prose_start = self.position

    def push(self, block: Block, margin: int | None = None) -> None:
        if len(self.open) > limits.NESTING:
            message = f"blocks are nested more than {limits.NESTING} deep"
            raise Refused(self.source.finding(block.start, message))
        if margin is not None:
            self.margins[block] = margin
        self.inner.children.append(block)
        self.open.append(block)

    def push_entry(self, block: Block, margin: int, text_start: int) -> None:
        if self.inner.name in ENTRIES:
            self.close(block.start)
        self.end_prose(block.start)
        self.push(block, margin)
        self.prose_start = text_start

    def close(self, end: int) -> None:
        self.end_prose(end)
        self.open.pop()

    def close_indented(self, end: int) -> None:
        while self.inner in self.margins:
            self.close(end)

    def abandon(self, keep: int, reason: str) -> None:
        """Report the outermost block that was left open, and go on as if all were closed."""
        if left := [block for block in self.open[keep:] if block not in self.margins]:
            name = "<details>" if left[0] in self.details else left[0].name
            self.source.report(left[0].start, f"this `{name}` block is not closed{reason}")
        del self.open[keep:]

    def free_heading(self) -> None:
        """A part's heading that a block took for a step, because the block was not closed."""
        nodes = self.inner.children
        for index in reversed(range(len(nodes))):
            if isinstance(heading := nodes[index], Heading) and heading.level <= 2:
                self.open[0].children += nodes[index:]
                del nodes[index:]
                return
