"""What follows from a page's path and front matter, whether or not the rest has been read."""

from typing import Protocol

from editorial.project import problem_number
from editorial.read.contest import Contest
from editorial.read.front_matter import Meta


class _HasTopics(Protocol):
    topics: tuple[str, ...]


def is_in_course(path: str) -> bool:
    return path.lower().startswith("docs/learn/")


class Placed:
    path: str
    contest: Contest | None  # None outside the folders that hold problems
    meta: Meta

    @property
    def is_problem(self) -> bool:
        return bool(self.contest) and not self.path.endswith("/index.md")

    @property
    def is_primer(self) -> bool:
        return self.is_problem and is_in_course(self.path)

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def number(self) -> str:
        return problem_number(self.path)

    @property
    def id(self) -> str:
        return f"{self.folder.removeprefix('docs/')}/{self.number}"

    def topics_of(self, part: _HasTopics) -> tuple[str, ...]:
        return part.topics or self.meta.topics
