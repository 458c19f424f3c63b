"""The search index, in Material's format. Nothing that is folded goes into it."""

import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from editorial.read.links import heading_anchors
from editorial.read.nodes import Block, Claim, Heading, Maths, Node, Text
from editorial.read.page import Page
from editorial.topics import TOPICS

_OPEN_BLOCKS = ("setting", "question", "item", "note", "warning")
_MARKUP = re.compile(r"[*`|\[\]]|-{3,}|!(?=\[)")
_SENTENCE_END = re.compile(r"(?<=[.?!]) ")
_CONFIG = {
    "lang": ["en"],
    "separator": r"""[\s\-,.:;?!()"…/]+""",
    # No stemmer: Material searches by prefix, so `attention` would miss its own stem, `attent`.
    "pipeline": ["stopWordFilter"],
    # `keywords` is searched but never shown: it holds words that give the method away.
    "fields": {"title": {"boost": 1e3}, "text": {"boost": 1}, "keywords": {"boost": 1e2}},
}


def words(nodes: Iterable[Node]) -> str:
    pieces = []
    for node in nodes:
        if isinstance(node, Text):
            pieces.append(_MARKUP.sub("", node.text))
        elif isinstance(node, Maths):
            pieces.append("…")
        elif isinstance(node, Claim | Heading) or (
            isinstance(node, Block) and node.name in _OPEN_BLOCKS
        ):
            pieces.append(f" {words(node.children)} ")
    return " ".join("".join(pieces).split())


def entries(page: Page, address: str, title: str) -> list[dict[str, Any]]:
    anchors = heading_anchors(page)
    sections: dict[Heading | None, list[Node]] = {None: []}
    current = sections[None]
    for node in page.nodes:
        if isinstance(node, Heading) and node.level == 2:
            current = sections[node] = []
        else:
            current.append(node)
    topics = [TOPICS[name].title for name in page.meta.topics]
    found = [entry(address, title, f"{page.meta.summary} {words(sections.pop(None))}")]
    found[0]["keywords"] = escape(", ".join([*page.meta.concepts, *topics]), quote=False)
    for heading, nodes in sections.items():
        assert heading
        found.append(entry(f"{address}#{anchors[heading]}", words(heading.children), words(nodes)))
    return found


def entry(address: str, title: str, text: str) -> dict[str, Any]:
    title, text = (escape(part.strip(), quote=False) for part in (title, text))
    # A result shows each paragraph that matches, whole, so we make them short.
    text = text and f"<p>{_SENTENCE_END.sub('</p><p>', text)}</p>"
    return {"location": address, "title": title, "text": text}


def index_json(documents: list[dict[str, Any]]) -> str:
    return json.dumps({"config": _CONFIG, "docs": documents}, separators=(",", ":"))
