"""What each part needs from the earlier ones, so that it can be set without them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from editorial.read.nodes import Address, Node, Text, Verbatim, inside
from editorial.read.parts import Part
from editorial.read.source import Source

_LABEL = r"[A-Z]?[0-9]+(?:\.?\w+)*"
_THROUGH = r"\s+(?:to|through)\s+|\s*[-\u2013]\s*"
_MENTION = re.compile(
    rf"\b(?i:parts?|questions?)\s+({_LABEL}(?:(?:{_THROUGH}|,?\s+(?:and|or)\s+|,\s*){_LABEL})*)"
)
_RANGE = re.compile(rf"({_LABEL})(?:(?:{_THROUGH})({_LABEL}))?")
_PREVIOUS = re.compile(r"\b(?:previous|preceding) (?:part|question)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Needs:
    """Labels, in the page's order."""

    questions: tuple[str, ...]  # the parts that must be read first
    results: tuple[str, ...]  # those of them whose answer or code is known to be used


def read_needs(source: Source, parts: list[Part], is_connected: bool) -> dict[str, Needs]:
    """In a connected problem, a part that does not state its `needs` needs every earlier one."""
    found: dict[str, Needs] = {}
    for index, part in enumerate(parts):
        earlier = list(found)
        used = _mentioned([part.question], earlier) | _given(part, parts[:index])
        is_stated = "needs" in part.question.options
        used |= _stated(source, part, earlier) if is_stated else _mentioned(part.hints, earlier)
        if is_connected and not is_stated and not part.template:
            needed = set(earlier)
        else:
            needed = used.union(*(found[label].questions for label in used))
        found[part.label] = Needs(
            questions=tuple(label for label in earlier if label in needed),
            results=tuple(label for label in earlier if label in used),
        )
    return found


def _stated(source: Source, part: Part, earlier: list[str]) -> set[str]:
    option = part.question.options["needs"]
    spelt = {label.lower(): label for label in earlier}
    words = re.findall(r"[^\s,\[\]\"']+", option.value.lower())
    labels = [word for word in words if word not in ("part", "parts", "and")]
    for label in labels:
        if label not in spelt:
            message = f"`needs` lists earlier parts of this page, and `{label}` is not one"
            source.report(option.start, message)
    return {spelt[label] for label in labels if label in spelt}


def _given(part: Part, earlier: list[Part]) -> set[str]:
    """The earlier parts whose solutions are among this one's `given` cells."""
    cells = {cell.name for cell in part.exercise.given} if part.exercise else set()
    if not cells:
        return set()
    return {own.label for own in earlier if own.exercise and own.exercise.solution.name in cells}


def _mentioned(blocks: Iterable[Node], earlier: list[str]) -> set[str]:
    text = "".join(_words(blocks))
    labels = set(earlier[-1:]) if _PREVIOUS.search(text) else set()
    for first, last in _RANGE.findall(", ".join(_MENTION.findall(text))):
        if first in earlier:
            end = earlier.index(last) + 1 if last in earlier else len(earlier)
            labels.update(earlier[earlier.index(first) : end] if last else [first])
    return labels


def _words(nodes: Iterable[Node]) -> Iterator[str]:
    """A link to another page names that page's parts, so it is left out."""
    for node in nodes:
        if isinstance(node, Text | Verbatim):
            yield node.text
        elif not isinstance(node, Address) or node.target.startswith("#"):
            yield from _words(inside(node))
