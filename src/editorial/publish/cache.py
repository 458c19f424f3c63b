"""Keeps each page's HTML between builds. Making it is a third of a build's time."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from editorial.project import Project
from editorial.read.page import Page
from editorial.run.libraries import engine_stamp
from editorial.run.record import Record, digest

# Taken once: a preview keeps the code that it loaded, even when the files change.
LOADED_ENGINE = engine_stamp()


class HtmlCache:
    def __init__(self, project: Project, settings: object) -> None:
        self._project = project
        self._settings = repr((LOADED_ENGINE, settings))

    def get(
        self, page: Page, record: Record | None, make: Callable[[], dict[str, Any]]
    ) -> dict[str, Any]:
        texts = [page.source.text, page.snippet.text]
        texts += [cell.source for cell in page.notebook.code.values()] if page.notebook else []
        run = record and (record.results, {n: digest(svg) for n, svg in record.figures.items()})
        key = digest(json.dumps([self._settings, texts, run]).encode())
        file = self._project.cache / "html" / f"{digest(page.path.encode())}.json"
        with suppress(OSError, ValueError, KeyError, TypeError):
            return dict(json.loads(file.read_bytes())[key])
        made = make()
        self._project.write(self._project.relative(file), json.dumps({key: made}).encode())
        return made
