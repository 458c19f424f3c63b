"""Rules of the manual that the words of our own pages must keep."""

import re

from sandbox import ROOT

from editorial.project import Project
from editorial.read.nodes import Block, Text, walk
from editorial.run import record as records

SHADE = r"\b(?:black|white|(?:dark|light)(?:er|est)?|pale[rs]?t?)\b"
MARK = r"(?:mark|marker|tick|line|curve|point|dot|ring|circle|cross|bar|arrow)(?:e?s)?\b"


def prose(nodes):
    return " ".join(node.text for node in walk(nodes) if isinstance(node, Text))


def blocks(page, *names):
    return [node for node in page.all_nodes if isinstance(node, Block) and node.name in names]


def marks_named_by_shade(page):
    """Only a picture's pixels look the same in both themes."""
    found = re.findall(rf"(?i){SHADE}\s+{MARK}", prose(page.nodes))
    found += re.findall(r'"[^"\n]*\b(?:dark|light)e(?:r|st)\b[^"\n]*"', page.snippet.text)
    for figure in blocks(page, "figure"):
        has_picture = b"<image" in records.load(Project(ROOT), page.path).figures[figure.title]
        pattern = rf"(?i){SHADE}\s+{MARK}" if has_picture else rf"(?i){SHADE}"
        found += re.findall(pattern, f"{figure.option('alt')} {prose(figure.children)}")
    return found


def test_no_mark_is_named_by_a_shade_that_the_dark_theme_swaps(real_site):
    found = {page.path: marks_named_by_shade(page) for page in real_site.problems}
    assert {path: words for path, words in found.items() if words} == {}


def in_view(block):
    return " ".join(
        in_view(node) if isinstance(node, Block) else prose([node])
        for node in block.children
        if not (isinstance(node, Block) and node.name == "fold")
    )


def test_remarks_on_the_original_are_folded_out_of_statements(real_site):
    # "The original of", "the original order" and the like are about other things.
    remark = r"\b[Tt]he\s+original(?:'s|\s+(?:\w+s|once|did|gave|left))\b(?<!coordinates)"
    found = [
        (page.path, words)
        for page in real_site.problems
        for block in blocks(page, "question", "setting")
        for words in re.findall(remark, in_view(block))
    ]
    assert found == []
