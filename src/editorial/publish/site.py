"""Puts each page in its place on the site, and makes the pages that nobody writes."""

import json
import posixpath
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown import Markdown

from editorial.findings import Finding, counted
from editorial.project import SECTIONS
from editorial.publish import navigation, search, wanted
from editorial.publish.addresses import Addresses, download
from editorial.publish.body import PRIMERS
from editorial.publish.catalog import catalog, paper_notebook
from editorial.publish.notebooks import practice_notebook
from editorial.publish.page import Editorial, render
from editorial.read.nodes import Citation
from editorial.read.page import Page
from editorial.read.site import Site
from editorial.run.record import Record
from editorial.topics import TOPICS

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(
    counted=counted, download=download, numbered=navigation.numbered_title, TOPICS=TOPICS
)
_HOME = "docs/index.md"
_TITLES = {"docs/topics.md": "Syllabus map", **navigation.ABOUT}


@dataclass
class Output:
    title: str
    html: str
    description: str = ""
    contents: list[tuple[str, str]] = field(default_factory=list)
    script: str = ""  # the module that brings the page to life
    is_wide: bool = False


class Publisher:
    """Lives as long as the preview, and renders again only what has changed."""

    def __init__(
        self, markdown: Markdown, addresses: Addresses, name: str, has_tools: bool
    ) -> None:
        self.markdown = markdown
        self.addresses = addresses
        self.name = name
        self.has_tools = has_tools
        self._rendered: dict[str, tuple[object, Editorial]] = {}
        self._searched: dict[str, tuple[object, list[dict[str, Any]]]] = {}

    def titles(self, site: Site) -> dict[str, str]:
        """Every page of the site, written or generated."""
        titles = {_HOME: self.name} | _TITLES | (navigation.TOOLS if self.has_tools else {})
        for paper in site.papers.values():
            titles[navigation.section_index(paper.section)] = SECTIONS[paper.section]
        titles |= {paper.path: paper.title for paper in site.papers.values()}
        own = {p.path: p.title for p in site.pages.values() if p.meta.title or p.path not in titles}
        return titles | own

    def output(
        self, site: Site, path: str, title: str, record: Record | None, findings: list[Finding]
    ) -> Output:
        page = site.pages.get(path)
        editorial = self._editorial(site, page, record) if page else None
        html = TEMPLATES.get_template(self._template(site, path)).render(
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
            SECTIONS=SECTIONS,
            paper_notebook=paper_notebook,
        )
        output = Output(title, html, is_wide=path == _HOME)
        if page and editorial:
            output.description, output.contents = page.meta.summary, editorial.contents
        if page and page.is_problem:
            output.html = self._with_primers(site, page, html)
            output.script = "problem" * self.has_tools
        elif path in navigation.TOOLS:
            output.script = Path(path).stem.replace("index", "finder")
        return output

    def _template(self, site: Site, path: str) -> str:
        if path in site.pages and site.pages[path].is_problem:
            return "problem.html"
        if path == _HOME:
            return "home.html"
        if path in navigation.TOOLS or path in _TITLES:
            return path.removeprefix("docs/").removesuffix(".md") + ".html"
        paper = site.papers.get(posixpath.dirname(path))
        if paper and paper.problems:
            return "paper.html"
        return "section.html" if path in map(navigation.section_index, SECTIONS) else "plain.html"

    def _editorial(self, site: Site, page: Page, record: Record | None) -> Editorial:
        source = site.source_link(page) if page.is_problem else ""
        key = (page, record, source)
        if self._rendered.get(page.path, (None,))[0] != key:
            self._rendered[page.path] = key, render(*key, self.addresses, self.markdown)
        return self._rendered[page.path][1]

    def _with_primers(self, site: Site, page: Page, html: str) -> str:
        template, link = (
            TEMPLATES.get_template("primers.html"),
            partial(self.addresses.between, page.path),
        )
        folds = {
            part.anchor: template.render(primers=primers, link=link)
            for part in page.parts
            if (primers := site.primers_for(page, part))
        }
        return re.sub(PRIMERS.format("(.*?)"), lambda match: folds.get(match[1], ""), html)

    def files(self, site: Site) -> dict[str, bytes]:
        """All that is not a page. Call it once every page has been given its `output`."""
        self._rendered = {path: self._rendered[path] for path in site.pages}
        files = {
            place: content
            for _, editorial in self._rendered.values()
            for place, content in editorial.files.items()
        }
        for paper in site.papers.values():
            if place := paper_notebook(paper):
                coded = [
                    page for page in paper.problems if any(part.exercise for part in page.parts)
                ]
                problems = [
                    (self._rendered[p.path][1].evidence, site.source_link(p)) for p in coded
                ]
                files[place] = practice_notebook(
                    paper.title, problems, self.addresses, code_only=True
                )
        files["catalog.json"] = json.dumps(catalog(site, self.addresses)).encode()
        files["search/search_index.json"] = search.index_json(self._search_entries(site)).encode()
        return files

    def _search_entries(self, site: Site) -> list[dict[str, Any]]:
        entries = []
        for path, title in self.titles(site).items():
            page, paper = site.pages.get(path), site.papers.get(posixpath.dirname(path))
            if not page:
                entries.append(search.entry(self.addresses.of(path), title, ""))
            elif not (page.is_problem and paper and paper.is_mock):
                full = f"{title} ({paper.title})" if paper and page.is_problem else title
                if self._searched.get(path, (None,))[0] != (page, full):
                    self._searched[path] = (
                        (page, full),
                        search.entries(page, self.addresses.of(path), full),
                    )
                entries += self._searched[path][1]
        return entries
