"""All the pages of a project, and the papers that they form."""

import gc
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from editorial import limits
from editorial.findings import Refused
from editorial.project import (
    SECTIONS,
    Project,
    in_section,
    is_page,
    is_problem,
    problem_number,
    snippet_path,
)
from editorial.read.front_matter import Meta
from editorial.read.links import resolve
from editorial.read.nodes import Address
from editorial.read.page import Page, read_page, unreadable
from editorial.read.parts import Part
from editorial.read.source import own_file, read_text

_Texts = tuple[str, str, str]  # a page's path, its text and its snippet's


@dataclass(eq=False)
class Paper:
    folder: str
    index: Page | None
    problems: list[Page]

    @property
    def id(self) -> str:
        return self.folder.removeprefix("docs/")

    @property
    def path(self) -> str:
        return f"{self.folder}/index.md"

    @property
    def section(self) -> str:
        return self.id.split("/")[0].lower()

    @property
    def meta(self) -> Meta:
        return self.index.meta if self.index else Meta()

    @property
    def short_title(self) -> str:
        """`2026 Round 1`, from the folder."""
        return " ".join(self.id.split("/")[1:]).replace("-", " ").title()

    @property
    def title(self) -> str:
        return self.meta.title or f"{SECTIONS[self.section]} {self.short_title}".strip()

    @property
    def is_mock(self) -> bool:
        """A mock is kept out of search and of lists by topic, which would spoil it."""
        return self.id.rpartition("/")[2].lower().startswith("mock")

    @property
    def round(self) -> str:
        """`Round 1`: the folders that are not the section or the year."""
        folders = [name for name in self.id.split("/")[1:] if name != str(self.year)]
        return " ".join(folders).replace("-", " ").title()

    @property
    def coded(self) -> list[Page]:
        """The problems that have a coding part."""
        return [page for page in self.problems if any(part.exercise for part in page.parts)]

    @property
    def points(self) -> float:
        return sum(page.points for page in self.problems)

    @property
    def year(self) -> int | None:
        match = re.search(r"\b20[0-9]{2}\b", self.id)
        return int(match[0]) if match else None


@dataclass
class Site:
    pages: dict[str, Page]
    documents: set[str]  # every file under `docs/`

    @cached_property
    def papers(self) -> dict[str, Paper]:
        """By folder: the sections in their order, and the newest year first."""
        papers: dict[str, Paper] = {}
        for page in self.pages.values():
            if in_section(page.path):
                index = self.pages.get(f"{page.folder}/index.md")
                paper = papers.setdefault(page.folder, Paper(page.folder, index, []))
                if page.is_problem:
                    paper.problems.append(page)
        for paper in papers.values():
            paper.problems.sort(
                key=lambda page: (int(re.sub(r"\D", "", page.number) or 0), page.path)
            )
        order = sorted(
            papers.values(), key=lambda p: (list(SECTIONS).index(p.section), -(p.year or 0), p.id)
        )
        return {paper.folder: paper for paper in order}

    @cached_property
    def problems(self) -> list[Page]:
        return [page for paper in self.papers.values() for page in paper.problems]

    @cached_property
    def primers(self) -> list[Page]:
        return [page for page in self.problems if page.is_primer]

    @cached_property
    def parts_by_topic(self) -> dict[str, dict[Page, list[Part]]]:
        index: dict[str, dict[Page, list[Part]]] = {}
        for page in self.problems:
            for part in () if self.papers[page.folder].is_mock else page.parts:
                for topic in page.topics_of(part):
                    index.setdefault(topic, {}).setdefault(page, []).append(part)
        return index

    def primers_for(self, page: Page, part: Part) -> list[Page]:
        topics = set(page.topics_of(part))
        wanted = (primer for primer in self.primers if not topics.isdisjoint(primer.meta.topics))
        return [] if page.is_primer else list(wanted)

    def is_draft(self, page: Page) -> bool:
        paper = self.papers.get(page.folder)
        return page.meta.draft or bool(paper and paper.meta.draft)

    def source_link(self, page: Page) -> str:
        return page.meta.source or self.papers[page.folder].meta.source

    def published(self) -> "Site":
        drafts = {path for path, page in self.pages.items() if self.is_draft(page)}
        pages = {path: page for path, page in self.pages.items() if path not in drafts}
        return Site(pages, self.documents - drafts)


def related(page: Page, documents: list[str]) -> list[str]:
    """The pages that this one links to or shares its number with, and their papers' pages."""
    links = (node.target for node in page.all_nodes if isinstance(node, Address))
    paths = {page.path, *(resolve(page.path, link)[0] for link in links)}
    indexes = {f"{posixpath.dirname(path)}/index.md" for path in paths}
    # A paper with no page of its own exists through its problems.
    bare = {posixpath.dirname(path) for path in paths & indexes if path not in documents}
    return [
        path
        for path in filter(is_page, documents)
        if path in paths
        or path in indexes
        or (folder := posixpath.dirname(path)) in bare
        or (folder == page.folder and problem_number(path) == page.number != "")
    ]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsing keeps nearly all that it makes, so looking for garbage would be wasted time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Reader:
    """Reads a project again and again, parsing only the pages that changed."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._parsed: dict[_Texts, Page] = {}

    @_collector_paused()
    def read(self, only: Collection[str] | None = None) -> Site:
        """With `only`, the site holds just these pages and those that their checks look at."""
        documents = self.project.documents()
        before, self._parsed = self._parsed, {}
        pages = self._pages((path for path in documents if only is None or path in only), before)
        if only is not None:
            needed = {path for page in pages.values() for path in related(page, documents)}
            pages |= self._pages(needed - pages.keys(), before)
        return Site(dict(sorted(pages.items())), set(documents))

    def _pages(self, paths: Iterable[str], before: dict[_Texts, Page]) -> dict[str, Page]:
        pages = {}
        for path in paths:
            try:
                if not is_page(path):
                    own_file(self.project, path)
                    continue
                limit = limits.NOTEBOOK_BYTES if path.endswith(".ipynb") else limits.PAGE_BYTES
                texts = (path, read_text(self.project, path, limit), self._snippet_text(path))
            except Refused as refusal:
                pages[path] = unreadable(path, refusal.finding)
            else:
                pages[path] = self._parsed[texts] = before.get(texts) or read_page(*texts)
        return pages

    def _snippet_text(self, page: str) -> str:
        path = snippet_path(page)
        has_snippet = is_problem(page) and (self.project.root / path).exists()
        return read_text(self.project, path) if has_snippet else ""
