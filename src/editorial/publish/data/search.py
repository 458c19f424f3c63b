"""The search index. Nothing that is folded goes into it.

It is cut into small files, so that a search fetches only the words that start like the reader's,
and the text of the results on show. Spellings and accents are left to `search/words.js`.
"""

import json
import re
import string
import unicodedata
import zlib
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from editorial.read.links import heading_anchors
from editorial.read.nodes import Address, Block, Claim, Heading, Maths, Node, Text
from editorial.read.page import Page

_OPEN_BLOCKS = ("setting", "question", "item", "note", "warning", "footnote")
_MARKUP = re.compile(r"\[![A-Za-z]+\]|(?<=[-*] )\[[ xX]\]|[*`|\[\]]|~~|-{3,}")
_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"\b\w+(?:[-_\u2013]\w+)+")
# What a word is worth, by where it stands. In the text it is worth its count, up to _TEXT.
_TITLE, _PLACE, _METHOD, _HEADING, _TEXT = 90, 60, 30, 15, 6
# A first letter has five shelves, cut at these second letters. `search/box.js` has the same.
# With `e` and `i` together, "aeroplane" is on the shelf of "airplane".
_CUTS = "ejpu"


class Entry(NamedTuple):
    address: str
    title: str
    place: str  # such as "IOAI 2026, Problem 2"
    sections: list[tuple[str, str, str]]  # anchor, heading and text
    weights: dict[str, int]


def words(nodes: Iterable[Node]) -> str:
    pieces = []
    for node in nodes:
        if isinstance(node, Text):
            pieces.append(_MARKUP.sub("", node.text))
        elif isinstance(node, Address):
            pieces.append(words(node.children))
        elif isinstance(node, Maths):
            pieces.append("…")
        elif isinstance(node, Claim | Heading) or (
            isinstance(node, Block) and node.name in _OPEN_BLOCKS
        ):
            pieces.append(f" {words(node.children)} ")
    return " ".join("".join(pieces).split())


def entry(address: str, title: str, place: str, page: Page | None) -> Entry:
    sections = _sections(page) if page else []
    counts = Counter(_terms(" ".join(text for _, _, text in sections)))
    weights = Counter({term: min(count, _TEXT) for term, count in counts.items()})
    headings = " ".join(heading for _, heading, _ in sections)
    for terms, weight in (
        (_terms(title), _TITLE),
        (_terms(place), _PLACE),
        (_methods(page) if page else [], _METHOD),
        (_terms(f"{headings} {page.meta.summary}") if page else [], _HEADING),
    ):
        weights.update(dict.fromkeys(terms, weight))
    return Entry(address, title, place, sections, weights)


def _sections(page: Page) -> list[tuple[str, str, str]]:
    anchors = heading_anchors(page)
    opening: list[Node] = []
    headed: dict[Heading, list[Node]] = {}
    current = opening
    for node in page.nodes:
        if isinstance(node, Heading) and node.level == 2:
            current = headed[node] = []
        else:
            current.append(node)
    rest = [(anchors[head], words(head.children), words(nodes)) for head, nodes in headed.items()]
    return [("", "", f"{page.meta.summary} {words(opening)}".strip()), *rest]


def _terms(text: str) -> list[str]:
    """`k-means` gives `k`, `means` and `kmeans`."""
    text = unicodedata.normalize("NFC", text).lower()
    joined = ("".join(_WORD.findall(compound)) for compound in _COMPOUND.findall(text))
    return [*_WORD.findall(text), *filter(None, joined)]


def _methods(page: Page) -> list[str]:
    """Searched, but never shown. Neighbours are also joined, as in `batchnorm`."""
    terms, topics = [], page.contest.topics if page.contest else {}
    for name in (*page.meta.concepts, *(topics[topic].title for topic in page.meta.topics)):
        terms += _terms(name) + [a + b for a, b in pairwise(_WORD.findall(name.lower()))]
    return terms


def _shelf(term: str) -> str:
    if not term[:2].isascii():
        return "other"
    return "0" if term[0].isdigit() else f"{term[0]}{bisect(_CUTS, term[1:2])}"


def files(entries: list[Entry]) -> dict[str, bytes]:
    """A shelf maps each word to a flat list: the step to a page's number, its weight, and so on.

    Steps are small and repeat, so they compress far better than the numbers would.
    """
    postings: dict[str, list[int]] = defaultdict(list)
    last: Counter[str] = Counter()
    for number, found in enumerate(entries):
        for term, weight in found.weights.items():
            postings[term] += number - last[term], weight
            last[term] = number
    names = [f"{letter}{n}" for letter in string.ascii_lowercase for n in range(len(_CUTS) + 1)]
    shelves: dict[str, dict[str, list[int]]] = {name: {} for name in (*names, "0", "other")}
    for term, pages in sorted(postings.items()):
        shelves[_shelf(term)][term] = pages
    contents = {
        "pages": [(found.address, found.title, found.place) for found in entries],
        **{f"words/{name}": shelf for name, shelf in shelves.items()},
        **{f"text/{number}": found.sections for number, found in enumerate(entries)},
    }
    # Files that number the pages differently must not be mixed, as a browser's cache could.
    edition = zlib.crc32(" ".join(found.address for found in entries).encode())
    return {f"search/{name}.js": _script(edition, data) for name, data in contents.items()}


def _script(edition: int, data: object) -> bytes:
    """A page opened from disk may not fetch a file, but it may load a script."""
    text = json.dumps({"edition": edition, "data": data}, separators=(",", ":"))
    return f"document.currentScript.gives={text}".encode()
