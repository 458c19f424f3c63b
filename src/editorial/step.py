"""The engine's central contract: what a page asks of its snippet's run, and what comes back.

Each kind of step is a module of `kinds`. Reading, running and checking know only these two classes.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

if TYPE_CHECKING:
    from editorial.check.report import Report
    from editorial.read.nodes import Node
    from editorial.read.parts import Part
    from editorial.read.places import Place
    from editorial.run.worker.session import Session

END = ""  # the "cell" of a step that runs after the whole script
Result = TypeVar("Result", bound=Mapping[str, object])  # a TypedDict, which is stored as JSON


@dataclass(frozen=True)
class Request(ABC, Generic[Result]):
    """All that the run depends on. What the page claims, and where, is no part of it."""

    code: str
    stands_alone: ClassVar[bool] = False  # it uses nothing that a cell has made

    @property
    def prepares(self) -> bool:
        return type(self).prepare is not Request.prepare

    def prepare(self, session: "Session") -> None:
        """Called in the snippet's process, before its first cell."""

    @abstractmethod
    def run(self, session: "Session") -> Result:
        """Called in the snippet's process, once the step's cell has run."""

    def modules(self) -> set[str]:
        """What it imports, beside the snippet's own imports."""
        return set()


@dataclass(eq=False)
class Step(ABC, Generic[Result]):
    request: Request[Result]
    cell: str  # it runs once this cell has run
    line: int
    subject: "Node | Part"  # what on the page it is about

    @classmethod
    @abstractmethod
    def find(cls, place: "Place") -> Iterator[Self]:
        """The steps of this kind that stand at one place on a page."""

    def check(self, report: "Report", result: Result) -> None:
        """Compare what the page says with what the run gave."""

    @property
    def is_conclusion(self) -> bool:
        """Whether it must hold under any seed."""
        return False


Kind = type[Step[Any]]
