"""Writes a page into a notebook that runs with nothing of this project installed."""

from collections.abc import Callable
from html import escape

from editorial.kinds.showing import Showing
from editorial.publish.addresses import Addresses
from editorial.publish.data.search import words
from editorial.publish.evidence import Evidence
from editorial.publish.html.body import mistaken_code, part_facts
from editorial.publish.notebooks.cells import Cells, code_span, portable, superscript
from editorial.publish.notebooks.supplies import add_unpacking, packed
from editorial.publish.typeset import formula_latex
from editorial.read.nodes import Block, Embed, Fence, Heading, Node, Text, walk
from editorial.read.page import Page
from editorial.read.places import figure_cell


def credit(page: Page, source: str) -> str:
    origin = f"The [original problem]({source}) belongs to its organisers. " if source else ""
    standing = {
        "official": "Restated in our own words.",
        "reconstructed": "Reconstructed, not official.",
    }
    return f"{origin}{standing.get(page.meta.provenance, 'A practice problem.')}\n\n"


def _has_figure(block: Block) -> bool:
    """A fold cannot reach over several cells, and a figure or a run cell starts a new one."""
    return any(isinstance(node, Block) and node.name == "figure" for node in walk(block.children))


class Writer:
    """Writes a page's nodes. With `runs_cells`, an embed is a code cell and not a listing."""

    def __init__(
        self, cells: Cells, evidence: Evidence, addresses: Addresses, runs_cells: bool
    ) -> None:
        self.cells = cells
        self.page = page = evidence.page
        self.figures = evidence.figures
        self.drawn: dict[Node, dict[str, str]] = {
            step.subject: step.figures(page, result)
            for step, result in evidence.results.items()
            if isinstance(step, Showing)
        }
        self.addresses = addresses
        self.collapsed: set[str] = set()  # cells that stand elsewhere, and are not listed again
        self.waiting = list(page.snippet.cells) if runs_cells else None
        self.parts = {
            block: part for part in page.parts for block in (part.question, *part.solutions[:1])
        }

    def text(self, nodes: list[Node]) -> str:
        return portable(self.page, self.addresses, nodes)

    def write(self, nodes: list[Node], flush: Callable[[str], str] = str) -> None:
        inline: list[Node] = []
        for node in nodes:
            is_run = self.waiting is not None and isinstance(node, Embed)
            if is_run or self.drawn.get(node) or isinstance(node, Block | Heading):
                self.cells.write(flush(self.text(inline)))
                inline = []
                self._structure(node)
            elif isinstance(node, Embed) and node.cell in self.collapsed:
                inline.append(Text(node.start, "*This code is in a collapsed cell below.*\n"))
            elif not self._is_left_out(node):
                inline.append(node)
        self.cells.write(flush(self.text(inline)))

    def write_hints(self, hints: list[Block]) -> None:
        for number, hint in enumerate(hints, 1):
            if _has_figure(hint):
                self.cells.write(f"\n\n*Hint {number} has a figure, so read it on the page.*\n\n")
                continue
            self.cells.write(f"\n\n<details><summary>Hint {number}</summary>\n\n")
            self.write(hint.children, hint.flush)
            self.cells.write("\n\n</details>\n\n")

    def _is_left_out(self, node: Node) -> bool:
        if isinstance(node, Fence) and node.language == "output":
            return self.waiting is not None or not node.code
        return False

    def _structure(self, node: Node) -> None:
        if self.waiting is None and node in self.drawn:
            for name, alt in self.drawn[node].items():
                self.cells.picture(self.figures[name], alt)
        elif isinstance(node, Embed):
            self.run_until(node.cell)
        elif isinstance(node, Heading):
            self.cells.end_text()
            self.cells.write(f"{'#' * node.level} {self.text(node.children)}\n\n")
        elif isinstance(node, Block):
            if node.name == "figure":
                self._figure(node)
            opening, closing = self._around(node)
            self.cells.write(f"\n\n{opening}")
            self.write(node.children, node.flush)
            self.cells.write(f"\n\n{closing}")

    def _figure(self, block: Block) -> None:
        """The code that draws a figure may give the answer away, so practice gets a picture."""
        if self.waiting is not None:
            self.run_until(figure_cell(self.page.snippet, block.title))
        elif svg := self.figures.get(block.title):
            self.cells.picture(svg, block.option("alt"))
        else:
            self.cells.write(f"\n\n*A figure that has not been drawn yet: {block.option('alt')}*")

    def _around(self, block: Block) -> tuple[str, str]:
        if block.name != "fold" or self.waiting is not None or _has_figure(block):
            return self._lead(block), ""
        title = escape(words(block.title_nodes) or "More")
        return f"<details><summary>{title}</summary>\n\n", "</details>\n\n"

    def _lead(self, block: Block) -> str:
        part = self.parts.get(block)
        if block.name == "item":
            return f"**({block.title})** "
        if block.name == "footnote":
            return f"{superscript(block.title)} "
        if block.name == "figure":
            return ""
        if block.name == "question" and part:
            return f"*{' · '.join(part_facts(part))}*\n\n"
        if part and part.answer:
            answer = (
                f"${formula_latex(part.formula, part.variables)}$" if part.formula else part.answer
            )
            return f"**Answer:** {self.text(block.answer_nodes) or answer}\n\n"
        title = self.text(block.title_nodes) or block.name.capitalize()
        if change := mistaken_code(block, code_span):
            return f"**{title}**\n\n{change}\n\n"
        return "" if block.name == "setting" else f"**{title}**\n\n"

    def run_until(self, name: str | None) -> None:
        """The snippet's cells keep their order, so those before this one come first."""
        while self.waiting and (name is None or any(cell.name == name for cell in self.waiting)):
            self.cells.code(self.waiting.pop(0).code)


def solution_notebook(evidence: Evidence, source: str, addresses: Addresses) -> bytes:
    page, cells = evidence.page, Cells()
    cells.write(f"# {page.title}: solutions\n\n{credit(page, source)}")
    cells.install(evidence.libraries)
    add_unpacking(cells, packed(evidence))
    writer = Writer(cells, evidence, addresses, runs_cells=True)
    writer.write(page.nodes)
    if writer.waiting:
        cells.write("\n\n## The rest of the script")
    writer.run_until(None)
    return cells.as_json()
