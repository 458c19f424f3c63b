"""A page with the blanks of its templates filled in: one such page for each variant."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from editorial import limits
from editorial.read.blanks import filled
from editorial.read.dialect import COMMON
from editorial.read.nodes import Block, Maths
from editorial.read.page import Page, read_page
from editorial.read.parts import Part


class Instance(NamedTuple):
    page: Page
    results: list[Any]  # one for each of its steps


def instances(page: Page, results: list[Any]) -> list[Instance]:
    """Each has the lines of `page`, but only its templates: that is several times quicker."""
    return _instances(page, json.dumps(results))


def shown_instances(page: Page, results: list[Any]) -> list[Instance]:
    """As readers get them, with their options moved round."""
    own = instances(page, results)
    _instances.cache_clear()  # they are changed here, and so cannot be checked again
    return [_shown(instance, number) for number, instance in enumerate(own)]


def first_shown(page: Page, results: list[Any]) -> Instance | None:
    """The whole page, with the first variant of each template."""
    first = next(_read(page, results, only_templates=False), None)
    return first and _shown(first, 0)


@lru_cache(maxsize=1)  # a page is published just after it is checked
def _instances(page: Page, results: str) -> list[Instance]:
    return list(_read(page, json.loads(results), only_templates=True))


def _read(page: Page, results: list[Any], only_templates: bool) -> Iterator[Instance]:
    drawn = {
        step.subject: result["variants"]
        for step, result in zip(page.steps, results, strict=True)
        if isinstance(step.subject, Part) and result and "variants" in result
    }
    if not drawn:
        return
    known = dict(zip(_places(page), results, strict=True))
    dropped = _lines_of_the_rest(page, drawn) if only_templates else set()
    for number in range(limits.VARIANTS):
        instance = _instance(page, {part: drawn[part][number] for part in drawn}, dropped)
        yield Instance(instance, [known.get(place) for place in _places(instance)])


def _shown(instance: Instance, number: int) -> Instance:
    for part in instance.page.parts:
        if part.found is not None and part.options and part.solutions:
            _turn_options(part, places=number + number // 3)
    return instance


def _places(page: Page) -> Iterator[tuple[type, int, int]]:
    """A name for each step that is the same in every instance."""
    seen = Counter[tuple[type, int]]()
    for step in page.steps:
        seen[type(step), step.line] += 1
        yield type(step), step.line, seen[type(step), step.line]


def _lines_of_the_rest(page: Page, templates: Iterable[Part]) -> set[int]:
    """The lines that no template needs. A macro or a link's label may be defined on any."""
    formulas = (node for node in page.all_nodes if isinstance(node, Maths))
    if page.source.references or any(formula.macros is not COMMON for formula in formulas):
        return set()
    own = {node for p in templates for node in (p.heading, p.question, *p.hints, *p.solutions)}
    starts = [*(page.source.line(node.start) for node in page.nodes), page.typed.count("\n") + 2]
    spans = zip(page.nodes, pairwise(starts), strict=True)
    return {line for node, span in spans if node not in own for line in range(*span)}


def _instance(page: Page, drawn: dict[Part, Any], dropped: set[int]) -> Page:
    fills = {
        blank: text
        for part, variant in drawn.items()
        for blank, text in zip(part.blanks, variant["fills"], strict=True)
    }
    lines = enumerate(filled(page.typed, fills).split("\n"), 1)
    text = "\n".join("" if number in dropped else line for number, line in lines)
    instance = read_page(page.path, text, page.snippet.text, page.kinds, page.contest)
    instance.pictures = page.pictures
    found = {part.label: variant["check"] for part, variant in drawn.items()}
    for part in instance.parts:
        part.found = found.get(part.label)
    return instance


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
