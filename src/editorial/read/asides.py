"""Blocks as they are written elsewhere: `<details>`, `!!! tip` and footnotes.

They become blocks like ours, so that search, sheets and notebooks know what is folded.
"""

import re

from editorial.read.inline import CODE_SPAN, read_prose
from editorial.read.nodes import Block, Text
from editorial.read.outline import Outline, width

FOOTNOTE = re.compile(r" {0,3}\[\^(?P<label>[^\s\[\]]+)\]:[ \t]*")
ADMONITION = re.compile(r' *(?P<marks>!!!|\?\?\?\+?) +(?P<kind>[A-Za-z-]+)(?: +"(?P<title>.*)")?')
_WARNINGS = ("warning", "caution", "attention", "danger", "error", "failure", "bug")
_DETAILS = re.compile(
    rf"{CODE_SPAN}|<!--.*?-->|(?P<closing></details>)|(?P<opening><details(?:\s[^<>]*)?>)",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\s*<summary[^<>]*>(?:\s*<h[1-6]>)?(?P<title>.{0,2000}?)(?:</h[1-6]>\s*)?</summary>",
    re.IGNORECASE | re.DOTALL,
)
_NEXT_INDENT = re.compile(r"\s*\n(?P<indent>[ \t]*)\S")


def open_footnote(outline: Outline, start: int, line: re.Match[str]) -> None:
    label, margin = line["label"].lower(), width(line[0])
    outline.source.references[f"^{label}"] = "", ""
    note = Block(start, "footnote", label, indent=margin + 4)
    outline.push_entry(note, margin, start + line.end())


def open_admonition(outline: Outline, start: int, line: re.Match[str]) -> None:
    source, kind, margin = outline.source, line["kind"].lower(), width(line[0])
    name = "fold" if "?" in line["marks"] else "warning" if kind in _WARNINGS else "note"
    indent = _next_indent(source.text, start + line.end())
    if indent <= margin:
        source.report(start, f"indent the text under `{line['marks']}` by four spaces")
    block = Block(start, name, line["title"] or kind.capitalize(), indent=indent)
    if line["title"]:
        block.title_nodes = read_prose(source, *(start + n for n in line.span("title")))
    else:
        block.title_nodes = [Text(start + line.start("kind"), block.title)]
    outline.end_prose(start)
    outline.push(block, margin)
    outline.prose_start = outline.position


def read_details(outline: Outline, start: int, end: int) -> None:
    """Takes the line's first `<details>` or `</details>`, and leaves the rest to be read."""
    text = outline.source.text
    tags = _DETAILS.finditer(text, start, end)
    tag = next((tag for tag in tags if tag["opening"] or tag["closing"]), None)
    if not tag:
        return
    outline.end_prose(tag.start() if text[start : tag.start()].strip(" \t>") else start)
    outline.position = tag.end()
    if tag["opening"]:
        _open_details(outline, tag.start())
    else:
        outline.close_indented(outline.prose_start)
        if outline.inner in outline.details:
            outline.open.pop()
        else:
            outline.source.report(start, "this `</details>` closes no `<details>`")
    outline.prose_start = outline.position


def _open_details(outline: Outline, start: int) -> None:
    source, block = outline.source, Block(start, "fold")
    if summary := _SUMMARY.match(source.text, outline.position):
        block.title = summary["title"].strip()
        block.title_nodes = read_prose(source, *summary.span("title"))
        outline.position = summary.end()
    block.indent = _next_indent(source.text, outline.position)
    outline.details.add(block)
    outline.push(block)


def _next_indent(text: str, line_end: int) -> int:
    following = _NEXT_INDENT.match(text, line_end)
    return len(following["indent"].expandtabs(4)) if following else 0
