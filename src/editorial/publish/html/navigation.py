"""The site's menu, from its folders and front matter."""

import posixpath
from typing import Any

from editorial.project import ABOUT, GLOSSARY, SYLLABUS, TOOLS
from editorial.read.site import Paper, Site


def section_index(section: str) -> str:
    return f"docs/{section}/index.md"


def menu(site: Site, has_tools: bool) -> list[dict[str, Any]]:
    """Nested dictionaries from titles to paths."""
    entries: list[dict[str, Any]] = [{"Home": "docs/index.md"}]
    for section, name in site.sections.items():
        papers = [paper for paper in site.papers.values() if paper.section == section]
        inside: list[dict[str, Any]] = [{name: section_index(section)}]
        for paper in papers:
            inside += (
                [{paper.short_title: _paper(paper)}] if paper.short_title else _paper(paper)[1:]
            )
        if section == "learn" and site.primers:
            inside += [{title: path} for path, title in GLOSSARY.items()]
        entries.append({name: inside})
    practice = (TOOLS if has_tools else {}) | SYLLABUS
    entries.append({"Practise": [{title: path} for path, title in practice.items()]})
    folders: dict[str, list[dict[str, Any]]] = {"docs": [{t: path} for path, t in ABOUT.items()]}
    for page in sorted(site.pages.values(), key=lambda page: (page.meta.order, page.path)):
        is_placed = page.path == "docs/index.md" or (page.path in GLOSSARY and site.primers)
        if page.folder not in site.papers and not is_placed:
            folders.setdefault(page.folder, []).append({page.title: page.path})
    about = folders.pop("docs")
    about += [{posixpath.basename(f).replace("-", " ").capitalize(): p} for f, p in folders.items()]
    return [*entries, {"About": about}]


def _paper(paper: Paper) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = [{paper.title: paper.path}]
    for chapter, pages in paper.chapters.items():
        listed = [{paper.listed_title(page): page.path} for page in pages]
        entries += [{chapter: listed}] if chapter else listed
    return entries
