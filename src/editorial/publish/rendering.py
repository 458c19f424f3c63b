"""All that one page and its record give, whatever the other pages hold."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypedDict

from markdown import Markdown

from editorial.kinds.fetching import Download
from editorial.memo import Content
from editorial.publish.addresses import Addresses, asset, download, picture_place
from editorial.publish.data.practice import part_spec, practice_json
from editorial.publish.data.search import entry, words
from editorial.publish.evidence import Evidence
from editorial.publish.html.body import Body
from editorial.publish.html.images import dark_name, darkened
from editorial.publish.html.jupyter import rendered_cells
from editorial.publish.html.prose import Prose
from editorial.publish.html.slots import Slots, converter
from editorial.publish.measured import show_measured
from editorial.publish.notebooks.supplies import as_zip, supplies
from editorial.publish.notebooks.workbook import practice_notebook, share
from editorial.publish.notebooks.writer import solution_notebook
from editorial.read.links import heading_anchors
from editorial.read.nodes import Citation
from editorial.read.page import Page
from editorial.read.pages import Pages
from editorial.read.variants import first_shown, shown_instances
from editorial.run.record import Record, figure_file

_SECTION = re.compile(r'<section class="ed-part".*?</section>', re.DOTALL)


@dataclass
class Settings:
    addresses: Addresses = field(default_factory=Addresses)
    extensions: list[Any] = field(default_factory=list)  # of Markdown
    extension_settings: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def markdown(self) -> Markdown:
        return converter(self.extensions, self.extension_settings)


class Editorial(TypedDict):
    html: str
    contents: list[tuple[str, str]]  # anchors and titles
    other_cells: dict[str, str]  # those that the text does not show
    practice: str
    counts: dict[str, int]  # of what the code checked
    cited: int
    downloads: list[Download]
    has_script: bool
    has_supplies: bool
    search: Content  # its entry, as JSON
    files: dict[str, Content]


class Notebooks(TypedDict):
    files: dict[str, Content]
    share: Content  # of its paper's notebook, as JSON


class Renderer:
    """Each result is stored, so a page is parsed only if one of them must be made again."""

    def __init__(self, pages: Pages, settings: Settings) -> None:
        self._pages = pages
        self._memo = memo = pages.memo
        self._addresses = settings.addresses
        # The HTML has only relative links, so the preview and a build can share it.
        relative = replace(settings, addresses=Addresses(settings.addresses.directory_urls))
        self._settings = memo.call("settings", lambda same: same, relative)  # with its converter
        # A site's own extension may read files that the memo cannot know of.
        self._keep = memo.call if settings.extensions else memo.stored

    def editorial(self, path: str, record: Record | None, title: str, place: str) -> Editorial:
        arguments = path, record, title, place, self._settings
        return self._keep(f"editorial {path}", self._editorial, *arguments)

    def notebooks(self, path: str, record: Record | None, source: str) -> Notebooks:
        name = f"notebooks {path} {self._addresses}"
        return self._memo.stored(name, self._notebooks, path, record, source, self._addresses)

    def variants(self, path: str, record: Record) -> dict[str, Content]:
        return self._keep(f"variants {path}", self._variants, path, record, self._settings)

    def _page(self, path: str) -> Page:
        page = self._pages.get(path)
        assert page
        return page

    def _evidence(self, path: str, record: Record | None) -> Evidence:
        return self._memo.call(f"evidence {path}", self._gather, self._page(path), record)

    def _gather(self, page: Page, record: Record | None) -> Evidence:
        run = record
        if record and (first := first_shown(page, record.results)):
            page, run = first.page, replace(record, results=first.results)
        evidence = Evidence(page, run, supplies(self._memo.project, page, record))
        for path in evidence.supplies:  # the record follows all of a file but its line ends
            self._memo.read(f"size {path}")
        show_measured(evidence)
        return evidence

    def _editorial(
        self, path: str, record: Record | None, title: str, place: str, settings: Settings
    ) -> Editorial:
        evidence, addresses = self._evidence(path, record), settings.addresses
        page, cells = evidence.page, rendered_cells(evidence, addresses, self._memo)
        prose = Prose(page, evidence, addresses, Slots(settings.markdown), cells)
        html = Body(prose, record).html()
        unseen = [name for name in page.snippet.named if name not in prose.shown_cells]
        headings = sorted(heading_anchors(page).items(), key=lambda pair: pair[0].start)
        return Editorial(
            html=html,
            contents=[(anchor, words(own.children)) for own, anchor in headings if own.level == 2],
            other_cells={name: prose.cell(name) for name in unseen},
            practice=practice_json(page, evidence),
            counts=dict(evidence.counts()),
            cited=sum(isinstance(node, Citation) for node in page.all_nodes),
            downloads=evidence.downloads,
            has_script=bool(page.snippet.text),
            has_supplies=bool(evidence.supplies),
            search=json.dumps(entry(addresses.of(path), title, place, page)).encode(),
            files=_files(evidence) if page.is_problem else {},
        )

    def _notebooks(
        self, path: str, record: Record | None, source: str, addresses: Addresses
    ) -> Notebooks:
        evidence = self._evidence(path, record)
        page, own = evidence.page, share(evidence, source, addresses, is_for_sitting=False)
        files: dict[str, Content] = {
            download(page, "-practice.ipynb"): practice_notebook(page.title, [own]),
            download(page, "-solution.ipynb"): solution_notebook(evidence, source, addresses),
        }
        is_coded = any(part.exercise for part in page.parts)
        for_paper = share(evidence, source, addresses, is_for_sitting=True) if is_coded else None
        return Notebooks(files=files, share=json.dumps(for_paper).encode())

    def _variants(self, path: str, record: Record, settings: Settings) -> dict[str, Content]:
        page = self._page(path)
        variants = _variants(page, record, settings)
        return {
            asset(page, f"{part.anchor}.json"): json.dumps(variants[part.label]).encode()
            for part in page.parts
            if part.label in variants
        }


def _files(evidence: Evidence) -> dict[str, Content]:
    page, files = evidence.page, dict[str, Content]()
    for name, svg in evidence.figures.items():
        files[asset(page, figure_file(name))] = svg
        files[asset(page, dark_name(figure_file(name)))] = darkened(svg)
    files |= {picture_place(page, target): content for target, content in page.attachments.items()}
    if page.snippet.text:
        files[download(page, ".py")] = page.snippet.text.encode()
    if evidence.supplies:
        script = {page.snippet.path: page.snippet.text.encode()}
        files[download(page, "-files.zip")] = as_zip(evidence.supplies | script)
    return files


def _variants(typed: Page, record: Record, settings: Settings) -> dict[str, list[dict[str, Any]]]:
    """By label, each template's variants: the part's HTML, and what checks an answer to it."""
    variants: dict[str, list[dict[str, Any]]] = {}
    for page, results in shown_instances(typed, record.results):
        show_measured(evidence := Evidence(page, replace(record, results=results)))
        prose = Prose(page, evidence, settings.addresses, Slots(settings.markdown), {})
        sections = _SECTION.findall(Body(prose, record).html())
        for part, html in zip(page.parts, sections, strict=True):
            if part.found is not None:
                spec = part_spec(page, part, evidence)
                variants.setdefault(part.label, []).append({"html": html, "spec": spec})
    return variants
