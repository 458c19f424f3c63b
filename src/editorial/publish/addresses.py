"""The address of everything on the built site."""

import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, urlencode

from editorial.project import is_page, page_stem
from editorial.read.links import is_external, is_safe, resolve
from editorial.read.page import Page
from editorial.read.pictures import ATTACHED
from editorial.read.placed import Placed


def asset(page: Placed, name: str) -> str:
    """The place, from the site's root, of a file that belongs to a page."""
    return f"{page_stem(page.path)}/{name}"


def picture_place(page: Page, target: str) -> str:
    if target in page.attachments:
        return asset(page, target.removeprefix(ATTACHED))
    return target if is_external(target) else resolve(page.path, target)[0]


def download(page: Placed, ending: str) -> str:
    return asset(page, posixpath.splitext(posixpath.basename(page.path))[0] + ending)


@lru_cache(maxsize=4096)
def _address(path: str, directory_urls: bool) -> str:
    stem, suffix = posixpath.splitext(path.removeprefix("docs/"))
    if not is_page(path) or not path.startswith("docs/"):
        return quote(stem + suffix)
    if not directory_urls:
        return quote(f"{stem}.html")
    return quote(re.sub(r"(^|/)index/$", r"\1", f"{stem}/"))


@dataclass(frozen=True)
class Addresses:
    directory_urls: bool = True
    site_url: str = ""
    repo_url: str = ""

    def of(self, path: str) -> str:
        """From the site's root, for a file under `docs/` or a place on the site."""
        return _address(path, self.directory_urls)

    def between(self, page: str, path: str) -> str:
        here, there = self.of(page).split("/")[:-1], self.of(path).split("/")
        while here and len(there) > 1 and here[0] == there[0]:
            del here[0], there[0]
        return "../" * len(here) + "/".join(there) or "./"

    def link(self, page: str, target: str, absolute: bool = False) -> str:
        """A link as an author wrote it on `page`, as the browser needs it."""
        if not is_safe(target):  # reported as a finding; the preview still shows the page
            return "#"
        if is_external(target) or (target.startswith("#") and not absolute):
            return target
        path, query, anchor = resolve(page, target)
        address = self.absolute(path) if absolute else self.between(page, path)
        return address + (query and f"?{query}") + (anchor and f"#{quote(anchor)}")

    def absolute(self, path: str) -> str:
        return f"{self.site_url.rstrip('/')}/{self.of(path)}"

    def colab(self, notebook: str) -> str:
        """Colab opens notebooks from GitHub only, where the published site is a branch."""
        match = re.fullmatch(r"https://github\.com/([^/]+/[^/]+?)(?:\.git)?/?", self.repo_url)
        base = "https://colab.research.google.com/github"
        return f"{base}/{match[1]}/blob/gh-pages/{quote(notebook)}" if match else ""

    def edit(self, path: str) -> str:
        return self.repo_url and f"{self.repo_url.rstrip('/')}/edit/main/{quote(path)}"

    def report(self, path: str) -> str:
        query = urlencode({"template": "mistake.yml", "page": path})
        return self.repo_url and f"{self.repo_url.rstrip('/')}/issues/new?{query}"
