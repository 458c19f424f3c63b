"""The little that other pages need to know of a page. It is kept, so most pages are not parsed."""

from dataclasses import asdict, dataclass
from typing import Any

from editorial.read.contest import Contest
from editorial.read.front_matter import Meta
from editorial.read.links import heading_anchors
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.placed import Placed


@dataclass
class ListedPart:
    label: str
    title: str
    anchor: str
    points: float
    kind: str
    needs: list[str]
    uses: list[str]
    hints: int
    topics: tuple[str, ...]
    difficulty: int | None
    template: str
    answer: str
    exercise: bool


@dataclass(eq=False)
class Listing(Placed):
    path: str
    contest: Contest | None
    meta: Meta
    parts: list[ListedPart]
    title: str
    points: float
    is_readable: bool
    runs: bool
    script: str  # the path of its code, if it has any
    anchors: list[str]
    pictures: list[str]
    fingerprint: str


def as_json(page: Page) -> dict[str, Any]:
    return {
        "meta": asdict(page.meta),
        "parts": [_part(page, part) for part in page.parts],
        "title": page.title,
        "points": page.points,
        "is_readable": page.is_readable,
        "runs": page.runs,
        "script": page.path if page.notebook else page.snippet.text and page.snippet.path,
        "anchors": list(heading_anchors(page).values()),
        "pictures": sorted(page.pictures),
    }


def _part(page: Page, part: Part) -> dict[str, Any]:
    same = ("label", "title", "anchor", "points", "kind", "topics", "difficulty", "template")
    return {name: getattr(part, name) for name in (*same, "answer")} | {
        "needs": page.needs[part.label].questions,
        "uses": page.needs[part.label].results,
        "hints": len(part.hints),
        "exercise": bool(part.exercise),
    }


def from_json(path: str, contest: Contest | None, listed: dict[str, Any]) -> Listing:
    typed: dict[str, Any] = {
        "meta": Meta(**{key: _frozen(value) for key, value in listed["meta"].items()}),
        "parts": [ListedPart(**own | {"topics": tuple(own["topics"])}) for own in listed["parts"]],
    }
    return Listing(path, contest, fingerprint=f"{contest}{listed}", **listed | typed)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
