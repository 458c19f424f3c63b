"""Makes Python-Markdown read a page as GitHub and Jupyter do.

Its own rules for lists and quotations are older than CommonMark, so markdown-it finds those. What
stands inside them comes back to Python-Markdown, where its extensions and a site's own apply.
"""

import re
import string
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import LINK_RE, LinkInlineProcessor, SubstituteTagInlineProcessor
from markdown.util import AtomicString, code_escape
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.tree import SyntaxTreeNode

_REPLACED_BLOCKS = ("indent", "code", "hashheader", "setextheader", "hr", "olist", "ulist", "quote")
# The reader has found every tag, link and picture, and the checks have judged them.
_REPLACED_INLINES = ("html", "reference", "short_reference", "image_link", "image_reference")
_MAY_NEST = re.compile(r"^(?:[ >|:#=+-]|[*_]+(?: |$)|[0-9]+[.)])", re.MULTILINE)
_LONE_TABLE = re.compile(r"(?:\|.*\n?)+")
_LONE_SLOT = re.compile("\n?\ue002[0-9]+\ue003")
_ADDRESS_SLOT = re.compile('\\((\ue000[0-9]+\ue001)(?: "(\ue000[0-9]+\ue001)")?\\)')


def follow_commonmark(markdown: Markdown) -> None:
    blocks, inlines = markdown.parser.blockprocessors, markdown.inlinePatterns
    markdown.preprocessors.deregister("html_block", strict=False)
    for name in (*_REPLACED_BLOCKS, "reference"):
        blocks.deregister(name, strict=False)
    for name in (*_REPLACED_INLINES, "short_image_ref"):
        inlines.deregister(name, strict=False)
    blocks.register(_Structure(markdown.parser), "commonmark", 85)
    blocks.register(_Finished(markdown.parser), "finished", 200)
    inlines.register(_JudgedLink(LINK_RE, markdown), "link", 160)
    inlines.register(SubstituteTagInlineProcessor(r"(?: {2,}|\\)\n", "br"), "linebreak", 100)
    markdown.ESCAPED_CHARS = list(string.punctuation)


class _JudgedLink(LinkInlineProcessor):
    """Only a placeholder can be an address, so no link is made that the checks did not see."""

    def getLink(self, data: str, index: int) -> tuple[str, str | None, int, bool]:
        slot = _ADDRESS_SLOT.match(data, index)
        return (slot[1], slot[2], slot.end(), True) if slot else ("", None, index, False)


class _Finished(BlockProcessor):
    """Half of a page's blocks are one placeholder, in which no rule need look for markup."""

    def test(self, parent: Element, block: str) -> bool:
        return bool(_LONE_SLOT.fullmatch(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        SubElement(parent, "p").text = AtomicString(blocks.pop(0).strip())


class _Structure(BlockProcessor):
    def test(self, parent: Element, block: str) -> bool:
        if self.parser.state.isstate("leaf") or self.parser.state.isstate("list"):
            return False
        # Most of a page is plain paragraphs, and parsing those twice would slow the build.
        return bool(_MAY_NEST.search(block)) and not _LONE_TABLE.fullmatch(block)

    def run(self, parent: Element, blocks: list[str]) -> None:
        count = 1
        while count < len(blocks) and _may_continue(blocks[count]):
            count += 1
        tokens = _PARSER.parse("\n\n".join(blocks[:count]) + "\n")
        del blocks[:count]
        self._add_all(parent, SyntaxTreeNode(tokens).children)

    def _add_all(self, parent: Element, nodes: list[SyntaxTreeNode]) -> None:
        for node in nodes:
            self._add(parent, node)

    def _add(self, parent: Element, node: SyntaxTreeNode) -> None:
        match node.type:
            case "paragraph":
                self.parser.state.set("list" if node.hidden else "leaf")
                self.parser.parseBlocks(parent, [node.children[0].content])
                self.parser.state.reset()
            case "heading":
                SubElement(parent, "p", {"class": "ed-step"}).text = node.children[0].content
            case "alert_title":
                SubElement(parent, "p", {"class": "ed-box-title"}).text = node.children[0].content
            case "alert":
                kind = "warning" if node.info in ("WARNING", "CAUTION") else "note"
                box = SubElement(parent, "div", {"class": f"ed-box ed-box-{kind}"})
                self._add_all(box, node.children)
            case "code_block":
                code = SubElement(SubElement(parent, "pre"), "code")
                code.text = AtomicString(code_escape(node.content))
            case _:
                self._add_all(_container(parent, node), node.children)


def _may_continue(block: str) -> bool:
    """After a blank line, plain words at the margin end every list and quotation."""
    return not block.strip() or bool(_MAY_NEST.match(block.lstrip("\n")))


def _container(parent: Element, node: SyntaxTreeNode) -> Element:
    element = SubElement(parent, node.tag)
    if "start" in node.attrs:
        element.set("start", str(node.attrs["start"]))
    if "checked" in node.meta:
        element.set("class", "ed-task")
        box = SubElement(element, "input", {"type": "checkbox", "disabled": "disabled"})
        box.set("aria-label", "Done")
        if node.meta["checked"]:
            box.set("checked", "checked")
    return element


def _push_leaf(state: StateBlock, start: int, end: int) -> None:
    state.push("paragraph_open", "p", 1)
    lines = state.getLines(start, end, state.blkIndent, False).split("\n")
    state.push("inline", "", 0).content = "\n".join(line.strip() for line in lines)
    state.push("paragraph_close", "p", -1)
    state.line = end


def _block_slot(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that stands for finished HTML is a block by itself, however far it is indented."""
    found = state.src.startswith("\ue002", state.bMarks[start] + state.tShift[start])
    if found and not silent:
        _push_leaf(state, start, start + 1)
    return found


def _whole_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Python-Markdown splits the cells, since it lets a `|` stand in inline code."""
    known = len(state.tokens)
    found = table(state, start, end, silent)
    if found and not silent:
        del state.tokens[known:]
        _push_leaf(state, start, state.line)
    return found


_PARSER = MarkdownIt("js-default", {"tasklists": True, "alerts": True})
_PARSER.disable(["inline", "text_join", "fence", "reference"])
_PARSER.block.ruler.at("table", _whole_table, {"alt": ["paragraph"]})
_PARSER.block.ruler.before("table", "slot", _block_slot, {"alt": ["paragraph", "blockquote"]})
