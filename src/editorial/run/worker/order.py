"""What a worker is sent, as a pickle, and what it sends back, as JSON."""

from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from editorial.run.worker.failures import Failure
from editorial.step import Request


class Task(NamedTuple):
    request: Request[Any]
    cell: str
    line: int


class Order(NamedTuple):
    root: Path  # of the copy of the project
    original: Path
    page: str
    snippet: str
    text: str
    reseed: int
    tasks: list[Task]
    known: dict[int, Any]  # the results that need not be found again, by the index of their task
    keeper: str  # the address to which checkpoints connect, if any are wanted
    temporary: Path


class Touched(TypedDict):
    paths: list[str]
    installed: list[str]  # packages that it imported
    loose: list[str]  # modules that are neither installed nor in the project


class Outcome(TypedDict):
    results: list[Any]
    figures: dict[str, str]
    touched: Touched
    failures: list[Failure]
    seconds: float
