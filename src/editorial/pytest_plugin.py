"""The pytest adapter: one test for each page, which really runs it and stores nothing."""

import gc
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import pytest

from editorial.check.page import check_page
from editorial.project import NoProject, Project, is_page
from editorial.read.page import Page
from editorial.read.site import Reader, Site
from editorial.run.record import Record
from editorial.run.runner import Runner

_SITE = pytest.StashKey[tuple[Project, Site]]()
_RUNS = pytest.StashKey[dict[Page, Future[Record]]]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: trains or downloads; run with `-m slow`")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PageFile | None":
    if not is_page(file_path.name):
        return None
    if _SITE not in parent.config.stash:
        try:
            project = Project.around(parent.config.rootpath)
        except NoProject:
            return None
        parent.config.stash[_SITE] = project, Reader(project).read()
        gc.freeze()  # pytest collects garbage five times as it ends, and the pages are not garbage
    project, site = parent.config.stash[_SITE]
    page = (
        site.pages.get(project.relative(file_path))
        if file_path.is_relative_to(project.root)
        else None
    )
    return PageFile.from_parent(parent, path=file_path, page=page) if page else None


class PageFile(pytest.File):
    def __init__(self, *, page: Page, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.page = page

    def collect(self) -> Iterator["PageTest"]:
        test = PageTest.from_parent(self, name="holds", page=self.page)
        if self.page.meta.slow:
            test.add_marker(pytest.mark.slow)
        yield test


class PageTest(pytest.Item):
    def __init__(self, *, page: Page, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.page = page

    def runtest(self) -> None:
        project, site = self.config.stash[_SITE]
        if _RUNS not in self.config.stash:
            self._start_all(project)
        run = self.config.stash[_RUNS].get(self.page)
        if findings := check_page(self.page, run.result() if run else None, site).findings:
            pytest.fail("\n".join(map(str, findings)), pytrace=False)

    def _start_all(self, project: Project) -> None:
        """The first page's test starts every chosen page, so that all cores work."""
        runner = Runner(project, stores=False)
        self.config.add_cleanup(runner.close)
        pages = (item.page for item in self.session.items if isinstance(item, PageTest))
        self.config.stash[_RUNS] = runner.start(page for page in pages if page.runs)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.page.path
