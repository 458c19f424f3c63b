"""The step that tries a coding part's checker on our solution, and on the wrong ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NotRequired, Self, TypedDict

from editorial.check.report import Report
from editorial.judge import judge
from editorial.read.parts import Part
from editorial.read.places import Place
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step


class Judged(TypedDict):
    score: float | None
    wrong: list[str]  # the status of each solution that must fail
    in_place: NotRequired[bool]  # our solution changes its input, so a reader's may too


@dataclass(frozen=True)
class Judge(Request[Judged]):
    setup: str
    checker: str
    bans: tuple[str, ...]
    wrong: list[str]
    stands_alone = True

    def run(self, session: Session) -> Judged:
        verdict = judge(self.code, self.setup, self.checker, self.bans, may_overwrite=False)
        if in_place := verdict.status == "overwrites":
            verdict = judge(self.code, self.setup, self.checker, self.bans)
        if verdict.status != "passed":
            message = f"the part's own solution does not pass:\n{verdict.message}"
            if verdict.status == "broken":
                message += "\nIt runs alone: list the cells that it needs in `given`."
            raise StepFailed(message)
        wrong = [judge(code, self.setup, self.checker, self.bans).status for code in self.wrong]
        result: Judged = {"score": verdict.score, "wrong": wrong}
        if in_place:
            result["in_place"] = True
        return result


@dataclass(eq=False)
class Coding(Step[Judged]):
    subject: Part
    is_conclusion = True

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        if isinstance(part := place.subject, Part) and (task := part.exercise):
            code, checker = task.solution.code, task.checker.code
            request = Judge(code, task.setup, checker, task.bans, task.must_fail)
            yield cls(request, END, place.source.line(part.start_of("code")), part)

    def check(self, report: Report, result: Judged) -> None:
        part = self.subject
        assert part.exercise
        if part.exercise.is_scored and result["score"] is None:
            report.add(part.start_of("scorer"), "the scorer must return the score")
        for mistake, status in zip([*part.exercise.mistakes, None], result["wrong"], strict=False):
            if mistake is None and status == "passed":
                report.add(part.start_of("checker"), "the checker accepts the blank starter")
            elif mistake and status == "passed":
                report.add(mistake.start, "the checker accepts this wrong solution")
            elif mistake and status == "broken":
                report.add(mistake.start, "this wrong solution does not run, so it tests nothing")
