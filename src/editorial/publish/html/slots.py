"""Finished HTML is kept out of Markdown's way: a placeholder stands in until Markdown has run."""

import re
from collections.abc import Sequence
from typing import Any

from markdown import Markdown

from editorial.publish.html.commonmark import follow_commonmark

_SLOT = re.compile(
    "\u2e31?\ue000([0-9]+)\ue001\u2e31?([.,:;?)]*)"
    "|(?:<p>)?\u2e31?\ue002([0-9]+)\ue003\u2e31?(?:</p>)?"
)
# The second `**` of `**Note:**$x$` closes only before a sign. A placeholder counts as a letter,
# so there it is given a sign, U+2E31, which goes when it is filled.
_NEEDS_SIGN = re.compile(
    r"[*_~](?<=[^\w\s*~][*_~])[*_~]*(?=[\ue000\ue002])|[\ue001\ue003](?=[*_~]+[^\w\s*~])"
)
_EXTENSIONS = ("tables", "pymdownx.betterem", "pymdownx.tilde", "pymdownx.magiclink")


def converter(extensions: Sequence[Any] = (), settings: dict[str, Any] | None = None) -> Markdown:
    # On GitHub, `~5 or ~6` has no subscript.
    ours = {} if "pymdownx.tilde" in extensions else {"pymdownx.tilde": {"subscript": False}}
    markdown = Markdown(
        extensions=[*(name for name in _EXTENSIONS if name not in extensions), *extensions],
        extension_configs=ours | (settings or {}),
    )
    follow_commonmark(markdown)
    return markdown


class Slots:
    def __init__(self, markdown: Markdown) -> None:
        self._markdown = markdown
        self._html: list[str] = []
        self._unbroken: set[int] = set()

    def inline(self, html: str) -> str:
        self._html.append(html)
        return f"\ue000{len(self._html) - 1}\ue001"

    def unbroken(self, html: str) -> str:
        """Like `inline`, but punctuation after it cannot start the next line."""
        self._unbroken.add(len(self._html))
        return self.inline(html)

    def bare(self, html: str) -> str:
        """A placeholder that takes away the paragraph tag beside it."""
        self._html.append(html)
        return f"\ue002{len(self._html) - 1}\ue003"

    def block(self, html: str, prefix: str = "") -> str:
        """With a `prefix`, it stays in its list or quotation, which a blank line could end."""
        return f"{prefix}{self.bare(html)}\n" if prefix else f"\n\n{self.bare(html)}\n\n"

    def line(self, opening: str, markdown: str, closing: str) -> str:
        """One line of Markdown between two tags, with no paragraph around it."""
        return f"\n\n{self.bare(opening)}{' '.join(markdown.split())}{self.bare(closing)}\n\n"

    def convert(self, markdown: str) -> str:
        html = self._markdown.reset().convert(_NEEDS_SIGN.sub("\\g<0>\u2e31", markdown))
        html = html.replace("<table>", '<div class="ed-scrolls"><table class="ed-plain">')
        html = html.replace("</table>", "</table></div>")
        return _SLOT.sub(self._filled, html)

    def _filled(self, slot: re.Match[str]) -> str:
        index = int(slot[1] or slot[3])
        html, punctuation = self._html[index], slot[2] or ""
        if punctuation and index in self._unbroken:
            return f'<span class="ed-unbroken">{html}{punctuation}</span>'
        return html + punctuation
