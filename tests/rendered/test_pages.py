"""The real site, as Chromium draws it."""

import pytest

from .views import pages_of, summary

TEN_PAGES = [
    "",
    "topics/",
    "practice/",
    "practice/sheet/?paper=usaaio/2026/round-1",
    "manual/writing/",
    "learn/2-gradients/",
    "usaaio/2026/round-1/1-ml-concepts/",
    "usaaio/2026/round-1/2-projection/",
    "usaaio/2027/mock-1/1-short-questions/",
    "ioai/2025/10-word-segmentation/",
]
SHARES = 12  # the pages are known only after the build, so each test takes a share of them


def check(inspection, site, urls):
    lines = []
    for url in urls:
        inspection.open(site + url)
        lines += summary(url, inspection.faults())
    if lines:
        pytest.fail("\n".join(lines), pytrace=False)


def test_chosen_pages_are_drawn_right(inspection, site, built, pytestconfig):
    wanted = pytestconfig.getoption("page")
    urls = [url for url in pages_of(built) if any(text in url for text in wanted)]
    assert urls or not wanted, f"no page's address holds any of {wanted}"
    check(inspection, site, urls or TEN_PAGES)


@pytest.mark.slow
@pytest.mark.parametrize("share", range(SHARES))
def test_every_page_is_drawn_right(inspection, site, built, share):
    check(inspection, site, pages_of(built)[share::SHARES])
