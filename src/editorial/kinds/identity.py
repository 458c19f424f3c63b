"""The step that tests an answer that is a formula: it must equal its check, at random points."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NotRequired, Self, TypedDict

from editorial.kinds.valued import computes
from editorial.read.formula import Variable
from editorial.read.parts import Part
from editorial.read.places import Place
from editorial.read.snippet import parse
from editorial.run.worker.session import Session
from editorial.step import Request, Step


class Samples(TypedDict):
    samples: list[list[float]]  # the variables, then the value
    constants: NotRequired[dict[str, float]]


@dataclass(frozen=True)
class Compare(Request[Samples]):
    formula: str
    variables: tuple[Variable, ...]

    def run(self, session: Session) -> Samples:
        from editorial.kinds.sampling import compare_formula  # needs NumPy

        return compare_formula(self, session.compile(self.code, "eval"), session.names)


@dataclass(eq=False)
class Identity(Step[Samples]):
    subject: Part
    is_conclusion = True

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        part = place.subject
        if not (isinstance(part, Part) and part.formula and part.check):
            return
        if computes(place, start := part.start_of("check"), part.check):
            formula = ast.unparse(part.formula)
            if formula == ast.unparse(parse(part.check, "eval")):
                place.source.report(start, "`check` repeats the answer; reach it in another way")
            request = Compare(part.check, formula, part.variables)
            yield cls(request, place.cell, place.source.line(start), part)
