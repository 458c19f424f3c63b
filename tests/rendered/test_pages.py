"""The real site, as Chromium draws it."""

import pytest
from browser.pages import let_days_pass, press
from playwright.sync_api import expect

from .views import MAIN_VIEWS, PHONE, VIEWS, Inspection, pages_of, summary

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
TEMPLATES = """Object.values(
  JSON.parse(document.getElementById("practice")?.text ?? "{}").parts ?? {},
).filter((part) => part.variants).length"""
SHARES = 24  # the pages are known only after the build, so each test takes a share of them


def draw_new_numbers(inspection):
    """The first variant of a template is like any other part, so another one is drawn."""
    templates = inspection.page.evaluate(TEMPLATES)
    buttons = inspection.page.get_by_role("button", name="New numbers")
    if templates:
        expect(buttons).to_have_count(templates)
        for button in buttons.all():
            button.evaluate("(button) => button.click()")
            expect(button).to_be_focused()  # once the variant is in place
        inspection.call("unfold")
        inspection.page.evaluate("scrollTo(0, 0)")


def check(inspection, site, urls, views=VIEWS):
    lines = []
    for url in urls:
        inspection.open(site + url)
        draw_new_numbers(inspection)
        lines += summary(url, inspection.faults(views))
    if lines:
        pytest.fail("\n".join(lines), pytrace=False)


def test_chosen_pages_are_drawn_right(inspection, site, built, pytestconfig):
    wanted = pytestconfig.getoption("page")
    urls = [url for url in pages_of(built) if any(text in url for text in wanted)]
    assert urls or not wanted, f"no page's address holds any of {wanted}"
    check(inspection, site, urls or TEN_PAGES)


def check_open_page(inspection, name):
    inspection.call("unfold")
    inspection.page.evaluate("scrollTo(0, 0)")  # or the header covers some text
    if lines := list(summary(name, inspection.faults())):
        pytest.fail("\n".join(lines), pytrace=False)


def test_a_drill_and_what_follows_from_a_miss_are_drawn_right(visit, site):
    page = visit(site + "practice/drill/?topics=eigenvectors")
    inspection = Inspection(page, visit.problems)
    page.get_by_label("Progress").select_option("missed")
    check_open_page(inspection, "practice/drill/")
    let_days_pass(page, 1)
    for url, words in (("", "review 1 part"), ("practice/review/", "Question 1")):
        inspection.open(site + url)
        page.get_by_text(words).wait_for()
        check_open_page(inspection, url)


@pytest.mark.slow
def test_a_fresh_paper_and_its_report_are_drawn_right(inspection, site):
    inspection.open(site + "practice/sit/?paper=fresh")
    for button, words in (("Start the clock", "Question 20"), ("Finish", "Your report")):
        inspection.show(PHONE)
        press(inspection.page, button)
        inspection.page.get_by_role("heading", name=words).wait_for()
        check_open_page(inspection, f"practice/sit/ after {button}")


@pytest.mark.slow
@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize(
    "views", [MAIN_VIEWS, pytest.param(VIEWS, marks=pytest.mark.weekly)], ids=["main", "all"]
)
def test_every_page_is_drawn_right(inspection, site, built, share, views):
    check(inspection, site, pages_of(built)[share::SHARES], views)
