"""Finds bindings, citations, maths and links in prose, before Markdown can damage them."""

import re

from markdown_it.common.utils import normalizeReference

from editorial import limits
from editorial.findings import Refused
from editorial.read import tags
from editorial.read.dollars import spaced_formula
from editorial.read.fences import PREFIX
from editorial.read.nodes import (
    Address,
    Binding,
    Citation,
    Claim,
    FootnoteMark,
    Maths,
    Node,
    Text,
    Verbatim,
)
from editorial.read.numbers import read_written
from editorial.read.source import Source
from editorial.read.targets import Target, defined_target, inline_target

CODE_SPAN = r"(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)"
_CLAIM = r"\]\{\s*(?P<claim>=|(?i:cite)\s*:)"
_PROSE = re.compile(
    rf"""
    (?=[`$\\<h&{{!\[\]])  # one quick test, before every alternative is tried
    (?:
      (?P<code>{CODE_SPAN})
    | (?P<maths>
        \$\$(?:\\.|[^$\\])+\$\$
      | \$(?![\s$])(?:\\.|[^$\\])+(?<!\s)\$(?![0-9])
      | \\\((?:\\[^()]|[^\\])+\\\)
      | \\\[(?:\\[^\[\]]|[^\\])+\\\])
    | (?P<environment>\\begin\{{[A-Za-z]+\*?\}})
    | (?P<unclosed>\$\$|\\[(\[])
    | (?P<dollar>\$)
    | (?P<command>\\[A-Za-z]{{2,}}(?=[{{^_]))
    | \\.
    | (?P<comment><!--(?:(?!<!--).)*?-->)
    | (?P<tag>{tags.TAG})
    | (?P<verbatim>https?://[^\s<>)\]]+|&\#?\w+;|\{{:?[ ]*[.\#][A-Za-z][^{{}}\n]*\}})
    | (?P<open>!?\[)
    | {_CLAIM}
    | (?P<link>\])
    | (?P<stray>\{{=)
    )
    """,
    re.VERBOSE | re.DOTALL,
)
# These commands take an optional argument, so `\sqrt[3]{= y}` is maths and not a binding.
_LATEX = re.compile(
    rf"\\(?:sqrt|smash|x[a-z]+arrows?)\s*\[[^\[\]]*\]|\\.|(?P<open>\[)|{_CLAIM}|(?P<close>\])",
    re.DOTALL,
)
_PYTHON_BRACES = re.compile(r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[{}]""")
_BRACES = re.compile(r"[{}]")
_PARAGRAPH_END = re.compile(r"\n[ \t>]*\n")
_LINE_BREAK = re.compile(r"[ \t]*\n(?:[ \t]*>(?= ))*[ \t]*")
_PREFIX = re.compile(PREFIX)
_LONGEST_LABEL = 999  # characters, in CommonMark
_LABEL = re.compile(r"\[([^\[\]]*)\]")
_TO_CONTENT = re.compile(r"[ \t]*(?:\n[ \t]*(?=[^\s>]))?")


def read_prose(source: Source, start: int, end: int) -> list[Node]:
    """Paragraph by paragraph, so that one stray `$` or `[` cannot swallow the page."""
    nodes: list[Node] = []
    for stop in (*(match.end() for match in _PARAGRAPH_END.finditer(source.text, start, end)), end):
        nodes += _Scanner(source, start, stop).scan(_PROSE)
        start = stop
    return nodes


def read_maths(source: Source, start: int, latex: tuple[int, int], display: bool) -> Maths:
    """`latex` is where the formula starts and ends, inside its marks."""
    children = _Scanner(source, *latex).scan(_LATEX)
    prefix = _PREFIX.match(source.text, source.offset(source.line(start)))
    if prefix and (depth := prefix[0].count(">")):
        # In a quotation, the `>` that starts a line is no sign. Spaces keep the offsets true.
        marks = re.compile(rf"(?<=\n)(?: *>){{1,{depth}}}")
        for text in (node for node in children if isinstance(node, Text)):
            in_context = source.text[text.start - 1] + text.text
            text.text = marks.sub(lambda mark: " " * len(mark[0]), in_context)[1:]
    return Maths(start, display, children=children)


class _Scanner:
    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source = source
        self.end = end
        self.done = start  # everything before this is in `nodes`
        self.nodes: list[Node] = []
        self.brackets: list[tuple[re.Match[str], int]] = []  # each open `[`, and its node

    def scan(self, tokens: re.Pattern[str]) -> list[Node]:
        position = self.done
        while match := tokens.search(self.source.text, position, self.end):
            self._take(match)
            position = max(match.end(), self.done)
        self._text_until(self.end)
        return _joined(self.nodes)

    def _take(self, match: re.Match[str]) -> None:
        start, token = match.start(), match[0]
        match match.lastgroup:
            case "maths":
                self._maths(match)
            case "dollar":
                self._dollar(start)
            case "environment":
                self._environment(match)
            case "comment":
                self._add(Verbatim(start, ""), match.end())
            case "verbatim":
                self._add(Verbatim(start, token), match.end())
            case "tag":
                self._tag(match)
            case "open":
                self._add(Text(start, token), match.end())
                self.brackets.append((match, len(self.nodes) - 1))
            case "close" if self.brackets:
                self.brackets.pop()
            case "link" if self.brackets:
                self._bracketed(*self.brackets.pop(), start)
            case "claim" if self.brackets:
                self._claim(match)
            case "claim" | "stray":
                self.source.report(start, "a binding is `[text]{= expression}`, with no gap")
            case "unclosed":
                self._report_unclosed(start, token)
            case "command":
                self.source.report(start, f"`{token}` is outside maths; put it between two `$`")

    def _report_unclosed(self, start: int, opening: str) -> None:
        self.source.report(start, f"the formula that opens with `{opening}` is not closed")

    def _text_until(self, offset: int) -> None:
        if offset > self.done:
            self.nodes.append(Text(self.done, self.source.text[self.done : offset]))
            self.done = offset

    def _add(self, node: Node, end: int) -> None:
        self._text_until(node.start)
        self.nodes.append(node)
        self.done = end

    def _maths(self, match: re.Match[str]) -> None:
        start, end = match.span()
        is_quoted = match[0].startswith("$`") and match[0].endswith("`$")  # GitHub's other way
        mark = 2 if is_quoted or match[0].startswith(("$$", "\\")) else 1
        display = match[0].startswith(("$$", "\\["))
        self._add(read_maths(self.source, start, (start + mark, end - mark), display), end)

    def _dollar(self, start: int) -> None:
        if spaced := spaced_formula(self.source.text, start, self.end):
            self._maths(spaced)
        elif re.match(r"[A-Za-z\\]", self.source.text[start + 1 : start + 2]):
            self._report_unclosed(start, "$")

    def _environment(self, begin: re.Match[str]) -> None:
        start, closing, depth = begin.start(), begin[0].replace("begin", "end", 1), 0
        either = re.compile(f"{re.escape(begin[0])}|{re.escape(closing)}")
        for mark in either.finditer(self.source.text, start, self.end):
            depth += -1 if mark[0] == closing else 1
            if depth == 0:
                self._add(read_maths(self.source, start, (start, mark.end()), True), mark.end())
                return
        self._report_unclosed(start, begin[0])
        self._text_until(self.end)

    def _tag(self, match: re.Match[str]) -> None:
        start, tag, name = match.start(), match[0], match["element"].lower()
        is_closing = tag.startswith("</")
        if name == "img" and not is_closing:
            self._add(tags.read_img(start, tag), match.end())
        elif tags.HARMLESS_TAG.fullmatch(tag):
            self._add(Verbatim(start, tag), match.end())
        elif name in tags.LAYOUT:
            # Content that is indented under its tag must not be taken for code.
            gap = None if is_closing else _TO_CONTENT.match(self.source.text, match.end(), self.end)
            self._add(Verbatim(start, ""), (gap or match).end())
        elif name in tags.IN_MARKDOWN and not is_closing:
            advice = f"write it in Markdown, as in {tags.IN_MARKDOWN[name]}"
            self.source.report(start, f"the tag `<{name}>` would be shown as text; {advice}")

    def _bracketed(self, bracket: re.Match[str], index: int, close: int) -> None:
        """`[words]` may be a link, a picture, a footnote's mark or a link's definition."""
        text, after = self.source.text, close + 1
        if text.startswith(":", after) and self._define(bracket, index, close):
            return
        target = inline_target(text, after + 1, self.end) if text.startswith("(", after) else None
        if not target and self.source.references and close - bracket.end() <= _LONGEST_LABEL:
            label = text[bracket.end() : close].lower()
            if label.startswith("^") and label in self.source.references:
                mark = FootnoteMark(bracket.end() - 1, label[1:])
                self._replace(bracket, index, mark, after)
                return
            target = self._referred(label, after)
        if target:
            self._link(bracket, index, close, target)

    def _define(self, bracket: re.Match[str], index: int, close: int) -> bool:
        source, start = self.source, bracket.start()
        label = normalizeReference(source.text[bracket.end() : close])
        starts_line = _PREFIX.fullmatch(source.text, source.offset(source.line(start)), start)
        if not starts_line or bracket[0] != "[" or label[:1] in ("", "^"):
            return False
        if target := defined_target(source.text, close + 2, self.end):
            source.references.setdefault(label, (target.address, target.title))
            self._replace(bracket, index, Verbatim(start, ""), target.end)
        return bool(target)

    def _referred(self, words: str, end: int) -> Target | None:
        """For `[words][label]`, `[words][]` and `[words]`."""
        label = _LABEL.match(self.source.text, end, self.end)
        if label and label[1].startswith("^"):
            label = None
        defined = self.source.references.get(normalizeReference((label and label[1]) or words))
        return Target(*defined, label.end() if label else end) if defined else None

    def _link(self, bracket: re.Match[str], index: int, close: int, target: Target) -> None:
        is_image = bracket[0] == "!["
        held = self.nodes[index + 1 :]
        if not is_image and any(isinstance(n, Address) and not n.is_image for n in held):
            return  # a link cannot hold a link
        words = self._held(index, close)
        link = Address(bracket.start(), target.address, target.title, is_image, children=words)
        self._replace(bracket, index, link, target.end)

    def _held(self, index: int, close: int) -> list[Node]:
        """What stands between the `[` at `index` and the `]` at `close`."""
        self._text_until(close)
        children = _joined(self.nodes[index + 1 :])
        if _depth(children) >= limits.NESTING:
            message = f"claims or links are nested more than {limits.NESTING} deep"
            raise Refused(self.source.finding(self.nodes[index].start, message))
        return children

    def _replace(self, bracket: re.Match[str], index: int, node: Node, end: int) -> None:
        has_exclamation = bracket[0] == "![" and node.start > bracket.start()
        self.nodes[index:] = [Text(bracket.start(), "!"), node] if has_exclamation else [node]
        self.done = end

    def _claim(self, match: re.Match[str]) -> None:
        bracket, index = self.brackets.pop()
        is_binding = match["claim"] == "="
        end = self._closing_brace(match.end(), _PYTHON_BRACES if is_binding else _BRACES)
        if end is None:
            self.source.report(match.start(), "the `{` of this binding is not closed")
            self._text_until(self.end)
            return
        raw = self.source.text[bracket.end() : match.start()]
        start, text = bracket.end() + len(raw) - len(raw.lstrip()), raw.strip()
        argument = _LINE_BREAK.sub(" ", self.source.text[match.end() : end]).strip()
        children = self._held(index, match.start())
        claim: Claim
        if is_binding:
            claim = Binding(start, text, argument, read_written(text), children=children)
        else:
            claim = Citation(start, text, argument, children=children)
        self._replace(bracket, index, claim, end + 1)

    def _closing_brace(self, start: int, braces: re.Pattern[str]) -> int | None:
        depth = 1
        for match in braces.finditer(self.source.text, start, self.end):
            depth += {"{": 1, "}": -1}.get(match[0], 0)
            if depth == 0:
                return match.start()
        return None


def _depth(nodes: list[Node]) -> int:
    return max((1 + _depth(node.children) for node in nodes if node.children), default=0)


def _joined(nodes: list[Node]) -> list[Node]:
    """Neighbouring pieces of text as one, so that a number keeps the words around it."""
    joined: list[Node] = []
    for node in nodes:
        if isinstance(node, Text) and joined and isinstance(last := joined[-1], Text):
            last.text += node.text
        else:
            joined.append(node)
    return joined
