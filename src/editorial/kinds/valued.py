"""The steps that ask for the value of an expression: a bound claim, an answer and a ladder."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, TypedDict

from editorial.check.answers import check_answer
from editorial.check.claims import check_binding
from editorial.check.report import Report
from editorial.read.nodes import Binding
from editorial.read.numbers import ranges_in
from editorial.read.parts import Part
from editorial.read.places import Place
from editorial.read.snippet import names_used, parse
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.run.worker.values import plain
from editorial.step import END, Request, Step


class Value(TypedDict):
    value: Any


class Evaluate(Request[Value]):
    def run(self, session: Session) -> Value:
        value = eval(session.compile(self.code, "eval"), dict(session.names))
        try:
            return {"value": plain(value)}
        except StepFailed as error:
            raise StepFailed(str(error).replace("the value", f"`{self.code}`", 1)) from None


@dataclass(eq=False)
class BoundClaim(Step[Value]):
    subject: Binding

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        claim = place.subject
        if isinstance(claim, Binding) and computes(place, claim.start, claim.expression):
            yield cls(Evaluate(claim.expression), place.cell, place.source.line(claim.start), claim)

    def check(self, report: Report, result: Value) -> None:
        check_binding(report, self.subject, result["value"])

    @property
    def is_conclusion(self) -> bool:
        claim = self.subject
        return claim.written is None or bool(claim.repeats or ranges_in(claim.written))


@dataclass(eq=False)
class Answer(Step[Value]):
    subject: Part
    is_conclusion = True

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        part = place.subject
        if (
            not isinstance(part, Part)
            or not part.check
            or part.kind == "expression"
            or part.template
        ):
            return
        if computes(place, start := part.start_of("check"), part.check):
            yield cls(Evaluate(part.check), place.cell, place.source.line(start), part)

    def check(self, report: Report, result: Value) -> None:
        check_answer(report, self.subject, result["value"])


@dataclass(eq=False)
class Ladder(Step[Value]):
    subject: Part
    is_conclusion = True

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        part = place.subject
        if not isinstance(part, Part) or not (ladder := part.solutions[0].option("ladder")):
            return
        if computes(place, start := part.start_of("ladder"), ladder):
            yield cls(Evaluate(ladder), END, place.source.line(start), part)

    def check(self, report: Report, result: Value) -> None:
        scores = result["value"].values() if isinstance(result["value"], dict) else []
        if len(scores) < 2 or not all(type(score) in (int, float) for score in scores):
            message = "`ladder` must be a dictionary from rungs to scores"
            report.add(self.subject.start_of("ladder"), message)


def computes(place: Place, start: int, expression: str) -> bool:
    """Whether it is an expression that can check something. If not, that is reported."""
    try:
        tree = parse(expression, "eval")
    except SyntaxError as error:
        place.source.report(start, f"`{expression}` is not a Python expression: {error.msg}")
        return False
    if _is_literal(tree):
        place.source.report(start, f"`{expression}` is a bare literal, so it checks nothing")
        return False
    return True


def _is_literal(tree: ast.AST) -> bool:
    """No name and no arithmetic: `0.5`, `-3`, `True`, `(2, 3)` or `float("0.5")`."""
    has_operator = any(isinstance(node, ast.BinOp | ast.Compare) for node in ast.walk(tree))
    return not has_operator and names_used(tree) <= {"float", "int", "bool", "str", "round", "abs"}
