"""Keeps HTML that an author typed from being HTML in a notebook, as it is kept on the page."""

import re
from itertools import count

from markdown_it import MarkdownIt

from editorial.read.tags import HARMLESS_TAG

_KEPT = rf"{HARMLESS_TAG.pattern}|</?(?:details|summary)>|<(?:https?://|[\w.+-]+@)[\w./:?=&#%~+-]*>"
_OPENING = re.compile(rf"(?!{_KEPT})\\?<(?=[A-Za-z/!?])", re.IGNORECASE)
_MARK = re.compile("\ue000([0-9]+)\ue001")
_PARSER = MarkdownIt("js-default")


def inert(markdown: str) -> str:
    """Escapes each `<` that could open a tag, unless a CommonMark parser finds it in code."""
    if not _OPENING.search(markdown):
        return markdown
    numbers = count()
    marked = _OPENING.sub(lambda found: f"{found[0][:-1]}\ue000{next(numbers)}\ue001", markdown)
    tokens = (token for block in _PARSER.parse(marked) for token in block.children or [block])
    code = (t.content for t in tokens if t.type in ("fence", "code_block", "code_inline"))
    in_code = set(_MARK.findall("".join(code)))
    return re.sub(
        rf"(\\?){_MARK.pattern}",
        lambda mark: f"{mark[1]}<" if mark[2] in in_code else "&lt;",
        marked,
    )
