"""One page, read whole."""

import posixpath
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from editorial import limits
from editorial.findings import Finding, Refused
from editorial.project import SECTIONS, is_mock, snippet_path, top_folder
from editorial.read.blanks import find_blanks, masked
from editorial.read.blocks import read_blocks
from editorial.read.contest import Contest, read_contest
from editorial.read.front_matter import (
    PAPER_KEYS,
    PLAIN_KEYS,
    PROBLEM_KEYS,
    Meta,
    read_front_matter,
)
from editorial.read.latex import share_macros
from editorial.read.magics import Translator, translate
from editorial.read.needs import Needs, read_needs
from editorial.read.nodes import Binding, Block, Embed, Heading, Node, walk
from editorial.read.notebook import Notebook, read_notebook
from editorial.read.parts import Part, read_parts
from editorial.read.placed import Placed
from editorial.read.places import read_steps
from editorial.read.snippet import Snippet, read_snippet
from editorial.read.source import Source
from editorial.step import Kind, Step

# The renderer marks its placeholders with these private-use characters.
RESERVED = re.compile("[\ue000-\ue003]")

_Found = TypeVar("_Found")
# The variants of a page, which are read one after another, all have the same snippet.
_read_snippet_once = lru_cache(maxsize=1)(read_snippet)


@dataclass(eq=False)
class Page(Placed):
    source: Source
    snippet: Snippet
    contest: Contest | None = None
    meta: Meta = field(default_factory=Meta)
    nodes: list[Node] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    needs: dict[str, Needs] = field(default_factory=dict)  # by the part's label
    steps: list[Step[Any]] = field(default_factory=list)
    notebook: Notebook | None = None
    pictures: dict[str, bytes] = field(default_factory=dict)  # the files that it shows, by path
    is_readable: bool = True  # False when the page or its snippet was refused
    typed: str = ""  # the text with its blanks
    kinds: Sequence[Kind] = ()
    analyses: dict[object, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.path = self.source.path

    @property
    def is_connected(self) -> bool:
        """The questions of a primer or a mock stand alone, unless they share a setting."""
        has_setting = any(isinstance(node, Block) and node.name == "setting" for node in self.nodes)
        return has_setting or not (self.is_primer or is_mock(self.folder))

    @property
    def attachments(self) -> dict[str, bytes]:
        return self.notebook.attachments if self.notebook else {}

    @property
    def runs(self) -> bool:
        return self.is_readable and bool(self.snippet.text or self.steps)

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    def analysed(self, analysis: Callable[["Page"], _Found]) -> _Found:
        """Made once for a page, although checking and publishing both ask."""
        if analysis not in self.analyses:
            self.analyses[analysis] = analysis(self)
        found: _Found = self.analyses[analysis]
        return found

    def locate(self, finding: Finding) -> Finding:
        """A finding, placed where the author will look for it."""
        return self.notebook.locate(finding) if self.notebook else finding

    @cached_property
    def all_nodes(self) -> list[Node]:
        return list(walk(self.nodes))

    @cached_property
    def title(self) -> str:
        tops = (node.text for node in self.nodes if isinstance(node, Heading) and node.level == 1)
        stem = posixpath.splitext(posixpath.basename(self.path))[0]
        return self.meta.title or next(tops, stem)


def unreadable(path: str, finding: Finding, contest: Contest | None) -> Page:
    return Page(
        Source(path, "", [finding]), Snippet(snippet_path(path)), contest, is_readable=False
    )


def read_page(
    path: str,
    text: str,
    snippet_text: str,
    kinds: Sequence[Kind],
    contest: Contest | None = None,
    translator: Translator = translate,
) -> Page:
    if not contest and top_folder(path).lower() in SECTIONS:
        contest = read_contest(top_folder(path))
    blanks = find_blanks(text) if contest and path.endswith(".md") else []
    source = Source(path, masked(text, blanks), blanks=blanks)
    page = Page(source, Snippet(snippet_path(path)), contest, typed=text, kinds=kinds)
    try:
        if path.endswith(".ipynb"):
            page.notebook = notebook = read_notebook(path, text, translator)
            page.source = Source(path, notebook.page_text)
            snippet_text = notebook.snippet_text
        if len(page.source.text) > limits.PAGE_BYTES:
            raise Refused(Finding(path, 1, "the text is over the limit of 1 MB"))
        if reserved := RESERVED.search(page.source.text):
            message = f"the private-use character U+{ord(reserved[0]):X} cannot stand on a page"
            raise Refused(page.source.finding(reserved.start(), message))
        if page.is_problem:
            _read_problem(page, snippet_text)
        else:
            _read_plain(page)
        share_macros(page.all_nodes)
    except Refused as refusal:
        return unreadable(path, page.locate(refusal.finding), contest)
    return page


def _read_plain(page: Page) -> None:
    keys = PAPER_KEYS if page.contest else PLAIN_KEYS
    page.meta, start = read_front_matter(page.source, keys, required=())
    page.nodes = read_blocks(page.source, start)
    if page.notebook:
        message = "a notebook belongs in a paper's folder, such as docs/usaaio/2027/round-1/"
        raise Refused(Finding(page.path, 1, message))
    for node in page.all_nodes:
        is_figure = isinstance(node, Block) and node.name == "figure"
        if is_figure or isinstance(node, Binding | Embed):
            page.source.report(node.start, "only a problem's page has a snippet to run this")


def _read_problem(page: Page, snippet_text: str) -> None:
    assert page.contest
    source, topic = page.source, page.contest.topic_parser
    page.meta, start = read_front_matter(
        source, PROBLEM_KEYS, ("title", "provenance", "topics"), topic
    )
    page.nodes = read_blocks(source, start)
    if not page.number:
        source.report(0, "the file's name must start with the problem's number: `3-some-title.md`")
    try:
        page.snippet = _read_snippet_once(page.snippet.path, snippet_text)
    except Refused as refusal:
        source.findings.append(refusal.finding)
        page.is_readable = False
    page.parts = read_parts(source, page.nodes, page.snippet if page.is_readable else None, topic)
    page.needs = read_needs(source, page.parts, page.is_connected)
    if page.is_readable:
        page.steps = read_steps(source, page.nodes, page.parts, page.snippet, page.kinds)
