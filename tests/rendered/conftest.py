import shutil

import pytest
from browser.conftest import browser, club, serve, small, visit  # noqa: F401

from .views import INSPECTOR, Inspection


def pytest_addoption(parser):
    parser.addoption(
        "--page",
        action="append",
        default=[],
        metavar="TEXT",
        help="in tests/rendered, draw the pages whose address holds TEXT, instead of the usual ten",
    )


def serve_with_inspector(folder):
    shutil.copytree(INSPECTOR, folder.parent / INSPECTOR.name)
    yield from serve(folder)


@pytest.fixture(scope="session")
def site(built):
    yield from serve_with_inspector(built)


@pytest.fixture
def inspection(visit):  # noqa: F811
    page = visit("about:blank", "if (location.host) localStorage.clear()")
    return Inspection(page, visit.problems)
