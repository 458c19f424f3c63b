"""All that one page and its record give, whatever the other pages hold."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from markdown import Markdown

from editorial.memo import Memo
from editorial.publish.addresses import Addresses, asset, download, picture_place
from editorial.publish.data.practice import part_spec, practice_json
from editorial.publish.data.search import words
from editorial.publish.evidence import Evidence
from editorial.publish.html.body import Body
from editorial.publish.html.images import dark_name, darkened
from editorial.publish.html.jupyter import rendered_cells
from editorial.publish.html.prose import Prose
from editorial.publish.html.slots import Slots, converter
from editorial.publish.measured import show_measured
from editorial.publish.notebooks.supplies import as_zip, supplies
from editorial.publish.notebooks.workbook import practice_notebook
from editorial.publish.notebooks.writer import solution_notebook
from editorial.read.links import heading_anchors
from editorial.read.page import Page
from editorial.read.variants import shown_instances
from editorial.run.record import Record, figure_file

_SECTION = re.compile(r'<section class="ed-part".*?</section>', re.DOTALL)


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
    typed, run = page, record
    if record and (
        first := next(shown_instances(page, record.results, only_templates=False), None)
    ):
        page, run = first.page, replace(record, results=first.results)
    evidence = Evidence(page, run, supplies(memo.project, page, record))
    addresses = settings.addresses
    show_measured(evidence)
    contents = [
        (anchor, words(heading.children))
        for heading, anchor in sorted(heading_anchors(page).items(), key=lambda pair: pair[0].start)
        if heading.level == 2
    ]
    # A site's own extension may read files that the memo cannot know of.
    keep = memo.call if settings.extensions else memo.stored
    html = keep(f"html {page.path}", partial(_html, evidence, memo), typed, record, settings)
    editorial = Editorial(contents=contents, evidence=evidence, **html)
    if not page.is_problem:
        return editorial
    files = editorial.files
    for name, svg in record.figures.items() if record else ():
        files[asset(page, figure_file(name))] = svg
        files[asset(page, dark_name(figure_file(name)))] = darkened(svg)
    files |= {picture_place(page, target): content for target, content in page.attachments.items()}
    if record and page is not typed:
        variants = keep(f"variants {page.path}", _variants, typed, record, settings)
        for part in (part for part in page.parts if part.label in variants):
            files[asset(page, f"{part.anchor}.json")] = json.dumps(variants[part.label]).encode()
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
    evidence: Evidence, memo: Memo, typed: Page, record: Record | None, settings: Settings
) -> dict[str, Any]:
    page, slots = evidence.page, Slots(settings.markdown)
    cells = rendered_cells(evidence, settings.addresses, memo)
    prose = Prose(page, evidence, settings.addresses, slots, cells)
    html = Body(prose, record).html()
    unseen = [name for name in page.snippet.named if name not in prose.shown_cells]
    return {
        "html": html,
        "other_cells": {name: prose.cell(name) for name in unseen},
        "practice": practice_json(page, evidence),
        "counts": dict(evidence.counts()),
    }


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
