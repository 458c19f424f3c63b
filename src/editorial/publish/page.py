"""All that one page and its record give, whatever the other pages hold."""

from dataclasses import dataclass, field

from markdown import Markdown

from editorial.publish.addresses import Addresses, asset, download
from editorial.publish.body import Body
from editorial.publish.evidence import Evidence
from editorial.publish.figures import dark_name, darkened
from editorial.publish.notebooks import practice_notebook, solution_notebook
from editorial.publish.practice import practice_json
from editorial.publish.prose import Prose
from editorial.publish.search import words
from editorial.publish.slots import Slots
from editorial.read.page import Page
from editorial.run.record import Record, figure_file


@dataclass
class Editorial:
    html: str
    contents: list[tuple[str, str]]  # anchors and titles
    evidence: Evidence
    other_cells: dict[str, str] = field(default_factory=dict)  # those that the text does not show
    practice: str = ""
    files: dict[str, bytes] = field(default_factory=dict)


def render(
    page: Page, record: Record | None, source: str, addresses: Addresses, markdown: Markdown
) -> Editorial:
    evidence = Evidence(page, record)
    prose = Prose(page, evidence, addresses, Slots(markdown))
    body = Body(prose, record)
    contents = [
        (anchor, words(heading.children))
        for heading, anchor in sorted(body.anchors.items(), key=lambda pair: pair[0].start)
        if heading.level == 2
    ]
    editorial = Editorial(body.html(), contents, evidence)
    if not page.is_problem:
        return editorial
    unseen = [name for name in page.snippet.named if name not in prose.shown_cells]
    editorial.other_cells = {name: prose.cell(name) for name in unseen}
    editorial.practice = practice_json(page, evidence)
    files = editorial.files
    for name, svg in body.figures.items():
        files[asset(page, figure_file(name))] = svg
        files[asset(page, dark_name(figure_file(name)))] = darkened(svg)
    if page.snippet.text:
        files[download(page, ".py")] = page.snippet.text.encode()
    files[download(page, "-practice.ipynb")] = practice_notebook(
        page.title, [(evidence, source)], addresses
    )
    files[download(page, "-solution.ipynb")] = solution_notebook(page, source, addresses)
    return editorial
