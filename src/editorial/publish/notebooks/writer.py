"""The practice and solution notebooks. Each runs with nothing of this project installed."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from editorial.kinds.showing import Showing
from editorial.kinds.valued import Ladder
from editorial.publish.addresses import Addresses
from editorial.publish.data.practice import earlier_solutions, works_in_place
from editorial.publish.data.search import words
from editorial.publish.evidence import Evidence
from editorial.publish.html.body import part_facts
from editorial.publish.notebooks.cells import Cells, portable, superscript
from editorial.publish.notebooks.supplies import add_unpacking
from editorial.publish.typeset import formula_latex
from editorial.read.nodes import Block, Embed, Fence, Heading, Node, walk
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.places import figure_cell

_HOW = (
    "Run the cells from the top. Write each solution in its own cell, run it, and then run the "
    "check below it. A part may use your solution to an earlier one."
)


@cache
def _tools() -> str:
    judge = Path(__file__).parents[2].joinpath("judge.py").read_text("utf-8")
    tools = Path(__file__).with_name("tools.py").read_text("utf-8")
    return judge + re.sub(r"(?m)^from editorial.*$", "", tools)


def _credit(page: Page, source: str) -> str:
    origin = f"The [original problem]({source}) belongs to its organisers. " if source else ""
    standing = {
        "official": "Restated in our own words.",
        "reconstructed": "Reconstructed, not official.",
    }
    return f"{origin}{standing.get(page.meta.provenance, 'A practice problem.')}\n\n"


class _Writer:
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
            elif not self._is_left_out(node):
                inline.append(node)
        self.cells.write(flush(self.text(inline)))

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
        # A fold cannot reach over several cells, and a figure or a run cell starts a new one.
        has_figure = any(isinstance(n, Block) and n.name == "figure" for n in walk(block.children))
        if block.name != "fold" or self.waiting is not None or has_figure:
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
        return "" if block.name == "setting" else f"**{title}**\n\n"

    def run_until(self, name: str | None) -> None:
        """The snippet's cells keep their order, so those before this one come first."""
        while self.waiting and (name is None or any(cell.name == name for cell in self.waiting)):
            self.cells.code(self.waiting.pop(0).code)


def solution_notebook(evidence: Evidence, source: str, addresses: Addresses) -> bytes:
    page, cells = evidence.page, Cells()
    cells.write(f"# {page.title}: solutions\n\n{_credit(page, source)}")
    cells.install(evidence.libraries)
    add_unpacking(cells, [evidence])
    writer = _Writer(cells, evidence, addresses, runs_cells=True)
    writer.write(page.nodes)
    if writer.waiting:
        cells.write("\n\n## The rest of the script")
    writer.run_until(None)
    return cells.as_json()


def practice_notebook(
    title: str, problems: list[tuple[Evidence, str]], addresses: Addresses, code_only: bool = False
) -> bytes:
    """`problems` pairs each page's evidence with the link to its original."""
    cells = Cells()
    checked = {
        _check_name(evidence.page, part, code_only): _checked(evidence, part)
        for evidence, _ in problems
        for part in evidence.page.parts
        if part.exercise
    }
    cells.write(f"# {title}\n\n{_HOW if checked else ''}\n\n")
    add_unpacking(cells, [evidence for evidence, _ in problems])
    if checked:
        cells.install({name for evidence, _ in problems for name in evidence.libraries})
        tools = _tools() + f"\n\nPARTS.update({checked!r})\n"
        # In a module of its own, no name of the reader's can disturb the judge.
        loader = (
            f"import types\n\ncontest = types.ModuleType('contest')\nexec({tools!r}, vars(contest))"
        )
        cells.hidden_code("Run this once: it loads the checks", loader)
    for evidence, source in problems:
        page = evidence.page
        if code_only:
            cells.write(f"\n\n# Problem {page.number}: {page.title}\n\n")
        cells.write(_credit(page, source))
        _write_statement(_Writer(cells, evidence, addresses, runs_cells=False), code_only)
    if checked:
        cells.write(
            "\n\n## Results\n\nIf you are sitting the paper, paste this cell's output there."
        )
        cells.code("contest.results()")
    return cells.as_json()


def _check_name(page: Page, part: Part, is_whole_paper: bool) -> str:
    """Two problems of a paper may each have a Part 1."""
    return f"{part.label} of Problem {page.number}" if is_whole_paper else part.label


def _checked(evidence: Evidence, part: Part) -> dict[str, Any]:
    exercise = part.exercise
    assert exercise
    ladder = evidence.result(part, Ladder)
    return {
        "key": f"{evidence.page.id}#{part.label}",
        "names": exercise.names,
        "bans": exercise.bans,
        "in_place": works_in_place(part, evidence),
        "setup": exercise.preamble,
        "checker": exercise.checker.code,
        "ladder": ladder["value"] if ladder else {},
    }


def _write_statement(writer: _Writer, code_only: bool) -> None:
    cells, given = writer.cells, set[str]()
    for node in writer.page.nodes:
        if isinstance(node, Block) and node.name == "setting":
            writer.write([node])
        part = (
            writer.parts.get(node) if isinstance(node, Block) and node.name == "question" else None
        )
        if not part or (code_only and not part.exercise):
            continue
        writer.write([part.heading, part.question])
        if exercise := part.exercise:
            skipped = given | earlier_solutions(writer.page, exercise).keys()
            new = [cell.code for cell in exercise.given if cell.name not in skipped]
            given |= {cell.name for cell in exercise.given}
            cells.code("\n\n".join([exercise.preamble, *new]).strip())
            cells.code(exercise.starter, tags=["starter"])
            cells.code(f"contest.check({_check_name(writer.page, part, code_only)!r}, globals())")
        elif part.kind == "code":
            cells.code("# Your code")
        else:
            cells.end_text()
            cells.write("*Your answer: double-click here, and write it in Markdown.*")
            cells.end_text()
