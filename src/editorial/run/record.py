"""What a run leaves behind, how it is stored, and when it is stale."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from editorial import memo
from editorial.findings import Finding
from editorial.project import Project, record_folder
from editorial.read.page import Page
from editorial.run.libraries import installed_version
from editorial.run.mirror import is_mirrored

STYLE = Path(__file__).with_name("figures.mplstyle")
# Raise this when a stored result changes its form or its meaning.
_FORMAT = 1
_STORED = ("request", "cost", "libraries", "inputs", "style", "results")


@dataclass(eq=False)
class Record:
    request: str
    results: list[Any]  # for each step, the result of its kind; None if it did not finish
    figures: dict[str, bytes] = field(default_factory=dict)
    inputs: dict[str, str | None] = field(default_factory=dict)  # None: looked for, and absent
    libraries: dict[str, str] = field(default_factory=dict)
    style: str = ""
    cost: int = 1  # seconds of processor time, rounded up to a power of two
    failures: list[Finding] = field(default_factory=list)

    @cached_property
    def seal(self) -> str:
        content = json.dumps([getattr(self, key) for key in _STORED if key != "cost"])
        return digest(b"".join([content.encode(), *self.figures.values()]))

    @property
    def fingerprint(self) -> str:
        return f"{self.seal}{self.failures}"


def digest(content: bytes) -> str:
    return memo.digest(content.replace(b"\r\n", b"\n"))


def listing_digest(names: Iterable[str]) -> str:
    return digest("/".join(sorted(filter(is_mirrored, names))).encode())


def input_digest(project: Project, path: str) -> str | None:
    target = project.root / path
    try:
        return (
            listing_digest(os.listdir(target)) if target.is_dir() else digest(target.read_bytes())
        )
    except OSError:
        return None


def request_digest(page: Page) -> str:
    requests = [(step.cell, step.request) for step in page.steps]
    return digest(ascii([_FORMAT, page.snippet.text, requests]).encode())


def style_digest() -> str:
    return digest(STYLE.read_bytes())


def surroundings_hold(project: Project, record: Record) -> bool:
    """Whether the files, libraries and style that the run saw are still the same."""
    return (
        (not record.style or record.style == style_digest())
        and all(installed_version(name) in (None, v) for name, v in record.libraries.items())
        and all(input_digest(project, path) == seen for path, seen in record.inputs.items())
    )


def load_fresh(project: Project, page: str, request: str) -> Record | None:
    record = load(project, page)
    return (
        record
        if record and record.request == request and surroundings_hold(project, record)
        else None
    )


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
    if (old := load(project, page)) and old.seal == record.seal:
        record.cost = old.cost  # a timing alone must not show in the diff
    files = {figure_file(name): svg for name, svg in record.figures.items()}
    files["record.json"] = _as_json(record).encode()
    for name, content in files.items():
        project.write(f"{folder}/{name}", content)
    for leftover in (project.root / folder).glob("*.svg"):
        if leftover.name not in files:
            leftover.unlink(missing_ok=True)


def _as_json(record: Record) -> str:
    """One line for each result, so that a diff shows which one changed."""
    head = {key: getattr(record, key) for key in _STORED if key != "results"}
    head |= {"figures": list(record.figures), "seal": record.seal}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    results = ",\n".join(f" {json.dumps(result)}" for result in record.results)
    return "\n".join(["{", *lines, '"results": [', results, "]}\n"])


def remove_orphans(project: Project, pages: Iterable[str]) -> None:
    kept = {project.root / record_folder(page) for page in pages}
    for file in list((project.root / "records").rglob("record.json")):
        if file.parent not in kept:
            shutil.rmtree(file.parent, ignore_errors=True)
