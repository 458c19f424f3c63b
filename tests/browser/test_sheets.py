from playwright.sync_api import expect

from .pages import press
from .test_print import printed

SHEET = "practice/sheet/"


def test_a_link_opens_on_the_problems_and_a_coach_can_change_them(visit, small):
    page = visit(small + SHEET + "?paper=usaaio/2030/round-1")
    head = page.locator(".ed-sheet-head")
    expect(head).to_contain_text("USAAIO 2030 Round 1")
    expect(head).to_contain_text("6 parts. Total: 27 points.")
    expect(page.get_by_label("Show")).to_be_hidden()
    press(page, "Change this sheet")
    page.get_by_label("1.2").uncheck()
    page.get_by_label("Title").fill("<b>Week 3</b>")
    page.reload()
    expect(head).to_contain_text("<b>Week 3</b>5 parts. Total: 24 points.")
    expect(page.locator(".ed-sheet .ed-part")).to_have_count(5)
    expect(page.locator(".ed-background")).to_contain_text("do not answer")
    page.get_by_label("Show").select_option("yes")
    expect(page.get_by_text("Aardvarks")).to_be_visible()
    assert "Change this sheet" not in " ".join(printed(page))

    student = visit(page.get_by_text("The link for students").evaluate("(link) => link.href"))
    expect(student.locator(".ed-sheet-head h2")).to_have_text("<b>Week 3</b>")
    expect(student.locator(".ed-sheet")).not_to_contain_text("Aardvarks")
    expect(student.get_by_label("Show")).to_be_hidden()


def test_a_later_part_prints_with_what_it_needs_and_nothing_after_it(visit, real):
    page = visit(real + SHEET + "?parts=usaaio/2026/round-1/2:2.3&parts=usaaio/2025/round-1/3:3.9")
    expect(page.locator(".ed-sheet .ed-part")).to_have_count(2)
    expect(page.locator(".ed-sheet .ed-setting")).to_have_count(2)
    text = "".join(page.locator(".ed-sheet").text_content().split())
    assert "(1,\N{MINUS SIGN}2,3)" in text and "(\N{MINUS SIGN}1,\N{MINUS SIGN}4,6)" in text
    assert "Answer only Part 2.3" in printed(page)[0]


def test_a_result_is_given_unless_it_follows_from_an_asked_part(visit, real):
    fibonacci = real + SHEET + "?parts=usaaio/2025/round-1/1:"
    page = visit(fibonacci + "1.8")
    expect(page.locator(".ed-background", has_text="1.7 A formula")).to_contain_text(
        "use its answer"
    )
    page.goto(fibonacci + "1.6,1.8")
    expect(page.locator(".ed-sheet .ed-part")).to_have_count(2)
    expect(page.locator(".ed-sheet")).not_to_contain_text("use its answer")


def test_a_fold_of_a_statement_prints_only_with_the_solutions(visit, real):
    address = real + SHEET + "?parts=usaaio/2026/round-1/7:7.1"
    page = visit(address)
    expect(page.locator(".ed-sheet")).to_contain_text("The output must have the shape")
    assert "original" not in " ".join(printed(page))
    page.goto(address + "&solutions=yes")
    expect(page.get_by_text("The original does not fix the type")).to_be_visible()


def test_the_key_of_a_whole_paper_is_one_page(visit, real):
    page = visit(real + SHEET + "?paper=usaaio/2026/round-1&solutions=key")
    expect(page.locator(".ed-key-line", has_text="2.3").first).to_contain_text("5 pt B")
    [text] = printed(page)
    assert "USAAIO 2026 Round 1: key" in text and "25,557,032" in text


def test_the_chooser_opens_on_a_real_paper_and_names_parts_and_primers(visit, small):
    page = visit(small + SHEET)
    papers = page.get_by_label("Choose parts from")
    expect(papers).to_have_value("usaaio/2030/round-1")
    expect(page.get_by_role("checkbox", name="1.2 A number")).to_be_visible()
    papers.select_option("learn")
    page.get_by_role("checkbox", name="1.1 Start").check()
    expect(page.locator(".ed-problem-title small")).to_have_text("Learn, Primer 1")
