"""`catalog.json`: every problem and part, for the site's own tools and for anyone else."""

from typing import Any

from editorial import limits
from editorial.publish.addresses import Addresses, download
from editorial.read.listing import ListedPart, Listing
from editorial.read.site import Paper, Site


def paper_notebook(paper: Paper) -> str:
    """The place of the notebook with the paper's coding parts, if it has any."""
    return f"{paper.id}/{paper.id.replace('/', '-')}.ipynb" if paper.coded else ""


def catalog(site: Site, addresses: Addresses) -> dict[str, Any]:
    return {
        "version": 1,
        "problems": [_problem(site, page, addresses) for page in site.problems],
        "papers": [_paper(paper, addresses) for paper in site.papers.values() if paper.problems],
        "topics": [
            {"name": topic.name, "title": topic.title, "round": topic.usaaio_round}
            for topic in site.topics.values()
        ],
    }


def _paper(paper: Paper, addresses: Addresses) -> dict[str, Any]:
    return {
        "id": paper.id,
        "title": paper.title,
        "url": addresses.of(paper.path),
        "contest": paper.section,
        "contest_title": paper.contest.title,
        "year": paper.year,
        "round": paper.round,
        "minutes": paper.meta.minutes,
        "mock": paper.is_mock,
        "bank": paper.is_bank,
        "notebook": addresses.of(paper_notebook(paper)) or None,
    }


def _problem(site: Site, page: Listing, addresses: Addresses) -> dict[str, Any]:
    kinds = ("practice", "solution")
    return {
        "id": page.id,
        "title": page.title,
        "url": addresses.of(page.path),
        "page": page.path,
        "snippet": page.script or None,
        "paper": site.papers[page.folder].id,
        "number": page.number,
        "provenance": page.meta.provenance,
        "key": page.meta.key,
        "data": page.meta.data,
        "topics": page.meta.topics,
        "difficulty": page.meta.difficulty,
        "minutes": page.meta.minutes,
        "code": page.meta.code,
        "level": page.meta.level if page.is_primer else None,
        "notebooks": {kind: addresses.of(download(page, f"-{kind}.ipynb")) for kind in kinds},
        "parts": [_part(page, part) for part in page.parts],
    }


def _part(page: Listing, part: ListedPart) -> dict[str, Any]:
    entry = {
        "label": part.label,
        "title": part.title,
        "anchor": part.anchor,
        "points": part.points,
        "kind": part.kind,
        "needs": part.needs,
        "uses": part.uses,
        "hints": part.hints,
        "topics": page.topics_of(part),
        "difficulty": part.difficulty or page.meta.difficulty,
    }
    if part.template:
        entry["variants"] = limits.VARIANTS
    elif part.kind in ("choice", "number", "expression"):
        entry["answer"] = part.answer
    return entry
