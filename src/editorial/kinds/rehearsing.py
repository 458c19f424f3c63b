"""The step that runs a modelling task's plot and submission cells as its notebook will."""

from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypedDict

from editorial.check.report import Report
from editorial.read.parts import Part
from editorial.read.places import Place
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step


class Written(TypedDict):
    files: list[str]


@dataclass(frozen=True)
class Rehearse(Request[Written]):
    plot: str
    submission: str
    stands_alone = True

    def run(self, session: Session) -> Written:
        namespace: dict[str, Any] = {"__name__": "__main__"}
        _run_alone("the baseline", self.code, namespace)
        _run_alone("the `plot` cell", self.plot, namespace)
        folder = Path(session.scratch, f"submission-{session.line}")
        folder.mkdir()
        with chdir(folder):
            _run_alone("the `submission` cell", self.submission, namespace)
        return {"files": sorted(file.name for file in folder.iterdir())}


def _run_alone(name: str, code: str, namespace: dict[str, Any]) -> None:
    try:
        exec(code, namespace)
    except Exception as error:
        raise StepFailed(
            f"{name} fails in the practice notebook: {type(error).__name__}: {error}\n"
            "It has only the cells in `given`, the metric and the baseline before it."
        ) from None


@dataclass(eq=False)
class Rehearsal(Step[Written]):
    subject: Part

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        part = place.subject
        if isinstance(part, Part) and (task := part.exercise) and (task.plot or task.submission):
            request = Rehearse(f"{task.setup}\n\n{task.solution.code}", task.plot, task.submission)
            yield cls(request, END, place.source.line(part.start_of("scorer")), part)

    def check(self, report: Report, result: Written) -> None:
        assert self.subject.exercise
        if self.subject.exercise.submission and not result["files"]:
            report.add(self.subject.start_of("submission"), "the `submission` cell writes no file")
