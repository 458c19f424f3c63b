"""The glossary. In a lesson, italics mark a term in the sentence that defines it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from editorial.publish.html.maths import latex_html
from editorial.publish.html.slots import Slots, converter
from editorial.read.latex import standard_latex
from editorial.read.links import heading_anchors
from editorial.read.listing import Listing
from editorial.read.nodes import Address, Claim, Heading, Maths, Node, Text, Verbatim
from editorial.read.page import Page

_DISPLAY = "\x1f"  # on both sides of a formula on display, which may be in mid-sentence
_AROUND_DISPLAY = re.compile(rf"\s*{_DISPLAY}(.*?){_DISPLAY}\s*(?=([a-z]?))")
_BETWEEN_SENTENCES = re.compile(
    r"\n\s*(?:[-*+]|\d+\.) |\n\s*\n"  # an item, or a paragraph
    r"|(?:(?<=[.!?])|(?<=[.!?]\*\*))\s+(?![a-z0-9])"
)
_TERM = re.compile(r"`+[^`]*`+|(?<![\w*\\])\*(?P<term>[^\s*][^*]*)(?<!\s)\*(?![\w*])")
_TABLE_ROW = re.compile(r"(?m)^ *\|.*")
_PARAGRAPH = re.compile(r"^<p>|</p>$")


class Definition(NamedTuple):
    key: str  # what it is sorted and recognised by
    term: str  # as HTML, like the sentence
    sentence: str
    anchor: str  # of its section


def definitions(lesson: Page) -> list[Definition]:
    slots, found = Slots(converter()), []

    def html(markdown: str) -> str:
        return _PARAGRAPH.sub("", slots.convert(" ".join(markdown.split())))

    for anchor, nodes in _sections(lesson):
        text = _AROUND_DISPLAY.sub(_joined, "".join(_markdown(node, slots) for node in nodes))
        for sentence in _BETWEEN_SENTENCES.split(_TABLE_ROW.sub("", text)):
            for term in filter(None, (match["term"] for match in _TERM.finditer(sentence))):
                key = " ".join(re.sub(r"<[^>]*>", "", html(term)).casefold().split())
                found.append(Definition(key, html(term), html(sentence), anchor))
    return found


def _joined(display: re.Match[str]) -> str:
    return f" {display[1]} " if display[2] else f" {display[1]}\n\n"


def _sections(lesson: Page) -> Iterator[tuple[str, list[Node]]]:
    anchors, anchor, nodes = heading_anchors(lesson), "", list[Node]()
    for node in lesson.nodes:
        if isinstance(node, Heading):
            yield anchor, nodes
            anchor, nodes = anchors.get(node, anchor), []
        else:
            nodes.append(node)
    yield anchor, nodes


def _markdown(node: Node, slots: Slots) -> str:
    """A block is left out, since a question or a fold is no place to look a term up."""
    match node:
        case Text(text=text) | Verbatim(text=text):
            return text
        case Address(is_image=False) | Claim():
            return "".join(_markdown(child, slots) for child in node.children)
        case Maths():
            with suppress(ValueError):  # the lesson has the finding
                slot = slots.unbroken(latex_html(standard_latex(node), node.display))
                return f"{_DISPLAY}{slot}{_DISPLAY}" if node.display else slot
    return "\n\n"


def by_letter(
    lessons: Iterable[tuple[Listing, list[Definition]]],
) -> dict[str, dict[str, dict[Listing, Definition]]]:
    """Each term, with its first definition in each lesson: one word can have two meanings."""
    letters: dict[str, dict[str, dict[Listing, Definition]]] = {}
    entries = [(Definition(*row), lesson) for lesson, rows in lessons for row in rows]
    for definition, lesson in sorted(entries, key=lambda entry: entry[0].key):
        letter = definition.key[:1].upper()
        terms = letters.setdefault(letter if "A" <= letter <= "Z" else "Other", {})
        terms.setdefault(definition.key, {}).setdefault(lesson, definition)
    return letters
