"""HTML typed on a page. None is taken on trust: a tag is known here, or it stays text."""

import re
from html.parser import HTMLParser

from editorial.read.nodes import Address, Text

_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s"'<>]+)"""
# Each attribute needs a value, so that `k<p and q>n` is no tag.
TAG = rf"</?(?P<element>[A-Za-z][A-Za-z0-9]*)(?:\s+[\w-]+\s*=\s*{_VALUE})*\s*/?>"
HARMLESS_TAG = re.compile(
    r"</?(?:b|br|code|del|em|i|ins|kbd|mark|small|strong|sub|sup|u) ?/?>", re.IGNORECASE
)
LAYOUT = ("center", "div", "figcaption", "figure", "font", "p", "span")  # only the content is shown
IN_MARKDOWN = {
    "a": "[words](address)",
    "blockquote": "> words",
    "hr": "---",
    "ol": "1. words",
    "pre": "```text",
    "table": "| a | b |",
    "ul": "- words",
} | {f"h{level}": f"{'#' * level} words" for level in range(1, 7)}


class _Attributes(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.found: dict[str, str] = {}
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found = {name: value or "" for name, value in attrs}


def read_img(start: int, tag: str) -> Address:
    attributes = _Attributes(tag).found
    alt = attributes.get("alt", "")
    width = re.fullmatch(r"([0-9]{1,4})(?:px)?", attributes.get("width", ""))
    return Address(
        start,
        attributes.get("src", ""),
        is_image=True,
        width=int(width[1]) if width else 0,
        children=[Text(start + tag.find(alt) if alt in tag else start, alt)],
    )
