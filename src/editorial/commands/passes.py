"""Remembers which pages passed, so that an unchanged one need not even be parsed."""

import json
from collections.abc import Iterable

from editorial.check.report import Report
from editorial.project import Project, is_page, snippet_path
from editorial.read.page import Page
from editorial.read.site import related
from editorial.run import record as records
from editorial.run.libraries import engine_stamp
from editorial.run.record import Record

_FILE = ".cache/editorial/passes.json"


class Passes:
    def __init__(self, project: Project, documents: list[str]) -> None:
        self._project = project
        self._documents = documents
        # Taken before any page is read, so that a save during the build is never marked as passed.
        self._digests = self._current_digests()
        self._everything = records.digest(repr((engine_stamp(), documents)).encode())
        try:
            self._known = dict(json.loads((project.root / _FILE).read_bytes())[self._everything])
        except (OSError, ValueError, KeyError, TypeError):
            self._known = {}

    def _current_digests(self) -> dict[str, str | None]:
        pages = list(filter(is_page, self._documents))
        paths = (*pages, *map(snippet_path, pages))
        return {path: records.input_digest(self._project, path) for path in paths}

    def _key(self, path: str, others: Iterable[str], record: Record | None) -> str:
        files = [self._digests.get(file) for file in (path, snippet_path(path), *others)]
        return records.digest(
            json.dumps([files, record and [record.request, record.results]]).encode()
        )

    def holds(self, path: str) -> bool:
        if path not in self._known:
            return False
        key, others = self._known[path]
        record = records.load(self._project, path)
        is_fresh = not record or records.surroundings_hold(self._project, record)
        return is_fresh and key == self._key(path, others, record)

    def remember(self, reports: list[Report], used: dict[Page, Record | None]) -> None:
        if not reports or self._digests != self._current_digests():
            return
        for report in reports:
            page = report.page
            self._known.pop(page.path, None)
            if not report.findings:
                others = related(page, self._documents)
                self._known[page.path] = self._key(page.path, others, used.get(page)), others
        self._project.write(_FILE, json.dumps({self._everything: self._known}).encode())
