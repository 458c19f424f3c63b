"""Puts each page in its place on the site, and makes the pages that nobody writes."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from editorial.findings import Finding, counted
from editorial.memo import Content
from editorial.project import ABOUT, GLOSSARY, SYLLABUS, TOOLS, page_stem
from editorial.publish.addresses import download
from editorial.publish.data import search
from editorial.publish.data.catalog import catalog, paper_notebook
from editorial.publish.html import glossary, navigation, wanted
from editorial.publish.html.body import PRIMERS
from editorial.publish.notebooks.workbook import practice_notebook
from editorial.publish.rendering import Editorial, Notebooks, Renderer, Settings
from editorial.read.links import slug
from editorial.read.listing import Listing
from editorial.read.site import Site
from editorial.run.record import Record

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "html" / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(counted=counted, download=download, slug=slug)
_Made = TypeVar("_Made")
_HOME = "docs/index.md"
_TITLES = SYLLABUS | ABOUT


@dataclass
class Output:
    title: str
    html: str
    description: str = ""
    contents: list[tuple[str, str]] = field(default_factory=list)
    script: str = ""  # the module that brings the page to life
    is_wide: bool = False


class Publisher:
    def __init__(self, site: Site, settings: Settings, name: str, has_tools: bool) -> None:
        self.site = site
        self.addresses = settings.addresses
        self.has_tools = has_tools
        self._name = name
        self._memo = site.project.memo
        self._renderer = Renderer(site.project, settings)
        # All that the frame of a page is made from, beside what it reads through the memo.
        self._facts = [*site.pages.values()], settings, name, has_tools

    @cached_property
    def titles(self) -> dict[str, str]:
        """Every page of the site, written or generated."""
        site = self.site
        titles = {_HOME: self._name} | _TITLES | (TOOLS if self.has_tools else {})
        titles |= GLOSSARY if site.primers else {}
        for paper in site.papers.values():
            titles[navigation.section_index(paper.section)] = paper.contest.title
        titles |= {paper.path: paper.title for paper in site.papers.values()}
        own = {p.path: p.title for p in site.pages.values() if p.meta.title or p.path not in titles}
        return titles | own

    def output(
        self, path: str, record: Record | None, findings: list[Finding], is_checked: bool
    ) -> Output:
        arguments = path, record, findings, is_checked, self._facts
        return self._memo.call(f"output {path}", self._output, *arguments)

    def _output(
        self, path: str, record: Record | None, findings: list[Finding], is_checked: bool, _: object
    ) -> Output:
        site, title, page = self.site, self.titles[path], self.site.pages.get(path)
        editorial = self._editorial(page, record) if page else None
        html = TEMPLATES.get_template(self._template(path)).render(
            site=site,
            page=page,
            paper=site.papers.get(posixpath.dirname(path)),
            section=path.split("/")[1],
            title=title,
            editorial=editorial,
            record=record,
            findings=findings,
            is_checked=is_checked,
            link=partial(self.addresses.between, path),
            addresses=self.addresses,
            has_tools=self.has_tools,
            paper_lacks=wanted.paper_lacks,
            page_lacks=self._page_lacks,
            glossary=self._glossary,
            paper_notebook=paper_notebook,
        )
        output = Output(title, html, is_wide=path == _HOME)
        if page and editorial:
            output.description, output.contents = page.meta.summary, editorial["contents"]
        if page and page.is_problem:
            output.html = self._with_primers(page, html)
            output.script = "problem" if self.has_tools else ""
        elif path in TOOLS:
            output.script = Path(path).stem.replace("index", "finder")
        return output

    def _template(self, path: str) -> str:
        site = self.site
        if path in site.pages and site.pages[path].is_problem:
            return "problem.html"
        if path == _HOME:
            return "home.html"
        if path in TOOLS or path in _TITLES or (path in GLOSSARY and site.primers):
            return f"{page_stem(path)}.html"
        paper = site.papers.get(posixpath.dirname(path))
        if paper and paper.problems:
            return "paper.html"
        return (
            "section.html" if path in map(navigation.section_index, site.sections) else "plain.html"
        )

    def _editorial(self, page: Listing, record: Record | None) -> Editorial:
        place = ""
        if page.is_problem:
            paper = self.site.papers[page.folder]
            place = f"{paper.title}, {'Primer' if page.is_primer else 'Problem'} {page.number}"
        return self._renderer.editorial(page.path, record, self.titles[page.path], place)

    def _of_page(self, name: str, stage: Callable[..., _Made], path: str, *more: object) -> _Made:
        """A stored stage of a page, which is parsed only if the stage must run."""
        pages = self.site.project
        return self._memo.stored(f"{name} {path}", lambda *_: stage(pages.get(path), *more), *more)

    def _page_lacks(self, page: Listing) -> list[str]:
        source = self.site.project.source_link(page)
        return self._of_page("lacks", wanted.page_lacks, page.path, source)

    def _terms(self, lesson: Listing) -> list[glossary.Definition]:
        return self._of_page("terms", glossary.definitions, lesson.path)

    def _glossary(self) -> dict[str, dict[str, dict[Listing, glossary.Definition]]]:
        return glossary.by_letter((lesson, self._terms(lesson)) for lesson in self.site.primers)

    def _with_primers(self, page: Listing, html: str) -> str:
        template, link = (
            TEMPLATES.get_template("primers.html"),
            partial(self.addresses.between, page.path),
        )
        folds = {
            part.anchor: template.render(primers=primers, link=link)
            for part in page.parts
            if (primers := self.site.primers_for(page, part))
        }
        return re.sub(PRIMERS.format("(.*?)"), lambda match: folds.get(match[1], ""), html)

    def shown_files(self, page: Listing, record: Record | None) -> dict[str, Content]:
        return self._editorial(page, record)["files"]

    def fetched_files(self, page: Listing, record: Record | None) -> dict[str, Content]:
        """Those that a reader must ask for: notebooks, and the variants of templates."""
        files = self._notebooks(page, record)["files"] if page.is_problem else {}
        if record and any(part.template for part in page.parts):
            return files | self._renderer.variants(page.path, record)
        return files

    def _notebooks(self, page: Listing, record: Record | None) -> Notebooks:
        return self._renderer.notebooks(page.path, record, self.site.project.source_link(page))

    def paper_notebooks(self, records: Mapping[str, Record | None]) -> dict[str, Content]:
        files: dict[str, Content] = {}
        for paper in self.site.papers.values():
            if place := paper_notebook(paper):
                shares = [self._notebooks(p, records[p.path])["share"] for p in paper.coded]
                name = f"{place} {self.addresses}"
                files[place] = self._memo.stored(name, _paper_notebook, paper.title, shares)
        return files

    def indexes(self, records: Mapping[str, Record | None]) -> dict[str, Content]:
        files = self._memo.stored("search", _search_files, list(self._search_entries(records)))
        return files | {"catalog.json": self._memo.call("catalog", self._catalog, self._facts)}

    def _catalog(self, _: object) -> bytes:
        return json.dumps(catalog(self.site, self.addresses)).encode()

    def _search_entries(self, records: Mapping[str, Record | None]) -> Iterator[Content]:
        for path, title in self.titles.items():
            if not (page := self.site.pages.get(path)):
                yield json.dumps(search.entry(self.addresses.of(path), title, "", None)).encode()
            elif not (page.is_problem and self.site.papers[page.folder].is_mock):
                yield self._editorial(page, records[path])["search"]


def _paper_notebook(title: str, shares: list[Content]) -> Content:
    return practice_notebook(title, [json.loads(bytes(share)) for share in shares])


def _search_files(entries: list[Content]) -> dict[str, Content]:
    return dict(search.files([search.Entry(*json.loads(bytes(entry))) for entry in entries]))
