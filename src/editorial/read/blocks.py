"""Splits a page into prose, headings, fences, embeds and `///` blocks."""

import re
from dataclasses import dataclass

from editorial import limits
from editorial.findings import Refused, suggestion
from editorial.read import asides
from editorial.read.fences import OPENING, PREFIX, read_fence
from editorial.read.footnotes import place_footnotes
from editorial.read.inline import read_maths, read_prose
from editorial.read.nodes import Block, Embed, Fence, Heading, Node, Option, Text, Verbatim
from editorial.read.outline import ENTRIES, Outline, width
from editorial.read.source import Source


@dataclass(frozen=True)
class _Rule:
    options: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()  # where it may stand; anywhere if empty
    item: re.Pattern[str] | None = None


_PAGE = ("page",)
# An option's letter or, for a number, a wrong answer in brackets.
_WRONG = re.compile(
    r" *(?:(?:[-*+] +)?\(?([A-Ha-h])[.)]|[-*+] +\(([-−0-9.{(\[]\S*?(?:, \S+?)*?)\)) +"
)
_MARKED = re.compile(r" *[-*+] +\(([0-9]+(?:\.[0-9]+)?)\) +")
_ANSWER_OPTIONS = ("answer", "check", "precision", "names", "variables")
TASK_AIDS = ("plot", "metric", "submission")  # cells of a modelling task's notebook
_CODE_OPTIONS = ("code", "checker", "scorer", "given", "baseline", "ladder", *TASK_AIDS)
_RULES = {
    "setting": _Rule(parents=_PAGE),
    "question": _Rule(
        ("points", "kind", "graded", "topics", "bans", "variants", "difficulty", "needs"),
        _PAGE,
        re.compile(r" *(?:[-*+] +)?\(?([A-H])[.)] +"),  # (a), (b) are steps, not options
    ),
    "hint": _Rule(parents=(*_PAGE, "drill")),
    "solution": _Rule((*_ANSWER_OPTIONS, *_CODE_OPTIONS, "authors"), _PAGE),
    "wrong": _Rule(parents=("solution",), item=_WRONG),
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
_STEP_LABEL = re.compile(r"[1-9](?:\.[0-9])+\.? (?=[A-Z])")
_EMBED = re.compile(r"(?P<prefix>[ \t>]*)-+8<-+(?P<cell>.*)")
# Past a depth of its own, markdown-it leaves the text out without a word.
_TOO_DEEP = re.compile(rf"(?:[ \t]*(?:>|[-*+] |[0-9]+[.)] )){{{limits.NESTING + 1}}}{PREFIX}\w")


def read_blocks(source: Source, start: int) -> list[Node]:
    known = len(source.findings)
    page = _Reader(source, start).read()
    if source.references:  # a label is often used above its definition
        del source.findings[known:]
        page = _Reader(source, start).read()
        place_footnotes(source, page)
    return page.children


class _Reader(Outline):
    def read(self) -> Block:
        after_blank = False
        while self.position < len(self.source.text):
            start, line = self.position, self.peek()
            self.advance()
            while self._ends_at(line, after_blank):
                self.close(start)
            self._read_line(start, line)
            after_blank = not line
        self.end_prose(len(self.source.text))
        self.abandon(keep=1, reason="")
        return self.open[0]

    def _ends_at(self, line: str, after_blank: bool) -> bool:
        """Whether the innermost block has no closing mark, and this line is past its end."""
        block = self.inner
        if block not in self.margins or not line or width(line) > self.margins[block]:
            return False
        return after_blank or block.name not in ENTRIES  # an entry's next line needs no indent

    def _read_line(self, start: int, line: str) -> None:
        if match := OPENING.fullmatch(line):
            fence, self.position = read_fence(self.source, start, self.position, match)
            self._fence(fence)
        elif match := _MARK.fullmatch(line):
            self._mark(start, match)
        elif match := _EMBED.fullmatch(line):
            self.add(Embed(start, match["prefix"], match["cell"].strip(" \t\"'“”")))
        elif match := _HEADING.fullmatch(line):
            self._heading(start, match)
        elif line.lstrip().startswith("<!--") and "-->" not in line:
            self._skip_comment(start)
        elif match := asides.FOOTNOTE.match(line):
            asides.open_footnote(self, start, match)
        elif match := asides.ADMONITION.fullmatch(line):
            asides.open_admonition(self, start, match)
        elif _TOO_DEEP.match(line):
            message = f"lists or quotations are nested more than {limits.NESTING} deep"
            raise Refused(self.source.finding(start, message))
        else:
            self._item(start, line)
            if "details" in line.lower():
                asides.read_details(self, max(start, self.prose_start), start + len(line))

    def _mark(self, start: int, match: re.Match[str]) -> None:
        if self.inner.name in ENTRIES:
            self.close(start)
        self.end_prose(start)
        marked = [b for b in self.open[1:] if b not in self.margins and b not in self.details]
        if match["name"].strip():
            self._open_block(start, match)
        elif marked:
            reason = f" before the `///` on line {self.source.line(start)}"
            self.abandon(self.open.index(marked[-1]) + 1, reason)
            self.open.pop()
        else:
            self.source.report(start, "this `///` closes no block")
        self.prose_start = self.position

    def _fence(self, fence: Fence) -> None:
        if fence.language != "math":
            self.add(fence)
            return
        latex = (fence.code_start, fence.code_end)
        maths = read_maths(self.source, fence.start, latex, display=True)
        self.add(Text(fence.start, fence.prefix), maths, Text(self.position - 1, "\n"))

    def _heading(self, start: int, match: re.Match[str]) -> None:
        level, begin, text = len(match["marks"]), start + match.start("text"), match["text"]
        if (bare := text.rstrip("#")).endswith(" "):
            text = bare.rstrip()
        if level <= 2:
            self.close_indented(start)
        label = _STEP_LABEL.match(text) if level > 2 or len(self.open) > 1 else None
        nodes: list[Node] = [Verbatim(begin, label[0])] if label else []
        nodes += read_prose(self.source, begin + (label.end() if label else 0), begin + len(text))
        self.add(Heading(start, level, text, children=nodes))

    def _skip_comment(self, start: int) -> None:
        end = self.source.text.find("-->", start)
        if end < 0:
            raise Refused(self.source.finding(start, "this `<!--` comment is not closed"))
        self.position = end + len("-->")
        self.add(Text(start, ""))

    def _item(self, start: int, line: str) -> None:
        owner = self.open[-2] if self.inner.name in ENTRIES else self.inner
        pattern = _RULES.get(owner.name, _Rule()).item
        if pattern and (match := pattern.match(line)):
            item = Block(
                start, "item", match[match.lastindex or 0].upper(), indent=owner.indent + 2
            )
            self.push_entry(item, 0, start + match.end())

    def _open_block(self, start: int, match: re.Match[str]) -> None:
        name = match["name"].strip().lower()
        if name not in _RULES:
            self.source.report(start, f"there is no `{name}` block{suggestion(name, _RULES)}")
        rule = _RULES.get(name, _Rule())
        if rule.parents and self.inner.name not in rule.parents:
            depths = [depth for depth, block in enumerate(self.open) if block.name in rule.parents]
            if depths:
                reason = f" before the `{name}` on line {self.source.line(start)}"
                if name in ("question", "setting"):
                    self.free_heading()
                self.abandon(depths[-1] + 1, reason)
            else:
                self.source.report(start, f"a `{name}` block belongs inside a `{rule.parents[0]}`")
        block = Block(start, name, match["title"] or "", indent=width(match["indent"] + "/"))
        if block.title and name != "figure":
            title_start = start + match.start("title")
            block.title_nodes = read_prose(self.source, title_start, start + match.end("title"))
        self.push(block)
        self._read_options(block, rule)

    def _read_options(self, block: Block, rule: _Rule) -> None:
        while self.position < len(self.source.text):
            line = self.peek()
            if not line:
                self.advance()
                continue
            match = _OPTION.fullmatch(line)
            if not match:
                return
            name, start = match["name"].lower(), self.position + match.start("value")
            if name not in rule.options and width(line) <= block.indent:
                return
            end = self.position + len(line)
            self.advance()
            while (more := self.peek()) and width(more) > max(width(line), block.indent + 4):
                end = self.position + len(more)
                self.advance()
            if name in block.options:
                self.source.report(start, f"the option `{name}` is given twice")
            elif name in rule.options:
                block.options[name] = Option(start, self.source.text[start:end])
            elif block.name in _RULES:
                ending = suggestion(name, rule.options)
                self.source.report(start, f"a `{block.name}` has no option `{name}`{ending}")
