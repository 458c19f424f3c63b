"""The forms in which a notebook's outputs are recorded. None of them holds trusted markup."""

from typing import TypedDict

TableCell = tuple[str, bool, int, int]  # its text, whether it is a heading, its columns and rows


class Output(TypedDict, total=False):
    text: str  # alone, or what stands in for `latex` that cannot be drawn
    latex: str  # words, with maths between dollar signs
    markdown: str
    table: list[list[TableCell]]
    figure: str  # its name among the record's figures
    title: str  # the figure's own title and labels, in words
    unshown: str  # the kind of a thing that only works in a notebook
