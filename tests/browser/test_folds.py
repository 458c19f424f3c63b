"""Nothing folded opens, or counts as seen, unless the reader means it to."""

import pytest
from playwright.sync_api import expect

from .pages import MOCK, SHORT, STORED, part

FIRST = "usaaio/2026/round-1/1-ml-concepts/"
# The questions are noted, and get the answer in `agrees`.
ASK = "window.asked = []; window.confirm = (text) => asked.push(text) && window.agrees"
PHONE = {"width": 360, "height": 740}


def test_a_closed_mock_lists_nothing_and_no_link_or_stray_click_opens_it(visit, small):
    anchor = visit(small + MOCK).locator(".ed-part h2").get_attribute("id")
    page = visit(f"{small}{MOCK}#{anchor}", ASK, viewport={"width": 1400, "height": 900})
    named = page.get_by_text("Platypus").locator("visible=true")
    gate = page.locator(".ed-mock-gate > summary")
    page.evaluate(f"location.hash = ''; location.hash = '{anchor}'")
    gate.click()
    gate.press("Enter")
    assert len(page.evaluate("asked")) == 2
    expect(named).to_have_count(0)
    expect(page.get_by_role("link", name="Practice notebook")).to_be_hidden()
    expect(page.get_by_role("link", name="Sit this paper")).to_be_visible()
    assert page.evaluate(STORED) == []

    page.evaluate("window.agrees = true")
    gate.click()
    expect(page.locator(".md-sidebar--secondary").get_by_text("Platypus")).to_be_visible()
    page.reload()
    expect(page.locator(".ed-part h2")).to_be_in_viewport()
    assert len(page.evaluate(STORED)) == 1


def test_a_closed_mock_lists_nothing_in_a_phones_menu_or_without_javascript(visit, small):
    page = visit(small + MOCK, viewport=PHONE, java_script_enabled=False)
    page.locator("[data-button=Menu]").click()
    expect(page.get_by_role("link", name="1. By hand").first).to_be_in_viewport()
    expect(page.get_by_text("Platypus").locator("visible=true")).to_have_count(0)


def test_going_to_code_in_a_closed_solution_asks_first(visit, real):
    page = visit(real + FIRST, ASK)
    page.get_by_text("All the answers").click()
    claim = page.locator(".ed-fold-answers .ed-claim").first
    solution = part(page, "1.1").locator(".ed-fold-solution")
    before = page.evaluate(STORED)
    claim.click()
    page.get_by_role("link", name="inside a closed solution").click()
    assert "“Solution” in part 1.1" in page.evaluate("asked")[0]
    expect(solution).not_to_have_attribute("open", "")
    assert page.evaluate(STORED) == before

    page.evaluate("window.agrees = true")
    claim.press("Enter")
    expect(solution.locator(":target")).to_be_in_viewport()
    assert len(page.evaluate(STORED)) == len(before) + 1
    arrived = visit(page.url)
    expect(arrived.locator(":target")).to_be_in_viewport()
    assert len(arrived.evaluate(STORED)) == 1


def test_the_browsers_find_does_not_look_into_a_solution(visit, small):
    page = visit(f"{small}{SHORT}#:~:text=Aardvarks&text=never%20negative")
    expect(page.get_by_text("never negative")).to_be_in_viewport()
    expect(page.locator(".ed-fold[open]")).to_have_count(0)


def test_a_broken_anchor_is_harmless(visit, small):
    page = visit(f"{small}{SHORT}#100%")
    part(page, "1.1").get_by_text("Hint", exact=True).click()
    expect(page.get_by_text("wombats")).to_be_visible()


@pytest.mark.parametrize("size", [PHONE, {"width": 740, "height": 320}])
def test_evidence_stays_on_the_screen_and_off_its_claim(visit, real, size):
    page = visit(real + FIRST, viewport=size)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")
    for claim in page.locator(".ed-claim").all()[::15]:
        for edge, offset in (("end", 0), ("start", -50)):
            claim.evaluate(
                f"(e) => {{ e.scrollIntoView({{block: '{edge}'}}); scrollBy(0, {offset}) }}"
            )
            claim.dispatch_event("click")
            popup, own = page.locator("#evidence").bounding_box(), claim.bounding_box()
            assert 48 <= popup["y"] <= size["height"] - popup["height"]
            assert 0 <= popup["x"] <= size["width"] - popup["width"]
            assert not -popup["height"] < popup["y"] - own["y"] < own["height"]
            page.keyboard.press("Escape")


def test_a_given_says_once_where_it_comes_from(visit, real):
    page = visit(real + FIRST)
    page.locator(".ed-quiet").first.dispatch_event("click")
    expect(page.locator("#evidence > *")).to_have_count(2)


def test_tab_passes_through_the_evidence_and_words_come_first(visit, small):
    page = visit(small + SHORT)
    page.get_by_text("All the answers").click()
    claim, popup = page.locator(".ed-fold-answers .ed-claim").first, page.locator("#evidence")
    claim.evaluate(
        "(e) => Object.assign(e.dataset, {heading: 'Mine', note: 'Why', cell: 'cell-x'})"
    )
    claim.focus()
    expect(popup.locator("> *")).to_contain_text(["Mine", "Why", "1 % two", "Go to"])
    for key, reached in (
        ("Tab", popup.locator("a")),
        ("Shift+Tab", claim),
        ("Tab", popup.locator("a")),
        ("Tab", page.locator(".ed-fold-answers").get_by_role("link", name="1.2")),
        ("Shift+Tab", claim),
        ("Tab", popup.locator("a")),
        ("Escape", claim),
    ):
        page.keyboard.press(key)
        expect(reached).to_be_focused()
    expect(popup).to_be_hidden()
