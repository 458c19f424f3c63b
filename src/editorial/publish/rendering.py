"""All that one page and its record give, whatever the other pages hold."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from markdown import Markdown

from editorial.memo import Memo
from editorial.publish.addresses import Addresses, asset, download, picture_place
from editorial.publish.data.practice import practice_json
from editorial.publish.data.search import words
from editorial.publish.evidence import Evidence
from editorial.publish.html.body import Body
from editorial.publish.html.images import dark_name, darkened
from editorial.publish.html.jupyter import rendered_cells
from editorial.publish.html.prose import Prose
from editorial.publish.html.slots import Slots, converter
from editorial.publish.notebooks.supplies import as_zip, supplies
from editorial.publish.notebooks.writer import practice_notebook, solution_notebook
from editorial.read.links import heading_anchors
from editorial.read.page import Page
from editorial.run.record import Record, figure_file


@dataclass
class Settings:
    name: str = ""
    addresses: Addresses = field(default_factory=Addresses)
    has_tools: bool = True
    extensions: list[Any] = field(default_factory=list)  # of Markdown
    extension_settings: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def markdown(self) -> Markdown:
        return converter(self.extensions, self.extension_settings)


@dataclass
class Editorial:
    html: str
    contents: list[tuple[str, str]]  # anchors and titles
    evidence: Evidence
    other_cells: dict[str, str]  # those that the text does not show
    practice: str
    counts: dict[str, int]  # of what the code checked
    files: dict[str, bytes] = field(default_factory=dict)


def render(
    page: Page, record: Record | None, source: str, settings: Settings, memo: Memo
) -> Editorial:
    evidence, addresses = (
        Evidence(page, record, supplies(memo.project, page, record)),
        settings.addresses,
    )
    contents = [
        (anchor, words(heading.children))
        for heading, anchor in sorted(heading_anchors(page).items(), key=lambda pair: pair[0].start)
        if heading.level == 2
    ]
    # A site's own extension may read files that the memo cannot know of.
    keep = memo.call if settings.extensions else memo.stored
    html = keep(f"html {page.path}", partial(_html, evidence, memo), page, record, settings)
    editorial = Editorial(contents=contents, evidence=evidence, **html)
    if not page.is_problem:
        return editorial
    files = editorial.files
    for name, svg in record.figures.items() if record else ():
        files[asset(page, figure_file(name))] = svg
        files[asset(page, dark_name(figure_file(name)))] = darkened(svg)
    files |= {picture_place(page, target): content for target, content in page.attachments.items()}
    if page.snippet.text:
        files[download(page, ".py")] = page.snippet.text.encode()
    if evidence.supplies:
        script = {page.snippet.path: page.snippet.text.encode()}
        files[download(page, "-files.zip")] = as_zip(evidence.supplies | script)
    files[download(page, "-practice.ipynb")] = practice_notebook(
        page.title, [(evidence, source)], addresses
    )
    files[download(page, "-solution.ipynb")] = solution_notebook(evidence, source, addresses)
    return editorial


def _html(
    evidence: Evidence, memo: Memo, page: Page, record: Record | None, settings: Settings
) -> dict[str, Any]:
    slots = Slots(settings.markdown)
    prose = Prose(
        page,
        evidence,
        settings.addresses,
        slots,
        rendered_cells(evidence, settings.addresses, memo),
    )
    html = Body(prose, record).html()
    unseen = [name for name in page.snippet.named if name not in prose.shown_cells]
    return {
        "html": html,
        "other_cells": {name: prose.cell(name) for name in unseen},
        "practice": practice_json(page, evidence),
        "counts": dict(evidence.counts()),
    }
