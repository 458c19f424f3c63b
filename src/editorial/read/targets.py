"""The address in a link or in a link's definition, by CommonMark's grammar."""

import re
from typing import NamedTuple

from markdown_it.helpers import parseLinkDestination, parseLinkTitle

_GAP = re.compile(r"[ \t]*(?:\n[ \t>]*)?")
_LINE_END = re.compile(r"[ \t]*$", re.MULTILINE)
_FILE_WITH_SPACES = re.compile(r"(?P<file>[^()\"\n]{1,250}\.[A-Za-z]{2,5}(?:#[\w-]*)?) *\)")


class Target(NamedTuple):
    address: str
    title: str
    end: int


def inline_target(text: str, start: int, end: int) -> Target | None:
    """What stands in `(address "title")`. `start` is just past the `(`."""
    start = _past_gap(text, start, end)
    target = _target(text, start, end) or Target("", "", start)
    closing = _past_gap(text, target.end, end)
    if text.startswith(")", closing, end):
        return target._replace(end=closing + 1)
    spaced = _FILE_WITH_SPACES.match(text, start, end)
    return Target(spaced["file"], "", spaced.end()) if spaced else None


def defined_target(text: str, start: int, end: int) -> Target | None:
    """What stands in `[label]: address "title"`. `start` is just past the `:`."""
    target = _target(text, _past_gap(text, start, end), end)
    return target if target and _LINE_END.match(text, target.end, end) else None


def _target(text: str, start: int, end: int) -> Target | None:
    address = parseLinkDestination(text, start, end)
    if not address.ok:
        return None
    title = parseLinkTitle(text, _past_gap(text, address.pos, end), end)
    if title.ok:
        return Target(address.str, title.str, title.pos)
    return Target(address.str, "", address.pos)


def _past_gap(text: str, start: int, end: int) -> int:
    gap = _GAP.match(text, start, end)
    return gap.end() if gap else start
