"""The steps about printed text: a cell's output, a `python` block and a doctest."""

import doctest
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self, TypedDict

from editorial import limits
from editorial.check.outputs import check_example, check_quote
from editorial.check.report import Report
from editorial.kinds.showing import is_notebook_cell
from editorial.read.nodes import Embed, Fence
from editorial.read.places import Place
from editorial.read.snippet import modules_in
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step


class Printed(TypedDict, total=False):
    output: str
    raised: str


def _quoted(printed: str) -> Printed:
    if len(printed) > (limit := limits.QUOTED_CHARACTERS):
        raise StepFailed(f"this prints over {limit} characters, too many to quote")
    return {"output": printed}


class Recall(Request[Printed]):
    def run(self, session: Session) -> Printed:
        return _quoted(session.printed)


@dataclass(frozen=True)
class Execute(Request[Printed]):
    is_quoted: bool = True

    def run(self, session: Session) -> Printed:
        exec(session.compile(self.code, "exec"), session.names)
        return _quoted(session.capture.take()) if self.is_quoted else {}

    def modules(self) -> set[str]:
        return modules_in(self.code)


class Interact(Execute):
    def run(self, session: Session) -> Printed:
        try:
            exec(session.compile(self.code, "single"), session.names)
        except Exception as error:
            return {"raised": traceback.format_exception_only(type(error), error)[-1]}
        return _quoted(session.capture.take())


@dataclass(eq=False)
class CellOutput(Step[Printed]):
    subject: Fence

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        if is_notebook_cell(place):
            return
        if isinstance(place.subject, Embed) and place.cell != END and (quote := place.quote):
            yield cls(Recall(""), place.cell, place.source.line(quote.code_start), quote)

    def check(self, report: Report, result: Printed) -> None:
        check_quote(report, self.subject, result["output"])


@dataclass(eq=False)
class BlockOutput(Step[Printed]):
    subject: Fence
    quote: Fence | None

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        if block := _running(place, "python"):
            request = Execute(block.code, is_quoted=bool(place.quote))
            yield cls(request, place.cell, place.source.line(block.code_start), block, place.quote)

    def check(self, report: Report, result: Printed) -> None:
        if self.quote:
            check_quote(report, self.quote, result["output"])


@dataclass(eq=False)
class Doctest(Step[Printed]):
    subject: Fence
    example: doctest.Example

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        if not (fence := _running(place, "pycon")):
            return
        source = place.source
        try:
            examples = doctest.DocTestParser().get_examples(fence.code, "this block")
        except ValueError as error:
            source.report(fence.start, f"this is not a doctest: {error}")
            return
        if not fence.code.lstrip().startswith(">>>"):
            source.report(fence.start, "a `pycon` block starts with `>>> `")
        for example in examples:
            if example.options.get(doctest.SKIP):
                source.report(fence.start, 'skip a whole block, with `skip="the reason"`')
                continue
            line = source.line(fence.code_start) + example.lineno
            yield cls(Interact(example.source), place.cell, line, fence, example)

    def check(self, report: Report, result: Printed) -> None:
        printed, raised = result.get("output", ""), result.get("raised", "")
        check_example(report, self.subject, self.line, self.example, printed, raised)


def _running(place: Place, language: str) -> Fence | None:
    fence = place.subject
    if isinstance(fence, Fence) and fence.language == language and not fence.skip:
        return fence
    return None
