import pytest
from hypothesis import settings
from sandbox import ROOT, Sandbox, mkdocs

from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.read.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Building the real site takes a minute, so whatever needs it is slow, unless it is named."""
    for item in () if config.getoption("page", None) else items:
        if "built" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("GITHUB_ACTIONS", "SITE_URL", "REPO_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path.resolve() / "project")


@pytest.fixture(scope="session")
def real_site():
    """With each page whole, where a build has only its listing."""
    site = Pipeline(Project(ROOT)).site()
    return Site({path: site.project.get(path) for path in site.pages}, site.project)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The real site, under a sub-path."""
    folder = tmp_path_factory.mktemp("www") / "club"
    result = mkdocs(
        ROOT,
        *("build", "--strict", "--site-dir", str(folder)),
        SITE_URL="https://example.org/club/",
        REPO_URL="https://github.com/example/example",
    )
    assert result.status == 0, result.err
    return folder
