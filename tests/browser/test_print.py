"""What reaches the paper, read from a real PDF."""

import pytest
from pypdfium2 import PdfDocument
from pypdfium2.raw import FPDF_PAGEOBJ_TEXT as TEXT

from .pages import MOCK, SHORT, STORED, part, press

FIRST = "usaaio/2026/round-1/1-ml-concepts/"
OPEN = "[...document.querySelectorAll('.ed-fold[open] > summary')].map((s) => s.textContent)"
# A headless browser has no dialog, so the test prints when the page asks for one.
NOTE_PRINT = "window.print = () => { window.asked = true; }"


def printed(page):
    """The text of each sheet."""
    return [sheet.get_textpage().get_text_range() for sheet in PdfDocument(page.pdf(format="A4"))]


def choose(page, name):
    page.evaluate("window.asked = false; document.querySelector('.ed-print').open = true")
    press(page, name)
    page.wait_for_function("window.asked")


def test_a_print_holds_what_is_open_and_stores_nothing(visit, small):
    page = visit(small + SHORT)
    text = " ".join(printed(page))
    assert "Which is even?" in text
    assert not [word for word in ("wombats", "Aardvarks", "Hint", "Progress") if word in text]
    assert page.evaluate(OPEN) == page.evaluate(STORED) == []
    part(page, "1.1").get_by_text("Hint", exact=True).click()
    text = " ".join(printed(page))
    assert "wombats" in text and "Aardvarks" not in text


def test_the_print_control_leaves_the_page_as_it_was(visit, small):
    page = visit(small + SHORT, NOTE_PRINT)
    part(page, "1.1").get_by_text("Hint", exact=True).click()
    part(page, "1.1").get_by_role("radio").first.check()
    stored = page.evaluate(STORED)
    choose(page, "Problems only")
    text = " ".join(printed(page))
    assert text.count("Which is even?") == 1 and "Two." in text and "wombats" not in text
    choose(page, "With solutions")
    text = " ".join(printed(page))
    assert text.count("Which is even?") == 1 and "Aardvarks" in text and "Cut it" in text
    assert "Aardvarks" not in " ".join(printed(page))
    assert (page.evaluate(OPEN), page.evaluate(STORED)) == (["Hint"], stored)
    assert part(page, "1.1").get_by_role("radio").first.is_checked()


def test_a_closed_mock_prints_none_of_its_parts(visit, small):
    page = visit(small + MOCK)
    text = " ".join(printed(page))
    assert "This is a mock" in text and "Platypus" not in text
    assert page.evaluate(STORED) == []


def test_the_sheet_tool_prints(visit, small):
    page = visit(small + "practice/sheet/?paper=usaaio/2030/round-1&solutions=yes")
    page.get_by_text("Aardvarks").wait_for()
    text = " ".join(printed(page))
    assert "Which is even?" in text and "Aardvarks" in text


@pytest.mark.parametrize("by_control", [False, True])
def test_the_dark_theme_prints_as_the_light_one_does(visit, real, by_control):
    pictures = []
    for scheme in ("light", "dark"):
        page = visit(real + FIRST, NOTE_PRINT, color_scheme=scheme)
        if by_control:
            choose(page, "With solutions")
        else:
            part(page, "1.1").locator(".ed-fold-solution > summary").click()
        sheets = PdfDocument(page.pdf(page_ranges="1-3", print_background=True))
        pictures.append([sheet.render(scale=0.5).to_pil() for sheet in sheets])
    assert pictures[0] == pictures[1]
    colours = {colour for sheet in pictures[1] for _, colour in sheet.getcolors(2**24)}
    assert {(0xD5, 0x5E, 0x00), (255, 255, 255)} <= colours  # a figure's orange, and paper


def test_no_sheet_is_half_empty_or_ends_in_a_heading(visit, real):
    page = visit(real + FIRST, NOTE_PRINT)
    headings = page.locator("article :is(h2, summary, .ed-step, .ed-box-title)").all_text_contents()
    choose(page, "With solutions")
    *sheets, _ = PdfDocument(page.pdf(format="A4"))
    assert len(sheets) > 10
    for sheet in sheets:
        lowest = min(drawn.get_bounds()[1] for drawn in sheet.get_objects([TEXT], max_depth=1))
        assert lowest < sheet.get_height() / 2
        last = sheet.get_textpage().get_text_bounded(top=lowest + 12).strip()
        assert last not in {heading.strip("¶") for heading in headings}
