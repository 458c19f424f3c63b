"""Where a link leads, and the anchors that a page offers."""

import posixpath
import re
import unicodedata
from urllib.parse import unquote

from editorial.read.nodes import Address, Heading
from editorial.read.page import Page

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_SAFE = re.compile(r"https?://|mailto:", re.IGNORECASE)


def is_external(target: str) -> bool:
    return bool(_EXTERNAL.match(target))


def is_safe(target: str) -> bool:
    return not is_external(target) or bool(_SAFE.match(target))


def resolve(page: str, target: str) -> tuple[str, str, str]:
    """The file that a link on `page` names, then its query and its anchor."""
    address, _, anchor = target.partition("#")
    file, _, query = address.partition("?")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(file)))
    return path if file else page, query, unquote(anchor)


def picture_files(page: Page) -> set[str]:
    images = (node for node in page.all_nodes if isinstance(node, Address) and node.is_image)
    return {resolve(page.path, i.target)[0] for i in images if not is_external(i.target)}


def slug(text: str) -> str:
    letters = re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFKD", text))
    return re.sub(r"[\s-]+", "-", letters.strip().lower()) or "section"


def heading_anchors(page: Page) -> dict[Heading, str]:
    """For the headings outside any block. The others may spoil, and so get no anchor."""
    anchors = {part.heading: part.anchor for part in page.parts}
    taken = set(anchors.values())
    for node in page.nodes:
        if isinstance(node, Heading) and node not in anchors:
            anchor = slug(node.text)
            if anchor in taken:
                anchor = f"{anchor}-{len(taken)}"
            taken.add(anchor)
            anchors[node] = anchor
    return anchors
