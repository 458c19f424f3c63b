"""Splits a page into prose, headings, fences, embeds and `///` blocks."""

import re
from dataclasses import dataclass

from editorial import limits
from editorial.findings import Refused, suggestion
from editorial.read.fences import OPENING, read_fence
from editorial.read.inline import read_prose
from editorial.read.nodes import Block, Embed, Heading, Node, Option, Text
from editorial.read.source import Source


@dataclass(frozen=True)
class _Rule:
    options: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()  # where it may stand; anywhere if empty
    item: re.Pattern[str] | None = None


_PAGE = ("page",)
_LETTERED = re.compile(r" *(?:[-*+] +)?\(?([A-Ha-h])[.)] +")
_MARKED = re.compile(r" *[-*+] +\(([0-9]+(?:\.[0-9]+)?)\) +")
_ANSWER_OPTIONS = ("answer", "check", "precision", "variables")
_CODE_OPTIONS = ("code", "checker", "scorer", "given", "baseline", "ladder")
_RULES = {
    "setting": _Rule(parents=_PAGE),
    "question": _Rule(
        ("points", "kind", "graded", "topics", "bans"),
        _PAGE,
        re.compile(r" *(?:[-*+] +)?\(?([A-H])[.)] +"),  # (a), (b) are steps, not options
    ),
    "hint": _Rule(parents=(*_PAGE, "drill")),
    "solution": _Rule((*_ANSWER_OPTIONS, *_CODE_OPTIONS, "authors"), _PAGE),
    "wrong": _Rule(parents=("solution",), item=_LETTERED),
    "checklist": _Rule(parents=("solution",), item=_MARKED),
    "mistake": _Rule(("replace", "with")),
    "figure": _Rule(("alt",)),
    "drill": _Rule(),
    "answer": _Rule(parents=("drill",)),
    "takeaways": _Rule(parents=_PAGE),
    "fold": _Rule(),
    "note": _Rule(),
    "warning": _Rule(),
}
_MARK = re.compile(r"(?P<indent>[ \t]*)/{3,}[ \t]*(?P<name>[^|]*)(?:\|[ \t]*(?P<title>.*))?")
_OPTION = re.compile(r"(?P<indent>[ \t]*)(?P<name>[A-Za-z][\w-]*)[ \t]*:[ \t]*(?P<value>.*)")
_HEADING = re.compile(r" {0,3}(?P<marks>#{1,6})[ \t]+(?P<text>.*\S)")
_EMBED = re.compile(r"(?P<prefix>[ \t>]*)-+8<-+(?P<cell>.*)")


def read_blocks(source: Source, start: int) -> list[Node]:
    return _Reader(source, start).read()


def _width(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


class _Reader:
    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.position = start  # of the next line
        self.prose_start = start
        self.open = [Block(start, "page")]
        self.after_blank = False

    def read(self) -> list[Node]:
        while self.position < len(self.source.text):
            start, line = self.position, self._peek()
            self._advance()
            if self.open[-1].name == "item" and self.after_blank and line[:1].strip():
                self._end_item(start)
            self._read_line(start, line)
            self.after_blank = not line
        self._end_prose(len(self.source.text))
        self._abandon(keep=1, reason="")
        return self.open[0].children

    def _peek(self) -> str:
        return self.source.text[self.position : self._line_end()].rstrip()

    def _line_end(self) -> int:
        end = self.source.text.find("\n", self.position)
        return len(self.source.text) if end < 0 else end

    def _advance(self) -> None:
        self.position = min(self._line_end() + 1, len(self.source.text))

    def _read_line(self, start: int, line: str) -> None:
        if match := OPENING.fullmatch(line):
            fence, self.position = read_fence(self.source, start, self.position, match)
            self._add(fence)
        elif match := _MARK.fullmatch(line):
            self._end_item(start)
            self._end_prose(start)
            if match["name"].strip():
                self._open_block(start, match)
            elif len(self.open) > 1:
                self.open.pop()
            else:
                self.source.report(start, "this `///` closes no block")
            self.prose_start = self.position
        elif match := _EMBED.fullmatch(line):
            self._add(Embed(start, match["prefix"], match["cell"].strip(" \t\"'“”")))
        elif match := _HEADING.fullmatch(line):
            self._heading(start, match)
        elif line.lstrip().startswith("<!--") and "-->" not in line:
            self._skip_comment(start)
        else:
            self._item(start, line)

    def _end_prose(self, end: int) -> None:
        self.open[-1].children += read_prose(self.source, self.prose_start, end)
        self.prose_start = end

    def _add(self, node: Node) -> None:
        self._end_prose(node.start)
        self.open[-1].children.append(node)
        self.prose_start = self.position

    def _heading(self, start: int, match: re.Match[str]) -> None:
        level = len(match["marks"])
        if level <= 2 and len(self.open) > 1:
            self._end_prose(start)
            self._abandon(keep=1, reason=f" before the heading on line {self.source.line(start)}")
        nodes = read_prose(self.source, start + match.start("text"), start + match.end("text"))
        self._add(Heading(start, level, match["text"], children=nodes))

    def _skip_comment(self, start: int) -> None:
        end = self.source.text.find("-->", start)
        if end < 0:
            raise Refused(self.source.finding(start, "this `<!--` comment is not closed"))
        self.position = end + len("-->")
        self._add(Text(start, ""))

    def _item(self, start: int, line: str) -> None:
        owner = self.open[-2] if self.open[-1].name == "item" else self.open[-1]
        pattern = _RULES.get(owner.name, _Rule()).item
        if pattern and (match := pattern.match(line)):
            self._end_item(start)
            self._end_prose(start)
            self._push(Block(start, "item", match[1].upper(), indent=owner.indent + 2))
            self.prose_start = start + match.end()

    def _end_item(self, end: int) -> None:
        if self.open[-1].name == "item":
            self._end_prose(end)
            self.open.pop()

    def _push(self, block: Block) -> None:
        if len(self.open) > limits.NESTING:
            message = f"blocks are nested more than {limits.NESTING} deep"
            raise Refused(self.source.finding(block.start, message))
        self.open[-1].children.append(block)
        self.open.append(block)

    def _abandon(self, keep: int, reason: str) -> None:
        """Report the innermost block that was left open, and go on as if all were closed."""
        if left := [block for block in self.open[keep:] if block.name != "item"]:
            self.source.report(left[0].start, f"this `{left[0].name}` block is not closed{reason}")
        del self.open[keep:]

    def _open_block(self, start: int, match: re.Match[str]) -> None:
        name = match["name"].strip().lower()
        if name not in _RULES:
            self.source.report(start, f"there is no `{name}` block{suggestion(name, _RULES)}")
        rule = _RULES.get(name, _Rule())
        if rule.parents and self.open[-1].name not in rule.parents:
            depths = [depth for depth, block in enumerate(self.open) if block.name in rule.parents]
            if depths:
                reason = f" before the `{name}` on line {self.source.line(start)}"
                self._abandon(depths[-1] + 1, reason)
            else:
                self.source.report(start, f"a `{name}` block belongs inside a `{rule.parents[0]}`")
        block = Block(start, name, match["title"] or "", indent=_width(match["indent"] + "/"))
        if block.title and name != "figure":
            title_start = start + match.start("title")
            block.title_nodes = read_prose(self.source, title_start, start + match.end("title"))
        self._push(block)
        self._read_options(block, rule)

    def _read_options(self, block: Block, rule: _Rule) -> None:
        while self.position < len(self.source.text):
            line = self._peek()
            if not line:
                self._advance()
                continue
            match = _OPTION.fullmatch(line)
            if not match:
                return
            name, start = match["name"].lower(), self.position + match.start("value")
            if name not in rule.options and _width(line) <= block.indent:
                return
            end = self.position + len(line)
            self._advance()
            while (more := self._peek()) and _width(more) > max(_width(line), block.indent + 4):
                end = self.position + len(more)
                self._advance()
            if name in block.options:
                self.source.report(start, f"the option `{name}` is given twice")
            elif name in rule.options:
                block.options[name] = Option(start, self.source.text[start:end])
            elif block.name in _RULES:
                ending = suggestion(name, rule.options)
                self.source.report(start, f"a `{block.name}` has no option `{name}`{ending}")
