"""Finds bindings, citations, maths and links in prose, before Markdown can damage them."""

import re

from editorial import limits
from editorial.findings import Refused
from editorial.read.nodes import Address, Binding, Citation, Claim, Maths, Node, Text, Verbatim
from editorial.read.numbers import read_written
from editorial.read.source import Source

_CLAIM = r"\]\{\s*(?P<claim>=|(?i:cite)\s*:)"
_PROSE = re.compile(
    rf"""
      (?P<code>(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))
    | (?P<maths>
        \$\$(?:\\.|[^$\\])+\$\$
      | \$(?![\s$])(?:\\.|[^$\\])+(?<!\s)\$(?![0-9])
      | \\\((?:\\[^()]|[^\\])+\\\)
      | \\\[(?:\\[^\[\]]|[^\\])+\\\])
    | (?P<unclosed>\$\$|\$(?=[A-Za-z\\])|\\[(\[])
    | (?P<command>\\[A-Za-z]{{2,}}(?=[{{^_]))
    | \\.
    | (?P<definition>^[ ]{{0,3}}\[[^\]^\n]+\]:[ \t]*<?(?P<defined>[^\s>]+).*?$)
    | (?P<image><img\b[^<>]*>)
    | (?P<verbatim><!--(?:(?!<!--).)*?-->|</?[A-Za-z][^<>$\[\n]*>|https?://[^\s<>)\]]+|&\#?\w+;
        | \{{:?[ ]*[.\#][A-Za-z][^{{}}\n]*\}})
    | (?P<open>!?\[)
    | {_CLAIM}
    | (?P<link>\]\(\s*(?:<(?P<angled>[^<>\n]*)>|(?P<plain>(?:[^()"\n]|\([^()\n]*\))*))
        (?:"[^"]*")?\s*\))
    | (?P<close>\])
    | (?P<stray>\{{=)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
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


def read_prose(source: Source, start: int, end: int) -> list[Node]:
    """Paragraph by paragraph, so that one stray `$` or `[` cannot swallow the page."""
    nodes: list[Node] = []
    for stop in (*(match.end() for match in _PARAGRAPH_END.finditer(source.text, start, end)), end):
        nodes += _Scanner(source, start, stop).scan(_PROSE)
        start = stop
    return nodes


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
                self._add(match, self._maths(match))
            case "verbatim":
                self._add(match, Verbatim(start, token))
            case "image":
                self._add(match, Address(start, token, "", is_image=True))
            case "definition":
                self._add(match, Address(start, token, match["defined"]))
            case "open":
                self._add(match, Text(start, token))
                self.brackets.append((match, len(self.nodes) - 1))
            case "close" if self.brackets:
                self.brackets.pop()
            case "link" if self.brackets:
                is_image = self.brackets.pop()[0][0] == "!["
                target = (match["angled"] or match["plain"] or "").strip()
                self._add(match, Address(start, token, target, is_image))
            case "claim" if self.brackets:
                self._claim(match)
            case "claim" | "stray":
                self.source.report(start, "a binding is `[text]{= expression}`, with no gap")
            case "unclosed":
                self.source.report(start, f"the formula that opens with `{token}` is not closed")
            case "command":
                self.source.report(start, f"`{token}` is outside maths; write `$x$`, not `$ x $`")

    def _text_until(self, offset: int) -> None:
        if offset > self.done:
            self.nodes.append(Text(self.done, self.source.text[self.done : offset]))
            self.done = offset

    def _add(self, match: re.Match[str], node: Node) -> None:
        self._text_until(match.start())
        self.nodes.append(node)
        self.done = match.end()

    def _maths(self, match: re.Match[str]) -> Maths:
        mark = 2 if match[0].startswith(("$$", "\\")) else 1
        latex = _Scanner(self.source, match.start() + mark, match.end() - mark).scan(_LATEX)
        return Maths(match.start(), match[0].startswith(("$$", "\\[")), children=latex)

    def _claim(self, match: re.Match[str]) -> None:
        bracket, index = self.brackets.pop()
        is_binding = match["claim"] == "="
        end = self._closing_brace(match.end(), _PYTHON_BRACES if is_binding else _BRACES)
        if end is None:
            self.source.report(match.start(), "the `{` of this binding is not closed")
            self._text_until(self.end)
            return
        self._text_until(match.start())
        raw = self.source.text[bracket.end() : match.start()]
        start, text = bracket.end() + len(raw) - len(raw.lstrip()), raw.strip()
        argument = _LINE_BREAK.sub(" ", self.source.text[match.end() : end]).strip()
        children = _joined(self.nodes[index + 1 :])
        if _depth(children) >= limits.NESTING:
            message = f"claims are nested more than {limits.NESTING} deep"
            raise Refused(self.source.finding(start, message))
        claim: Claim
        if is_binding:
            claim = Binding(start, text, argument, read_written(text), children=children)
        else:
            claim = Citation(start, text, argument, children=children)
        exclamation = [Text(bracket.start(), "!")] if bracket[0] == "![" else []
        self.nodes[index:] = [*exclamation, claim]
        self.done = end + 1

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
