"""Puts each footnote at the end of the block that refers to it, so that it is folded with it."""

from editorial.read.nodes import Block, FootnoteMark, Heading, Node
from editorial.read.source import Source

_FOLDS = ("hint", "solution", "answer", "takeaways", "fold")
_Path = tuple[Block, ...]  # the blocks around a node, from the page inwards


def place_footnotes(source: Source, page: Block) -> None:
    placer = _Placer(source)
    placer.take_notes((page,))
    placer.visit(page.children, (page,))
    for label, (note, _) in placer.notes.items():
        if label not in placer.numbers:
            source.report(note.start, f"nothing refers to this footnote; write `[^{label}]` there")


class _Placer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.notes: dict[str, tuple[Block, _Path]] = {}
        self.numbers: dict[str, int] = {}

    def take_notes(self, path: _Path) -> None:
        owner = path[-1]
        for block in [node for node in owner.children if isinstance(node, Block)]:
            self.take_notes((*path, block))
            if block.name != "footnote":
                continue
            owner.children.remove(block)
            if block.title in self.notes:
                self.source.report(block.start, f"there is already a footnote `[^{block.title}]`")
            self.notes.setdefault(block.title, (block, path))

    def visit(self, nodes: list[Node], path: _Path) -> None:
        """A note that is placed further down `nodes` is visited in its turn."""
        for node in nodes:
            if isinstance(node, FootnoteMark):
                self._refer(node, path)
            elif isinstance(node, Block):
                self.visit(node.title_nodes, path)
                self.visit(node.children, (*path, node))
            else:
                self.visit(node.children, path)

    def _refer(self, mark: FootnoteMark, path: _Path) -> None:
        note, around = self.notes[mark.label]
        if fold := next((b for b in around if b.name in _FOLDS and b not in path), None):
            place = f"the `{fold.name}` on line {self.source.line(fold.start)}"
            advice = "give this place a footnote of its own"
            self.source.report(mark.start, f"`[^{mark.label}]` belongs to {place}; {advice}")
            return
        if mark.label not in self.numbers:
            self.numbers[mark.label] = len(self.numbers) + 1
            self.notes[mark.label] = note, path
            note.title = str(self.numbers[mark.label])
            home = next(b for b in reversed(path) if b.name not in ("item", "footnote"))
            home.children.insert(_end_of_section(home, mark), note)
        mark.number = self.numbers[mark.label]


def _end_of_section(home: Block, mark: FootnoteMark) -> int:
    for index, node in enumerate(home.children if home.name == "page" else ()):
        if isinstance(node, Heading) and node.level <= 2 and node.start > mark.start:
            return index
    return len(home.children)
