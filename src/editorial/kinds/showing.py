"""The step that asks for all that a notebook's cell shows: text, tables, maths and figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, TypedDict

from editorial import limits
from editorial.check.report import Report
from editorial.read.nodes import Block, Embed
from editorial.read.page import Page
from editorial.read.places import Place
from editorial.run.worker.displayed import Output
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step


class Shown(TypedDict):
    outputs: list[Output]


@dataclass(frozen=True)
class Show(Request[Shown]):
    cell: str

    def prepare(self, session: Session) -> None:
        session.figures.wanted.append(self.cell)

    def run(self, session: Session) -> Shown:
        advice = "show less, or start the cell with `%%capture`"
        if sum(map(_length, session.outputs)) > (limit := limits.QUOTED_CHARACTERS):
            raise StepFailed(f"this shows over {limit} characters; {advice}")
        names = (output["figure"] for output in session.outputs if "figure" in output)
        if any(len(session.figures.rendered[name]) > limits.FIGURE_BYTES for name in names):
            raise StepFailed(f"a picture is over {limits.FIGURE_BYTES // limits.MB} MB; {advice}")
        return {"outputs": session.outputs}

    def modules(self) -> set[str]:
        return {"matplotlib.pyplot"}  # any library may draw with it


def _length(output: Output) -> int:
    cells = (cell[0] for row in output.get("table", ()) for cell in row)
    texts = (output.get("text", ""), output.get("latex", ""), output.get("markdown", ""))
    return sum(len(text) + 1 for text in (*cells, *texts))


def is_notebook_cell(place: Place) -> bool:
    """Reading a notebook writes each cell as an embed with an empty `output`."""
    is_open = place.quote is not None and not place.quote.code
    return is_open and isinstance(place.subject, Embed) and place.source.path.endswith(".ipynb")


@dataclass(eq=False)
class Showing(Step[Shown]):
    subject: Embed

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        embed = place.subject
        if isinstance(embed, Embed) and place.cell != END and is_notebook_cell(place):
            yield cls(Show("", place.cell), place.cell, place.source.line(embed.start), embed)

    def check(self, report: Report, result: Shown) -> None:
        if not all(self.figures(report.page, result).values()):
            message = "say what each figure shows, in a comment that starts with `# alt:`"
            report.add(self.subject.start, message)

    def figures(self, page: Page, result: Shown) -> dict[str, str]:
        """The alt text of each figure, apart from those that a `figure` block shows elsewhere."""
        assert page.notebook
        alts = page.notebook.code[self.cell].alts
        drawn = [output for output in result["outputs"] if "figure" in output]
        described = {}
        for index, output in enumerate(drawn):
            alt = alts[min(index, len(alts) - 1)] if alts else ""
            if alt and len(drawn) > len(alts) and index >= len(alts) - 1:
                alt += f" ({output.get('title') or f'{index + 1} of {len(drawn)}'})"
            described[output["figure"]] = alt or output.get("title", "")
        blocks = (node for node in page.all_nodes if isinstance(node, Block))
        captioned = {block.title for block in blocks if block.name == "figure"} if drawn else ()
        return {name: alt for name, alt in described.items() if name not in captioned}
