"""The pytest adapter: one test for each page, which really runs it and stores nothing."""

import gc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from editorial.host.exclusion import excluded_from
from editorial.pipeline import Pipeline
from editorial.project import BadSettings, NoProject, Project, is_page
from editorial.read.listing import Listing
from editorial.run.runner import Runner

_PIPELINE = pytest.StashKey[Pipeline]()
_HAS_STARTED = pytest.StashKey[bool]()


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: trains or downloads; run with `-m slow`")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "PageFile | None":
    if not is_page(file_path.name):
        return None
    stash = parent.config.stash
    if _PIPELINE not in stash:
        try:
            project = Project.around(parent.config.rootpath)
            is_excluded = excluded_from(project)
        except NoProject:
            return None
        except BadSettings as error:
            raise parent.CollectError(error) from None
        stash[_PIPELINE] = Pipeline(project, Runner(project, stores=False), is_excluded)
        parent.config.add_cleanup(stash[_PIPELINE].runner.close)
    pipeline = stash[_PIPELINE]
    if not file_path.is_relative_to(pipeline.project.root):
        return None
    page = pipeline.pages.listing(pipeline.project.relative(file_path))
    gc.freeze()  # pytest collects garbage five times as it ends, and the pages are not garbage
    return PageFile.from_parent(parent, path=file_path, page=page) if page else None


class PageFile(pytest.File):
    def __init__(self, *, page: Listing, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.page = page

    def collect(self) -> Iterator["PageTest"]:
        test = PageTest.from_parent(self, name="holds", page=self.page)
        if self.page.meta.slow:
            test.add_marker(pytest.mark.slow)
        yield test


class PageTest(pytest.Item):
    def __init__(self, *, page: Listing, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.page = page

    def runtest(self) -> None:
        pipeline, path = self.config.stash[_PIPELINE], self.page.path
        if hasattr(self.config, "workerinput"):  # pytest-xdist shares the pages out
            pipeline.start([path])
        elif _HAS_STARTED not in self.config.stash:  # every chosen page, so that all cores work
            self.config.stash[_HAS_STARTED] = True
            pipeline.start(
                test.page.path for test in self.session.items if isinstance(test, PageTest)
            )
        if findings := pipeline.findings(path, pipeline.record(path)):
            pytest.fail("\n".join(map(str, findings)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.page.path
