"""What a run leaves behind, how it is stored, and when it is stale."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from editorial.findings import Finding
from editorial.project import Project, record_folder
from editorial.read.page import Page
from editorial.run.surroundings import holds, state, text_digest

STYLE = Path(__file__).with_name("figures.mplstyle")
# Raise this when a stored result changes its form or its meaning.
_FORMAT = 1
_STORED = ("request", "cost", "libraries", "inputs", "style", "results")
Look = Callable[[str], str | None]  # gives the state of an input


@dataclass(eq=False)
class Record:
    request: str
    results: list[Any]  # for each step, the result of its kind; None if it did not finish
    figures: dict[str, bytes] = field(default_factory=dict)
    inputs: dict[str, str | None] = field(default_factory=dict)  # see `surroundings`
    libraries: dict[str, str] = field(default_factory=dict)  # those that it imports itself
    style: str = ""
    cost: int = 1  # seconds of processor time, rounded up to a power of two
    failures: list[Finding] = field(default_factory=list)

    @cached_property
    def seal(self) -> str:
        content = json.dumps([getattr(self, key) for key in _STORED if key != "cost"])
        return text_digest(b"".join([content.encode(), *self.figures.values()]))

    @property
    def fingerprint(self) -> str:
        return f"{self.seal}{self.failures}"


def request_digest(page: Page) -> str:
    requests = [(step.cell, step.request) for step in page.steps]
    return text_digest(ascii([_FORMAT, page.snippet.text, requests]).encode())


def style_digest() -> str:
    return text_digest(STYLE.read_bytes())


def lacks_library(record: Record, look: Look) -> bool:
    """Whether the page cannot run here, as with PyTorch on a fresh clone."""
    return any(look(f"library:{name}") is None for name in record.libraries)


def surroundings_hold(record: Record, look: Look) -> bool:
    """Whether the files, libraries and style that the run saw are still the same."""
    inputs = record.inputs | {f"library:{name}": v for name, v in record.libraries.items()}
    if lacks_library(record, look):  # so no version can matter
        inputs = {name: seen for name, seen in inputs.items() if not name.startswith("library:")}
    has_style = not record.style or record.style == style_digest()
    return has_style and all(holds(name, look(name), seen) for name, seen in inputs.items())


def load_fresh(
    project: Project, page: str, request: str, look: Look | None = None
) -> Record | None:
    record, look = load(project, page), look or partial(state, project)
    is_fresh = record and record.request == request and surroundings_hold(record, look)
    return record if is_fresh else None


def figure_file(name: str) -> str:
    return quote(name, safe="").replace("%", "_") + ".svg"


def load(project: Project, page: str) -> Record | None:
    """The stored record. One that is damaged, merged or edited by hand is no record."""
    folder = project.root / record_folder(page)
    try:
        stored = json.loads((folder / "record.json").read_bytes())
        figures = {name: (folder / figure_file(name)).read_bytes() for name in stored["figures"]}
        record = Record(**{key: stored[key] for key in _STORED}, figures=figures)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    return record if stored.get("seal") == record.seal else None


def store(project: Project, page: str, record: Record) -> None:
    folder = record_folder(page)
    old = load(project, page)
    if old and old.seal == record.seal:
        record.cost = old.cost  # a timing alone must not show in the diff
    files = {figure_file(name): svg for name, svg in record.figures.items()}
    files["record.json"] = _as_json(record).encode()
    for name, content in files.items():
        project.write(f"{folder}/{name}", content)
    for name in old.figures.keys() - record.figures.keys() if old else ():
        (project.root / folder / figure_file(name)).unlink(missing_ok=True)


def _as_json(record: Record) -> str:
    """One line for each result, so that a diff shows which one changed."""
    head = {key: getattr(record, key) for key in _STORED if key != "results"}
    head |= {"figures": list(record.figures), "seal": record.seal}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    results = ",\n".join(f" {json.dumps(result)}" for result in record.results)
    return "\n".join(["{", *lines, '"results": [', results, "]}\n"])


def remove(project: Project, page: str) -> None:
    """Only what a sealed record lists is ours to delete."""
    folder = project.root / record_folder(page)
    if record := load(project, page):
        for name in ("record.json", *map(figure_file, record.figures)):
            (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()


def discredit(project: Project, page: str, request: str) -> None:
    """After a failed run, or the next build would publish the stored record as checked."""
    look = partial(state, project)
    stored = load_fresh(project, page, request, look)
    if stored and not lacks_library(stored, look):
        remove(project, page)


def remove_orphans(project: Project, pages: Iterable[str]) -> None:
    kept, records = set(map(record_folder, pages)), project.root / "records"
    for file in list(records.rglob("record.json")):
        if project.relative(file.parent) not in kept:
            remove(project, f"docs/{file.parent.relative_to(records).as_posix()}.md")
