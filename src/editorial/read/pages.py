"""A project's pages, each parsed when it is first asked for.

All that a check can learn of another page comes through here, and so the memo knows of it.
"""

import gc
import posixpath
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from editorial import limits
from editorial.findings import Finding, Refused
from editorial.memo import Memo
from editorial.project import SECTIONS, Project, is_page, problem_number, snippet_path, top_folder
from editorial.read import listing
from editorial.read.contest import Contest, read_contest, says_it_is_a_problem
from editorial.read.front_matter import Meta
from editorial.read.links import picture_files
from editorial.read.listing import Listing
from editorial.read.magics import translate
from editorial.read.page import Page, read_page, unreadable
from editorial.read.pictures import read_picture
from editorial.read.placed import Placed
from editorial.read.source import own_file, read_text
from editorial.step import Kind

_DOCUMENTS = "docs"


class Pages:
    def __init__(
        self,
        project: Project,
        kinds: Sequence[Kind],
        engine: object,
        is_excluded: Callable[[str], bool],
    ) -> None:
        self.memo = Memo(project, self._look, engine)
        self._project = project
        self._kinds = kinds
        self._is_excluded = is_excluded
        # Each of these is an input of its own, so a page depends on no more than it asked for.
        self._questions: dict[str, Callable[[str], object]] = {
            "has": lambda path: path in self.memo.read(_DOCUMENTS),
            "folder": self._in_folder,
            "contest": self._contest,
            "listing": self._listing,
            "picture": partial(read_picture, project),
            "size": partial(_size, project),
        }

    def _look(self, name: str) -> object:
        question, _, path = name.partition(" ")
        if name == _DOCUMENTS:
            return {path: None for path in self._project.documents() if not self._is_excluded(path)}
        if question in self._questions:
            return self._questions[question](path)
        return _text_or_refusal(self._project, name)

    @property
    def documents(self) -> list[str]:
        """Every file under `docs/`."""
        return list(self.memo.read(_DOCUMENTS))

    def has(self, path: str) -> bool:
        return bool(self.memo.read(f"has {path}"))

    def get(self, path: str) -> Page | None:
        """None for a file that is absent, or is no page and has nothing wrong with it."""
        return self.memo.call(f"page {path}", self._parse, path) if self.has(path) else None

    def listing(self, path: str) -> Listing | None:
        """Far cheaper than `get`, and most edits of the page leave it as it is."""
        found: Listing | None = self.memo.read(f"listing {path}")
        return found

    def _listing(self, path: str) -> Listing | None:
        def listed(path: str) -> dict[str, Any] | None:
            page = self.get(path)
            return listing.as_json(page) if page else None

        if not self.has(path) or not (found := self.memo.stored(f"listed {path}", listed, path)):
            return None
        contest = self.contest(path) if is_page(path) else None
        return self.memo.call(f"listing {path}", listing.from_json, path, contest, found)

    def _parse(self, path: str) -> Page | None:
        text = self.memo.read(path)
        contest = self.contest(path) if is_page(path) else None
        snippet = self.memo.read(snippet_path(path)) if contest else ""
        for refusal in (text, snippet):
            if isinstance(refusal, Finding):
                return unreadable(path, refusal, contest)
        if not is_page(path):
            return None
        translator = partial(self.memo.stored, f"magics {path}", translate)  # IPython loads slowly
        gc.disable()  # parsing keeps nearly all that it makes, so there is no garbage to look for
        try:
            page = read_page(path, text, snippet, self._kinds, contest, translator)
        finally:
            gc.enable()
        page.pictures = {file: self.memo.read(f"picture {file}") for file in picture_files(page)}
        return page

    def contest(self, path: str) -> Contest | None:
        folder = top_folder(path)
        contest: Contest | None = self.memo.read(f"contest {folder}") if folder else None
        return contest

    def _contest(self, folder: str) -> Contest | None:
        if folder.lower() not in SECTIONS:
            inside = (path for path in self.documents if path.startswith(f"docs/{folder}/"))
            if not any(
                says_it_is_a_problem(path, self._text(path)) for path in inside if is_page(path)
            ):
                return None
        return read_contest(folder, self._text(f"docs/{folder}/index.md"))

    def _text(self, path: str) -> str:
        text = self.memo.read(path)
        return text if isinstance(text, str) else ""

    def paper_meta(self, page: Placed) -> Meta:
        index = self.listing(f"{page.folder}/index.md")
        return index.meta if index else Meta()

    def is_draft(self, page: Placed) -> bool:
        return page.meta.draft or (bool(page.contest) and self.paper_meta(page).draft)

    def has_lessons(self) -> bool:
        """Whether any is published."""
        pages = filter(None, map(self.listing, self.documents))
        return any(page.is_primer and not self.is_draft(page) for page in pages)

    def pictures_only_outside(self, shown: Collection[str]) -> set[str]:
        """The files that no page shows but those left out, such as drafts."""
        pages = list(filter(None, map(self.listing, self.documents)))
        wanted = {file for page in pages if page.path in shown for file in page.pictures}
        return {file for page in pages for file in page.pictures} - wanted

    def source_link(self, page: Placed) -> str:
        return page.meta.source or self.paper_meta(page).source

    def in_folder(self, folder: str) -> list[str]:
        """The paths of its pages."""
        paths: list[str] = self.memo.read(f"folder {folder}")
        return paths

    def _in_folder(self, folder: str) -> list[str]:
        near = (path for path in self.documents if path.startswith(folder) and is_page(path))
        return [path for path in near if posixpath.dirname(path) == folder]

    def first_with_number(self, page: Placed) -> Placed:
        """The first problem of this one's paper that has its number, which may be this one."""
        twins = (
            path for path in self.in_folder(page.folder) if problem_number(path) == page.number
        )
        return self.listing(next(twins, "")) or page


def _size(project: Project, path: str) -> int | None:
    file = project.root / path
    return file.stat().st_size if file.is_file() else None


def _text_or_refusal(project: Project, name: str) -> str | Finding:
    try:
        if is_page(name) or (name.startswith("snippets/") and (project.root / name).exists()):
            limit = limits.NOTEBOOK_BYTES if name.endswith(".ipynb") else limits.PAGE_BYTES
            return read_text(project, name, limit)
        own_file(project, name)
    except Refused as refusal:
        return refusal.finding
    return ""
