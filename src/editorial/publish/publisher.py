"""Puts each page in its place on the site, and makes the pages that nobody writes."""

import json
import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from editorial.findings import Finding, counted
from editorial.memo import Memo
from editorial.project import ABOUT, GLOSSARY, SYLLABUS, TOOLS, page_stem
from editorial.publish.addresses import download
from editorial.publish.data import search
from editorial.publish.data.catalog import catalog, paper_notebook
from editorial.publish.html import glossary, navigation, wanted
from editorial.publish.html.body import PRIMERS
from editorial.publish.notebooks.workbook import practice_notebook
from editorial.publish.rendering import Editorial, Settings, render
from editorial.read.links import slug
from editorial.read.nodes import Citation
from editorial.read.page import Page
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
    def __init__(self, site: Site, settings: Settings, memo: Memo) -> None:
        self.site = site
        self.addresses = settings.addresses
        self.has_tools = settings.has_tools
        self._settings = memo.call("settings", lambda same: same, settings)  # with its converter
        self._memo = memo
        self._rendered: dict[str, Editorial] = {}

    @cached_property
    def titles(self) -> dict[str, str]:
        """Every page of the site, written or generated."""
        site = self.site
        titles = {_HOME: self._settings.name} | _TITLES | (TOOLS if self.has_tools else {})
        titles |= GLOSSARY if site.primers else {}
        for paper in site.papers.values():
            titles[navigation.section_index(paper.section)] = paper.contest.title
        titles |= {paper.path: paper.title for paper in site.papers.values()}
        own = {p.path: p.title for p in site.pages.values() if p.meta.title or p.path not in titles}
        return titles | own

    def output(self, path: str, record: Record | None, findings: list[Finding]) -> Output:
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
            cited=sum(isinstance(node, Citation) for node in page.all_nodes) if page else 0,
            link=partial(self.addresses.between, path),
            addresses=self.addresses,
            has_tools=self.has_tools,
            wanted=wanted,
            glossary=self._glossary,
            paper_notebook=paper_notebook,
        )
        output = Output(title, html, is_wide=path == _HOME)
        if page and editorial:
            output.description, output.contents = page.meta.summary, editorial.contents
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

    def _editorial(self, page: Page, record: Record | None) -> Editorial:
        source = self.site.project.source_link(page) if page.is_problem else ""
        arguments = page, record, source, self._settings, self._memo
        self._rendered[page.path] = self._memo.call(f"editorial {page.path}", render, *arguments)
        return self._rendered[page.path]

    def _glossary(self) -> dict[str, dict[str, dict[Page, glossary.Definition]]]:
        return glossary.by_letter(
            (lesson, self._memo.stored(f"terms {lesson.path}", glossary.definitions, lesson))
            for lesson in self.site.primers
        )

    def _with_primers(self, page: Page, html: str) -> str:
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

    def files(self) -> dict[str, bytes]:
        """All that is not a page. Call it once every page has been given its `output`."""
        site, rendered = self.site, self._rendered
        files = {
            place: content for path in site.pages for place, content in rendered[path].files.items()
        }
        for paper in site.papers.values():
            if place := paper_notebook(paper):
                problems = [
                    (rendered[p.path].evidence, site.project.source_link(p)) for p in paper.coded
                ]
                files[place] = self._memo.call(
                    place, practice_notebook, paper.title, problems, self.addresses, True
                )
        files["catalog.json"] = json.dumps(catalog(site, self.addresses)).encode()
        return files | search.files(self._search_entries())

    def _search_entries(self) -> list[search.Entry]:
        site, entries = self.site, []
        for path, title in self.titles.items():
            page, paper = site.pages.get(path), site.papers.get(posixpath.dirname(path))
            place = ""
            if page and page.is_problem and paper:
                if paper.is_mock:
                    continue
                place = f"{paper.title}, {'Primer' if page.is_primer else 'Problem'} {page.number}"
            arguments = self._rendered.get(path), self.addresses.of(path), title, place
            entries.append(self._memo.call(f"search {path}", _search_entry, *arguments))
        return entries


def _search_entry(
    editorial: Editorial | None, address: str, title: str, place: str
) -> search.Entry:
    """From the page as it was rendered, with the measured values in it."""
    return search.entry(address, title, place, editorial.evidence.page if editorial else None)
