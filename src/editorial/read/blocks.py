"""Splits a page into prose, headings, fences, embeds and `///` blocks."""

import re
from dataclasses import dataclass

from editorial import limits
from editorial.findings import Refused, suggestion
from editorial.read.fences import OPENING, read_fence
from editorial.read.footnotes import place_footnotes
from editorial.read.inline import CODE_SPAN, read_maths, read_prose
from editorial.read.nodes import Block, Embed, Fence, Heading, Node, Option, Text, Verbatim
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
_STEP_LABEL = re.compile(r"[1-9][0-9]?(?:\.[0-9]{1,2})+\.? (?=[A-Z])")
_EMBED = re.compile(r"(?P<prefix>[ \t>]*)-+8<-+(?P<cell>.*)")
_FOOTNOTE = re.compile(r" {0,3}\[\^(?P<label>[^\s\[\]]+)\]:[ \t]*")
_ADMONITION = re.compile(r' *(?P<marks>!!!|\?\?\?\+?) +(?P<kind>[A-Za-z-]+)(?: +"(?P<title>.*)")?')
_WARNINGS = ("warning", "caution", "attention", "danger", "error", "failure", "bug")
_DETAILS = re.compile(
    rf"""{CODE_SPAN}|<!--.*?-->|(?P<closing></details>)|(?P<opening><details(?:\s[^<>]*)?>)""",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\s*<summary[^<>]*>(?:\s*<h[1-6]>)?(?P<title>.{0,2000}?)(?:</h[1-6]>\s*)?</summary>",
    re.IGNORECASE | re.DOTALL,
)
_NEXT_INDENT = re.compile(r"\s*\n(?P<indent> *)\S")


def read_blocks(source: Source, start: int) -> list[Node]:
    known = len(source.findings)
    page = _Reader(source, start).read()
    if source.references:  # a label is often used above its definition
        del source.findings[known:]
        page = _Reader(source, start).read()
        place_footnotes(source, page)
    return page.children


def _width(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


class _Reader:
    def __init__(self, source: Source, start: int) -> None:
        self.source = source
        self.position = start  # of the next line
        self.prose_start = start
        self.open = [Block(start, "page")]
        self.after_blank = False
        self.margins: dict[Block, int] = {}  # for a block that ends where the text goes back to it
        self.details: set[Block] = set()

    def read(self) -> Block:
        while self.position < len(self.source.text):
            start, line = self.position, self._peek()
            self._advance()
            while self._ends_at(line):
                self._close(start)
            self._read_line(start, line)
            self.after_blank = not line
        self._end_prose(len(self.source.text))
        self._abandon(keep=1, reason="")
        return self.open[0]

    def _ends_at(self, line: str) -> bool:
        """Whether the innermost block has no closing mark, and this line is past its end."""
        block = self.open[-1]
        if block not in self.margins or not line or _width(line) > self.margins[block]:
            return False
        # Straight after an item or a footnote, words at the margin still belong to it.
        return self.after_blank or block.name not in ("item", "footnote")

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
            self._fence(fence)
        elif match := _MARK.fullmatch(line):
            self._mark(start, match)
        elif match := _EMBED.fullmatch(line):
            self._add(Embed(start, match["prefix"], match["cell"].strip(" \t\"'“”")))
        elif match := _HEADING.fullmatch(line):
            self._heading(start, match)
        elif line.lstrip().startswith("<!--") and "-->" not in line:
            self._skip_comment(start)
        elif match := _FOOTNOTE.match(line):
            self._footnote(start, match)
        elif match := _ADMONITION.fullmatch(line):
            self._admonition(start, match)
        else:
            self._item(start, line)
            if "details" in line.lower():
                self._details(start + len(line))

    def _mark(self, start: int, match: re.Match[str]) -> None:
        is_inside = _width(match["indent"] + "/") > self.margins.get(self.open[-1], 0)
        while self.open[-1] in self.margins and not (is_inside and self._is_aside()):
            self._close(start)
        self._end_prose(start)
        if match["name"].strip():
            self._open_block(start, match)
        else:
            depths = (d for d, b in enumerate(self.open) if d and not self._is_foreign(b))
            if depth := max(depths, default=0):
                self._abandon(depth + 1, f" before the `///` on line {self.source.line(start)}")
                self.open.pop()
            else:
                self.source.report(start, "this `///` closes no block")
        self.prose_start = self.position

    def _is_aside(self) -> bool:
        return self.open[-1].name not in ("item", "footnote")

    def _is_foreign(self, block: Block) -> bool:
        """Whether something other than `///` opened it."""
        return block in self.margins or block in self.details

    def _fence(self, fence: Fence) -> None:
        if fence.language != "math":
            self._add(fence)
            return
        latex = (fence.code_start, fence.code_end)
        self._add(Text(fence.start, fence.prefix))
        maths = read_maths(self.source, fence.start, latex, display=True)
        self.open[-1].children += [maths, Text(self.position - 1, "\n")]

    def _end_prose(self, end: int) -> None:
        self.open[-1].children += read_prose(self.source, self.prose_start, end)
        self.prose_start = end

    def _add(self, node: Node) -> None:
        self._end_prose(node.start)
        self.open[-1].children.append(node)
        self.prose_start = self.position

    def _heading(self, start: int, match: re.Match[str]) -> None:
        level = len(match["marks"])
        begin, text = start + match.start("text"), match["text"]
        if (bare := text.rstrip("#")).endswith(" "):
            text = bare.rstrip()
        if level <= 2:
            while self.open[-1] in self.margins:
                self._close(start)
        label = _STEP_LABEL.match(text) if level > 2 or len(self.open) > 1 else None
        nodes: list[Node] = [Verbatim(begin, label[0])] if label else []
        nodes += read_prose(self.source, begin + (label.end() if label else 0), begin + len(text))
        self._add(Heading(start, level, text, children=nodes))

    def _footnote(self, start: int, match: re.Match[str]) -> None:
        if self.open[-1].name in ("item", "footnote"):
            self._close(start)
        self._end_prose(start)
        label, margin = match["label"].lower(), _width(match[0])
        self.source.references[f"^{label}"] = "", ""
        self._push(Block(start, "footnote", label, indent=margin + 4), margin)
        self.prose_start = start + match.end()

    def _admonition(self, start: int, match: re.Match[str]) -> None:
        self._end_prose(start)
        kind, margin = match["kind"].lower(), _width(match[0])
        name = "fold" if "?" in match["marks"] else "warning" if kind in _WARNINGS else "note"
        block = Block(start, name, match["title"] or kind.capitalize(), indent=margin + 4)
        block.title_nodes = [Text(start + match.start("kind"), block.title)]
        if match["title"]:
            block.title_nodes = read_prose(self.source, *(start + n for n in match.span("title")))
        self._push(block, margin)
        self.prose_start = self.position
        if not (content := _NEXT_INDENT.match(self.source.text, self.position - 1)) or (
            len(content["indent"]) <= margin
        ):
            self.source.report(start, f"indent the text under `{match['marks']}` by four spaces")

    def _details(self, line_end: int) -> None:
        """Takes the line's first `<details>` or `</details>`, and leaves the rest to be read."""
        text = self.source.text
        line_start = max(text.rfind("\n", 0, line_end) + 1, self.prose_start)
        tags = _DETAILS.finditer(text, line_start, line_end)
        tag = next((tag for tag in tags if tag["opening"] or tag["closing"]), None)
        if not tag:
            return
        start = tag.start() if text[line_start : tag.start()].strip(" \t>") else line_start
        self._end_prose(start)
        self.position = tag.end()
        if tag["opening"]:
            self._open_details(tag.start())
        else:
            while self.open[-1] in self.margins:
                self._close(start)
            if self.open[-1] in self.details:
                self.open.pop()
            else:
                self.source.report(start, "this `</details>` closes no `<details>`")
        self.prose_start = self.position

    def _open_details(self, start: int) -> None:
        block = Block(start, "fold")
        if summary := _SUMMARY.match(self.source.text, self.position):
            block.title = summary["title"].strip()
            block.title_nodes = read_prose(self.source, *summary.span("title"))
            self.position = summary.end()
        if content := _NEXT_INDENT.match(self.source.text, self.position):
            block.indent = len(content["indent"])
        self.details.add(block)
        self._push(block)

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
            if self.open[-1].name == "item":
                self._close(start)
            self._end_prose(start)
            self._push(Block(start, "item", match[1].upper(), indent=owner.indent + 2), margin=0)
            self.prose_start = start + match.end()

    def _close(self, end: int) -> None:
        self._end_prose(end)
        self.open.pop()

    def _push(self, block: Block, margin: int | None = None) -> None:
        if margin is not None:
            self.margins[block] = margin
        if len(self.open) > limits.NESTING:
            message = f"blocks are nested more than {limits.NESTING} deep"
            raise Refused(self.source.finding(block.start, message))
        self.open[-1].children.append(block)
        self.open.append(block)

    def _abandon(self, keep: int, reason: str) -> None:
        """Report the innermost block that was left open, and go on as if all were closed."""
        if left := [block for block in self.open[keep:] if block not in self.margins]:
            name = "<details>" if left[0] in self.details else left[0].name
            self.source.report(left[0].start, f"this `{name}` block is not closed{reason}")
        del self.open[keep:]

    def _free_heading(self) -> None:
        """A part's heading that a block took for a step, because the block was not closed."""
        nodes = self.open[-1].children
        for index in reversed(range(len(nodes))):
            if isinstance(heading := nodes[index], Heading) and heading.level <= 2:
                self.open[0].children += nodes[index:]
                del nodes[index:]
                return

    def _open_block(self, start: int, match: re.Match[str]) -> None:
        name = match["name"].strip().lower()
        if name not in _RULES:
            self.source.report(start, f"there is no `{name}` block{suggestion(name, _RULES)}")
        rule = _RULES.get(name, _Rule())
        if rule.parents and self.open[-1].name not in rule.parents:
            depths = [depth for depth, block in enumerate(self.open) if block.name in rule.parents]
            if depths:
                reason = f" before the `{name}` on line {self.source.line(start)}"
                if name in ("question", "setting"):
                    self._free_heading()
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
