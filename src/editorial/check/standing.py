"""What depends on other pages: links, and the bar that a page must clear to be published."""

import posixpath

from editorial.check.picture_rules import picture_fault
from editorial.check.report import Report
from editorial.findings import suggestion
from editorial.project import GENERATED, GLOSSARY, problem_number
from editorial.read.links import is_external, is_safe, resolve
from editorial.read.nodes import Address, Citation
from editorial.read.pages import Pages
from editorial.read.pictures import ATTACHED


def check_links(report: Report, site: Pages) -> None:
    page = report.page
    for node in page.all_nodes:
        if isinstance(node, Citation) and not node.source:
            report.add(node.start, "a cited number names its source: `[0.9]{cite: where}`")
        if isinstance(node, Address) and (fault := _link_fault(report, site, node)):
            report.add(node.start, fault)


def _link_fault(report: Report, site: Pages, link: Address) -> str:
    page = report.page
    if link.is_image and link.target in page.attachments:
        return picture_fault(link, page.attachments[link.target])
    if link.is_image and link.target.startswith(ATTACHED):
        return f"this cell has no `{link.target}`; paste the picture into it again"
    if link.is_image and is_external(link.target):
        return "save the picture beside the page, and give its name: the site asks no other host"
    if is_external(link.target):
        return "" if is_safe(link.target) else f"the link `{link.target}` must start with https://"
    path, _, anchor = resolve(page.path, link.target)
    if path in GENERATED or (path in GLOSSARY and site.has_lessons()):
        return ""
    if not site.has(path) and posixpath.dirname(path) + "/index.md" != path:
        near = (posixpath.relpath(document, page.folder) for document in site.documents)
        return f"the link `{link.target}` leads to no file{suggestion(link.target, near)}"
    if not site.has(path) and not (site.contest(path) and site.in_folder(posixpath.dirname(path))):
        return f"the link `{link.target}` leads to no file"
    if link.is_image and page.is_problem:
        return picture_fault(link, page.pictures[path])
    target = site.listing(path)
    if target and site.is_draft(target) and not site.is_draft(page):
        return f"the link `{link.target}` leads to a draft, which is not published"
    if target and anchor and target.is_readable and anchor not in target.anchors:
        return f"{path} has no anchor `{anchor}`{suggestion(anchor, target.anchors)}"
    return ""


def check_bar(report: Report, site: Pages) -> None:
    page = report.page
    if not page.is_problem or not page.is_readable or site.is_draft(page):
        return
    if not page.parts:
        report.add(0, "the page needs a part: a `## 1 Title` heading, a question and a solution")
    first = site.first_with_number(page)
    if first.path != page.path and not site.is_draft(first):
        advice = "add a further `solution` block there, or name this file like `3b-title.md`"
        report.add(0, f"{first.path} has this number already; {advice}")


def check_sequence(report: Report, pages: Pages) -> None:
    page = report.page
    listed = {"sequence": page.meta.sequence, "chapters": dict(page.meta.chapters)}
    for key, numbers in listed.items():
        for number in numbers:
            if number not in map(problem_number, pages.in_folder(page.folder)):
                start = page.source.text.lower().find(f"\n{key}") + 1
                report.add(
                    start, f"{key}: `{number}` is not the number of a problem in this folder"
                )
