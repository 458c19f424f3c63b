"""Fits a write-up's Markdown into one solution, and gathers the pictures that it links."""

import posixpath
import re
from collections.abc import Callable
from operator import methodcaller
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from editorial import limits
from editorial.commands.adopt import markup
from editorial.read.links import is_external, slug
from editorial.read.pictures import KINDS

_PYTHON = re.compile(r"(?i)i?py(?:thon)?3?")
_BADGE = r"""https?://[^\s)"']*(?:img\.shields\.io|badge[\w-]*\.svg|open-in-kaggle)[^\s)"']*"""
_BADGES = re.compile(
    rf"\[!\[[^\]]*\]\({_BADGE}\)\]\([^)]*\)|!\[[^\]]*\]\({_BADGE}\)"
    rf"|(?:<a [^<>]*>\s*)?<img [^<>]*{_BADGE}[^<>]*>(?:\s*</a>)?"
)
_CODE = r"(?P<code>`[^`\n]*`)"
# What GitHub and Kaggle draw from HTML, or link within the file, in a form that a page has.
_REWRITES = {
    r"<h[1-6](?:\s[^<>]*)?>\s*(?P<words>.*?)\s*</h[1-6]>": r"\n\n# \g<words>\n\n",
    r"""<a\s[^<>]*?href=["'](?P<to>[^"']*)["'][^<>]*>(?P<words>.*?)</a>""": r"[\g<words>](\g<to>)",
    r"<a\s[^<>]*>(?P<words>.*?)</a>": r"\g<words>",
    r"<hr\b[^<>]*>": r"\n\n---\n\n",
    r"(?<!!)\[(?P<words>[^\[\]]*)\]\(#[^()]*\)": r"\g<words>",  # a step has no anchor
}
_ON_GITHUB = re.compile(
    r"https://(?:github\.com/[^/]+/[^/]+/(?:blob|raw)|raw\.githubusercontent\.com/[^/]+/[^/]+)"
    r"(?:/refs/heads)?/[^/]+(?=/)"
)
_PICTURE = re.compile(
    rf"""(?im){_CODE}|(?P<before>\]\(\s*<?|\bsrc=["']?|^\[[^\]]+\]:[ \t]*<?)
    (?P<file>[^()<>"'\n]+?(?:{"|".join(map(re.escape, KINDS))}))(?:\?raw=true)?(?=[\s)>"']|$)""",
    re.VERBOSE,
)


class Rewording:
    def __init__(self, folder: Path, number: str, why_not_run: Callable[[str], str]) -> None:
        """`folder` is the original's. `why_not_run` is asked of each `python` block in turn."""
        self.title = ""
        self.pictures: dict[str, Path] = {}  # by their new address
        self._folder = folder
        self._number = number
        self._why_not_run = why_not_run
        self._has_heading = False
        self._reader = MarkdownIt().disable("html_block")

    def fit(self, markdown: str) -> str:
        lines = self._outside_code(markdown).split("\n")
        tokens = self._reader.parse("\n".join(lines))
        gone: set[int] = set()
        for index, token in enumerate(tokens):
            if token.type == "heading_open" and token.map and not token.level:
                gone |= self._heading(lines, token, tokens[index + 1], *token.map)
            elif token.type == "fence" and token.map:
                self._fence(lines, token, *token.map)
        return "\n".join(line for index, line in enumerate(lines) if index not in gone).strip("\n")

    def _outside_code(self, markdown: str) -> str:
        lines, pieces, start = markdown.split("\n"), [], 0
        fences = (token.map for token in self._reader.parse(markdown) if token.type == "fence")
        for first, end in [*filter(None, fences), (len(lines), len(lines))]:
            if start < first:
                pieces.append(self._rewritten("\n".join(lines[start:first])))
            pieces += lines[first:end]
            start = end
        return "\n".join(pieces)

    def _rewritten(self, prose: str) -> str:
        prose = _BADGES.sub("", prose)
        for pattern, new in _REWRITES.items():
            prose = _replace_outside_spans(pattern, methodcaller("expand", new), prose)
        for pattern, convert in ((markup.LIST, markup.items), (markup.TABLE, markup.table)):
            for _ in range(limits.NESTING):
                prose = _replace_outside_spans(pattern, convert, prose)
        return self.with_pictures(prose)

    def with_pictures(self, prose: str) -> str:
        return _PICTURE.sub(self._picture, prose)

    def _picture(self, link: re.Match[str]) -> str:
        # A full address on GitHub is often of a file in the same repository.
        if link["code"] or is_external(address := _ON_GITHUB.sub("", link["file"])):
            return link[0]
        path = unquote(address).replace("\\", "/")
        # On GitHub, a path that starts with `/` is counted from the top of the repository.
        folders = [self._folder, *self._folder.parents] if path[0] == "/" else [self._folder]
        files = ((folder / path.lstrip("/")).resolve() for folder in folders)
        if not (file := next(filter(Path.is_file, files), None)):
            return link[0]
        stem, ending = posixpath.splitext(posixpath.basename(path))
        name = f"pictures/{self._number}-{slug(stem)}"
        while self.pictures.setdefault(name + ending.lower(), file) != file:
            name += "-2"
        return link["before"] + name + ending.lower()

    def _heading(
        self, lines: list[str], mark: Token, words: Token, start: int, end: int
    ) -> set[int]:
        """Makes it a step, or takes it for the title. Returns the lines that are left over."""
        if end - start > 1 and re.search(r"[$\\]", words.content):
            return set()  # a formula with `=` on a line of its own
        is_title, self._has_heading = mark.tag == "h1" and not self._has_heading, True
        if is_title and not self.title:
            texts = (t.content for t in words.children or () if t.type in ("text", "code_inline"))
            self.title = " ".join("".join(texts).split())
            return set(range(start, end))
        level = min(int(mark.tag[1]) + (1 if self.title else 2), 6)
        lines[start] = f"{'#' * max(level, 3)} {' '.join(words.content.split())}"
        return set(range(start + 1, end))

    def _fence(self, lines: list[str], fence: Token, start: int, end: int) -> None:
        is_python = _PYTHON.fullmatch(fence.info.strip())
        if is_python and (reason := self._why_not_run(fence.content)):
            lines[start] = f'{lines[start].rstrip()} skip="{reason}"'
        if end - start < 2 or not lines[end - 1].rstrip().endswith(fence.markup):
            lines[end - 1] += f"\n{fence.markup}"  # the end of a cell closed it


def python_blocks(markdown: str) -> list[Token]:
    """Those with no `skip`."""
    tokens = MarkdownIt().disable("html_block").parse(markdown)
    return [t for t in tokens if t.type == "fence" and _PYTHON.fullmatch(t.info.strip())]


def _replace_outside_spans(pattern: str, new: Callable[[re.Match[str]], str], prose: str) -> str:
    return re.sub(f"(?i){_CODE}|{pattern}", lambda found: found["code"] or new(found), prose)
