"""A project's pages, each parsed when it is first asked for.

All that a check can learn of another page comes through here, and so the memo knows of it.
"""

import gc
import posixpath
from collections.abc import Callable, Collection, Sequence
from functools import partial

from editorial import limits
from editorial.findings import Finding, Refused
from editorial.memo import Memo
from editorial.project import SECTIONS, Project, is_page, problem_number, snippet_path, top_folder
from editorial.read.contest import Contest, read_contest, says_it_is_a_problem
from editorial.read.front_matter import Meta
from editorial.read.links import picture_files
from editorial.read.magics import translate
from editorial.read.page import Page, read_page, unreadable
from editorial.read.pictures import read_picture
from editorial.read.source import own_file, read_text
from editorial.step import Kind

_DOCUMENTS = "docs"
_PICTURE = "picture "


def look(
    project: Project, name: str, is_excluded: Callable[[str], bool]
) -> list[str] | str | bytes | Finding:
    """The memo's inputs: the list of documents, and each file's text or why it is refused."""
    if name == _DOCUMENTS:
        return [path for path in project.documents() if not is_excluded(path)]
    if name.startswith(_PICTURE):
        return read_picture(project, name.removeprefix(_PICTURE))
    try:
        if is_page(name) or (name.startswith("snippets/") and (project.root / name).exists()):
            limit = limits.NOTEBOOK_BYTES if name.endswith(".ipynb") else limits.PAGE_BYTES
            return read_text(project, name, limit)
        own_file(project, name)
    except Refused as refusal:
        return refusal.finding
    return ""


class Pages:
    def __init__(self, memo: Memo, kinds: Sequence[Kind]) -> None:
        self._memo = memo
        self._kinds = kinds

    @property
    def documents(self) -> list[str]:
        """Every file under `docs/`."""
        documents: list[str] = self._memo.read(_DOCUMENTS)
        return documents

    def get(self, path: str) -> Page | None:
        """None for a file that is absent, or is no page and has nothing wrong with it."""
        if path not in self.documents:
            return None
        return self._memo.call(f"page {path}", self._parse, path)

    def _parse(self, path: str) -> Page | None:
        text = self._memo.read(path)
        contest = self.contest(path) if is_page(path) else None
        snippet = self._memo.read(snippet_path(path)) if contest else ""
        for refusal in (text, snippet):
            if isinstance(refusal, Finding):
                return unreadable(path, refusal, contest)
        if not is_page(path):
            return None
        translator = partial(self._memo.stored, f"magics {path}", translate)  # IPython loads slowly
        gc.disable()  # parsing keeps nearly all that it makes, so there is no garbage to look for
        try:
            page = read_page(path, text, snippet, self._kinds, contest, translator)
        finally:
            gc.enable()
        page.pictures = {file: self._memo.read(_PICTURE + file) for file in picture_files(page)}
        return page

    def contest(self, path: str) -> Contest | None:
        folder = top_folder(path)
        return self._memo.call(f"contest {folder}", self._contest, folder) if folder else None

    def _contest(self, folder: str) -> Contest | None:
        if folder.lower() not in SECTIONS:
            inside = (path for path in self.documents if path.startswith(f"docs/{folder}/"))
            if not any(
                says_it_is_a_problem(path, self._text(path)) for path in inside if is_page(path)
            ):
                return None
        return read_contest(folder, self._text(f"docs/{folder}/index.md"))

    def _text(self, path: str) -> str:
        text = self._memo.read(path)
        return text if isinstance(text, str) else ""

    def paper_meta(self, page: Page) -> Meta:
        index = self.get(f"{page.folder}/index.md")
        return index.meta if index else Meta()

    def is_draft(self, page: Page) -> bool:
        return page.meta.draft or (bool(page.contest) and self.paper_meta(page).draft)

    def pictures_only_outside(self, shown: Collection[str]) -> set[str]:
        """The files that no page shows but those left out, such as drafts."""
        pages = list(filter(None, map(self.get, self.documents)))
        wanted = {file for page in pages if page.path in shown for file in page.pictures}
        return {file for page in pages for file in page.pictures} - wanted

    def source_link(self, page: Page) -> str:
        return page.meta.source or self.paper_meta(page).source

    def in_folder(self, folder: str) -> list[str]:
        """The paths of its pages."""
        near = (path for path in self.documents if path.startswith(folder) and is_page(path))
        return [path for path in near if posixpath.dirname(path) == folder]

    def first_with_number(self, page: Page) -> Page:
        """The first problem of this one's paper that has its number, which may be this one."""
        twins = (
            path for path in self.in_folder(page.folder) if problem_number(path) == page.number
        )
        return self.get(next(twins, "")) or page
