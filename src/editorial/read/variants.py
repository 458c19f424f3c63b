"""A page with the blanks of its templates filled in: one such page for each variant."""

from collections.abc import Iterator
from typing import Any

from editorial import limits
from editorial.read.blanks import filled
from editorial.read.nodes import Block
from editorial.read.page import Page, read_page
from editorial.read.parts import Part


def instances(page: Page, results: list[Any]) -> Iterator[Page]:
    """Each has the same lines and steps as `page`, so the same record serves it."""
    drawn = {
        step.subject: result["variants"]
        for step, result in zip(page.steps, results, strict=True)
        if isinstance(step.subject, Part) and result and "variants" in result
    }
    for number in range(limits.VARIANTS if drawn else 0):
        yield _instance(page, {part: variants[number] for part, variants in drawn.items()})


def shown_instances(page: Page, results: list[Any]) -> Iterator[Page]:
    """As readers get them. They end where a fill has broken the page, which is a finding."""
    for number, instance in enumerate(instances(page, results)):
        if len(instance.steps) != len(page.steps):
            return
        for part in instance.parts:
            if part.found is not None and part.options:
                _turn_options(part, places=number + number // 3)
        yield instance


def _instance(page: Page, drawn: dict[Part, Any]) -> Page:
    fills = {
        blank: text
        for part, variant in drawn.items()
        for blank, text in zip(part.blanks, variant["fills"], strict=True)
    }
    text = filled(page.typed, fills)
    variant = read_page(page.path, text, page.snippet.text, page.kinds, page.contest)
    variant.pictures = page.pictures
    for template, part in zip(page.parts, variant.parts, strict=False):
        if template in drawn:
            part.found = drawn[template]["check"]
    return variant


def _turn_options(part: Part, places: int) -> None:
    """Moves each option on by so many places, so that the right letter varies."""
    options = part.options
    letters = [option.title for option in options]
    new = {old: letters[(index + places) % len(letters)] for index, old in enumerate(letters)}
    for block in (part.question, *part.solutions[0].blocks("wrong")):
        _reletter(block, new, dropped=part.answer if block.name == "wrong" else "")
    part.answer = new.get(part.answer, part.answer)


def _reletter(block: Block, new: dict[str, str], dropped: str) -> None:
    block.children = [
        n
        for n in block.children
        if not (isinstance(n, Block) and n.name == "item" and n.title == dropped)
    ]
    items = block.blocks("item")
    for item in items:
        item.title = new.get(item.title, item.title)
    in_order = iter(sorted(items, key=lambda item: item.title))
    block.children = [next(in_order) if node in items else node for node in block.children]
