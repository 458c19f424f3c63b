"""The step that tries a lesson's example as "Edit and run" will, with only its chosen set-up."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from contextvars import Context
from dataclasses import dataclass
from io import StringIO
from typing import Self, TypedDict

from editorial.judge import try_out
from editorial.read.examples import Example, example
from editorial.read.nodes import Embed
from editorial.read.placed import is_in_course
from editorial.read.places import Place
from editorial.run.worker.effects import GlobalGenerators
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step


class Tried(TypedDict):
    agrees: bool  # with what the cell printed in the whole snippet


@dataclass(frozen=True)
class TryAlone(Request[Tried]):
    example: Example

    def run(self, session: Session) -> Tried:
        generators = GlobalGenerators()
        with redirect_stdout(StringIO()) as printed:
            # A new context forgets the snippet's settings, such as NumPy's print options.
            verdict = Context().run(try_out, **self.example)
        generators.restore()
        is_same = session.capture.tidy(printed.getvalue()).split() == session.printed.split()
        return {"agrees": verdict.status == "passed" and is_same}


@dataclass(eq=False)
class Trial(Step[Tried]):
    request: TryAlone
    subject: Embed

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        embed, source = place.subject, place.source
        if not isinstance(embed, Embed) or place.is_nested or not is_in_course(source.path):
            return
        if place.cell != END and (found := example(place.snippet, place.snippet.named[embed.cell])):
            yield cls(TryAlone("", found), place.cell, source.line(embed.start), embed)
