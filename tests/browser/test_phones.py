"""Figures, code and tables at 360 px. tests/rendered measures their labels on every page."""

import pytest
from playwright.sync_api import expect

from .pages import part

FIRST = "usaaio/2026/round-1/1-ml-concepts/"


@pytest.fixture
def solution(visit, real):
    page = visit(real + FIRST, viewport={"width": 360, "height": 740}, has_touch=True)
    fold = part(page, "1.1").locator(".ed-fold-solution")
    fold.locator("summary").first.tap()
    return fold


def test_a_figure_keeps_its_labels_readable_and_a_tap_enlarges_it(solution):
    page, image = solution.page, solution.locator("figure img:visible").first
    natural, drawn = int(image.get_attribute("width")), image.bounding_box()["width"]
    legend = 10.5 * 4 / 3  # in pixels, at the natural size
    assert 10 <= legend * drawn / natural < 10.1
    solution.locator(".ed-plot").first.tap()
    large = page.get_by_role("dialog", name="Enlarged figure").get_by_role("img")
    assert large.bounding_box()["width"] == natural
    page.get_by_role("button", name="Show all of it").tap()
    assert large.bounding_box()["width"] == 360
    page.get_by_role("button", name="Close").tap()
    expect(page.locator("dialog")).to_have_count(0)
    expect(image).to_be_in_viewport()


def test_code_keeps_its_lines_and_shows_where_there_is_more(solution):
    code = solution.locator("pre > code").first
    lines = code.evaluate("""(code) => {
      const {paddingTop, paddingBottom, lineHeight} = getComputedStyle(code);
      const inside = code.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
      return Math.round(inside / parseFloat(lineHeight));
    }""")
    assert lines == len(code.text_content().splitlines())
    for left, sides in ((0, "right"), (30, "left right"), (9999, "left")):
        code.evaluate(f"(code) => code.scrollTo({left}, 0)")
        expect(code).to_have_attribute("data-more", sides)
    expect(code).not_to_have_css("background-image", "none")
    solution.page.set_viewport_size({"width": 1400, "height": 900})
    expect(code).to_have_css("background-image", "none")


def test_the_copy_button_stands_clear_of_the_first_line(solution):
    block = solution.locator(".highlight").first
    block.scroll_into_view_if_needed()
    button = block.get_by_title("Copy to clipboard").bounding_box()
    first_line = block.locator("code").evaluate("""(code) => {
      const range = new Range();
      range.selectNodeContents(code);
      return range.getBoundingClientRect().top;
    }""")
    assert button["height"] >= 24 and button["y"] + button["height"] <= first_line


def test_a_number_stays_on_one_line(visit, real):
    page = visit(real + "ioai/2026/2-robot-delivery/", viewport={"width": 360, "height": 740})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    numbers = page.locator(".ed-claim", has_text="±")
    assert set(numbers.evaluate_all("(all) => all.map((e) => e.getClientRects().length)")) == {1}
