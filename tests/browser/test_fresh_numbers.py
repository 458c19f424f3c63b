"""Templates on their page, in the drill, in the review and in a fresh paper."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from .pages import BANK, SHORT, answer, let_days_pass, part, press

SHIFTS = """window.shift = 0; new PerformanceObserver((list) => list.getEntries().forEach(
  (entry) => (shift += entry.value))).observe({type: "layout-shift", buffered: true})"""
HAS_LOADED = (
    "(end) => performance.getEntriesByType('resource').some(({name}) => name.endsWith(end))"
)


def numbers(scope):
    text = scope.locator(".ed-question > p").last.inner_text()
    return [int(number) for number in re.findall(r"\d+", text)]


def requests_of(page):
    seen = []
    page.on("request", lambda request: seen.append(request.url))
    return seen


def test_new_numbers_on_the_page(visit, small):
    page = visit("about:blank")
    requests = requests_of(page)
    page.goto(small + BANK)
    own = part(page, "1.1")
    first = numbers(own)
    own.get_by_text("Solution", exact=True).click()
    assert not [url for url in requests if url.endswith(".json")]

    press(own, "New numbers")
    expect(own.locator(".ed-question")).not_to_contain_text("Add {} and {}.".format(*first))
    expect(own.get_by_role("button", name="New numbers")).to_be_focused()
    expect(own.get_by_text("the primer")).to_be_hidden()
    second = numbers(own)
    # The solution that was read is that of other numbers.
    expect(answer(page, "1.1", str(sum(second)))).to_contain_text("Right")
    expect(own.get_by_label("Progress")).to_have_value("alone")

    page.reload()
    expect(own.get_by_role("textbox")).to_have_value(str(sum(second)))
    assert numbers(own) == second
    own.get_by_text("Solution", exact=True).click()
    own.get_by_text("the primer").click()
    expect(page).to_have_url(small + "learn/1-arrays/")


def test_a_drill_by_keyboard(visit, small):
    page = visit(small + "practice/drill/")
    heading, keys = page.locator("#tool h2"), page.keyboard
    expect(heading).to_have_text("Question 1 difficulty 1 of 5")
    first = numbers(page)
    page.reload()
    assert numbers(page) == first
    page.wait_for_function(HAS_LOADED, arg="part-1-2.json")
    requests = requests_of(page)

    answer(page, "1.1", str(sum(first)))
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    keys.press("Enter")
    expect(heading).to_have_text("Question 2 difficulty 3 of 5 · 1 of 1 solved")
    expect(part(page, "1.2").get_by_role("radio").first).to_be_focused()
    is_first = str(max(numbers(page))) in page.locator(".ed-question .ed-item").first.inner_text()
    keys.press("Space" if is_first else "ArrowDown")
    keys.press("Enter")
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    keys.press("Enter")
    expect(heading).to_contain_text("2 of 2 solved")
    expect(part(page, "1.1").get_by_role("textbox")).to_be_focused()
    assert numbers(page) != first
    # Each question was fetched before it was wanted.
    assert [url for url in requests if not url.endswith(".woff2")] == []

    page.get_by_text("Topics: all").click()
    page.get_by_label("Convexity").check()
    expect(page).to_have_url(small + "practice/drill/?topics=convexity")
    other = visit(page.url)
    press(other, "Skip")
    expect(other.locator("#tool h2")).to_have_text("Question 2 difficulty 3 of 5 · 0 of 1 solved")


def test_what_was_missed_comes_back_and_the_home_page_says_so(visit, small):
    page = visit("about:blank", SHIFTS)
    requests = requests_of(page)
    page.goto(small, wait_until="networkidle")
    welcome = page.locator(".ed-welcome")
    expect(welcome).to_be_hidden()
    assert not [url for url in requests if "/practice/" in url or "catalog" in url]

    page.goto(small + BANK)
    missed = numbers(part(page, "1.1"))
    expect(answer(page, "1.1", "0")).to_have_attribute("data-status", "wrong")
    page.goto(small + SHORT)
    expect(answer(page, "1.2", "7")).to_have_attribute("data-status", "wrong")
    page.goto(small)
    expect(welcome).to_contain_text("Your next review is on")
    expect(welcome).to_contain_text("You stopped at 1.2 A number, in Short answers")
    assert page.evaluate("shift") == 0

    let_days_pass(page, 1)
    page.reload()
    page.get_by_role("link", name="review 2 parts").click()
    expect(page.locator("#tool h2")).to_have_text("Question 1 of 2")
    assert numbers(page) != missed
    answer(page, "1.1", str(sum(numbers(page))))
    press(page, "Next question")
    expect(page.locator(".ed-setting")).to_be_visible()
    expect(part(page, "1.2").get_by_role("textbox")).to_be_empty()
    answer(page, "1.2", "1/2")
    press(page, "Next question")
    expect(page.locator("#tool h2")).to_have_text("Done: 2 of 2 solved")
    expect(page.locator("#tool")).to_contain_text("The next part comes back on")
    expect(page.locator("#tool")).not_to_contain_text("Still due")

    for days, words in ((2, "Nothing is due"), (1, "Question 1 of 2")):
        let_days_pass(page, days)
        page.reload()
        expect(page.locator("#tool h2")).to_have_text(words)


def test_a_class_sits_the_same_fresh_paper(visit, small):
    page = visit(small + "practice/sit/")
    expect(page.locator("#tool").get_by_role("link")).to_have_text(
        ["A fresh paper", "USAAIO 2030 Round 1", "USAAIO 2030 Mock 1"]
    )
    page.get_by_role("link", name="A fresh paper").click()
    expect(page.get_by_text("20 questions, 150 points.")).to_be_visible()
    query = parse_qs(urlsplit(page.url).query)
    assert len(set(query["question"])) == 20 and query["minutes"] == ["60"]

    papers = []
    for student in (visit(page.url), page):
        press(student, "Start the clock")
        expect(student.locator(".ed-question")).to_have_count(20)
        papers.append(student.locator(".ed-question").all_inner_texts())
    assert papers[0] == papers[1] and len(set(papers[0])) == 20

    sums = part(page, "1.1")
    for index, error in enumerate([0, 1, 0]):
        sums.nth(index).get_by_role("textbox").fill(str(sum(numbers(sums.nth(index))) + error))
    missed = numbers(sums.nth(1))
    press(page, "Finish")
    expect(page.locator(".ed-total")).to_have_text("Total: 10 of 150")
    page.locator(".ed-report p", has_text="Missed").get_by_role("link").click()
    expect(sums.nth(1)).to_be_in_viewport()
    expect(sums.nth(1).locator(".ed-answer")).to_have_text(f"Answer: {sum(missed)}")


def test_the_home_page_knows_work_that_was_stored_in_format_1(visit, small):
    key, mark = "editorial.1/marks/usaaio/2030/round-1/1#1.2", '{"status": "missed", "at": 1}'
    page = visit(small)
    page.evaluate(f"localStorage.setItem('{key}', '{mark}')")
    page.reload()
    expect(page.locator(".ed-welcome")).to_contain_text("review 1 part")
