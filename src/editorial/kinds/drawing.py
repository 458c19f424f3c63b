"""The step that asks for a figure. The picture itself travels beside the results."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, TypedDict

from editorial import limits
from editorial.read.nodes import Block
from editorial.read.places import Place
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step


class Drawn(TypedDict):
    pass


@dataclass(frozen=True)
class Draw(Request[Drawn]):
    figure: str
    cell: str

    def prepare(self, session: Session) -> None:
        session.figures.wanted.append(self.figure)

    def run(self, session: Session) -> Drawn:
        svg = session.figures.rendered.get(self.figure)
        if svg is None:
            count = session.figures.drawn[self.cell]
            cause = f"starts only {count}" if count > 1 else "starts no such figure, or clears it"
            raise StepFailed(f"there is no figure `{self.figure}`: `{self.cell}` {cause}")
        if len(svg) > limits.FIGURE_BYTES:
            limit = limits.FIGURE_BYTES // limits.MB
            raise StepFailed(f"the figure is over {limit} MB; draw it with `rasterized=True`")
        return {}

    def modules(self) -> set[str]:
        return {"matplotlib.pyplot"}


@dataclass(eq=False)
class Drawing(Step[Drawn]):
    subject: Block

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        block, source = place.subject, place.source
        if not isinstance(block, Block) or block.name != "figure":
            return
        if not block.option("alt"):
            source.report(block.start, "the figure needs `alt`: words for what it shows")
        if not block.title:
            source.report(block.start, "name the cell that draws it: `/// figure | cell`")
        elif place.cell != END:  # a later cell may still add to it, so it waits for the end
            yield cls(Draw("", block.title, place.cell), END, source.line(block.start), block)
