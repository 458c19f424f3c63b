from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from .pages import MOCK, SHORT, answer, part, press, write_code

pytestmark = pytest.mark.slow

SIT = "practice/sit/?paper=usaaio/2030/round-1"


def test_a_paper_from_the_start_to_the_report(visit, small):
    page = visit(small + "practice/sit/")
    page.get_by_role("link", name="USAAIO 2030 Round 1").click()
    expect(page.get_by_label("Minutes")).to_have_value("30")
    press(page, "Start the clock")
    part(page, "1.1").get_by_label("Two.").check()
    expect(answer(page, "1.2", "1,500")).to_contain_text("Do you mean")
    expect(answer(page, "1.2", "0.5")).to_be_empty()
    expect(answer(page, "1.3", "3x")).to_be_empty()
    part(page, "1.4").get_by_role("textbox").fill("Squares.")
    write_code(page, "2.1", "def double(x): return x + x")
    press(page, "Run")
    expect(part(page, "2.1").locator(".ed-verdict")).to_contain_text("checked when you finish")
    expect(page.locator(".ed-fold")).to_have_count(0)

    other = page.context.new_page()
    other.goto(small + SHORT)
    expect(other.get_by_role("alert")).to_contain_text("held back")
    expect(other.locator(".ed-fold:visible")).to_have_count(0)
    other.close()

    page.reload()
    expect(part(page, "1.1").get_by_label("Two.")).to_be_checked()
    expect(page.get_by_role("timer")).to_contain_text("0:2")
    press(page, "Finish")
    total = page.locator(".ed-report tr", has_text="Whole paper").locator("td")
    expect(total).to_have_text(["Whole paper", "11 of 22", "0 of 5 (1 to mark)"])
    expect(page.locator(".ed-report p", has=page.get_by_role("link"))).to_have_text(
        ["Missed: 1.3", "Left to mark: 1.4", "0 until you enter the notebook's results: 2.2"]
    )
    expect(part(page, "2.1").locator(".ed-handed")).to_have_text("def double(x): return x + x")
    expect(page.locator(".ed-part").get_by_role("textbox")).to_have_count(0)
    page.get_by_role("link", name="1.4", exact=True).click()
    expect(part(page, "1.4").get_by_text("Squares.")).to_be_in_viewport()
    page.get_by_label("Paste the output").fill('{"usaaio/2030/round-1/2#2.2": true}')
    press(page, "Enter the results")
    part(page, "1.4").get_by_text("Solution", exact=True).click()
    page.get_by_label("The others.").check()
    page.reload()
    expect(total).to_have_text(["Whole paper", "18 of 22", "3 of 5"])
    expect(page.locator(".ed-report tr", has_text="Probability")).to_contain_text("2 of 2")


def test_sections_have_their_own_clocks_and_a_mock_hides_until_it_is_sat(visit, small):
    page = visit(small + "practice/")
    expect(page.locator(".ed-card")).to_have_count(4)
    page.goto(small + MOCK)
    expect(part(page, "1.1")).to_be_hidden()
    page.clock.install()
    page.goto(small + "practice/sit/?paper=usaaio/2030/mock-1")
    press(page, "Start the clock")
    expect(part(page, "1.1")).to_contain_text("Run is off")
    expect(part(page, "2.1")).to_have_count(0)
    page.clock.fast_forward("01:00:01")
    expect(page.get_by_role("alert")).to_contain_text("Time is up")
    expect(page.locator("#tool")).to_contain_text("This one has 75 minutes")
    press(page, "Start the clock")
    expect(part(page, "2.1")).to_be_visible()
    expect(part(page, "1.1")).to_have_count(0)
    part(page, "2.1").get_by_role("textbox").fill("Because.")
    page.clock.fast_forward("01:15:01")
    expect(page.locator(".ed-report")).to_be_visible()
    page.goto(small + "practice/")
    expect(page.locator(".ed-card")).to_have_count(6)


def test_the_time_runs_out_with_the_network_cut(visit, small):
    page = visit(small + SHORT)
    answer(page, "1.3", "2x")
    page.clock.install()
    page.goto(small + SIT)
    press(page, "Start the clock")
    page.goto(small + SIT)
    answer(page, "1.2", "1/2")
    answer(page, "1.3", "3x")
    part(page, "2.2").scroll_into_view_if_needed()
    page.context.set_offline(True)
    # The deadline passes between two ticks of the clock, as when a laptop wakes.
    page.evaluate("""() => {
      const { now } = Date;
      Date.now = () => now() + 31 * 60_000;
      document.querySelector('[type=radio][value=B]').click();
    }""")
    expect(page.get_by_role("alert")).to_contain_text("Time is up")
    expect(page.locator(".ed-total")).to_have_text("Total: 3 of 27")
    expect(page.locator(".ed-total")).to_be_in_viewport()
    part(page, "1.1").get_by_text("Solution", exact=True).click()

    page.context.set_offline(False)
    page.clock.fast_forward("32:00")
    page.reload()
    expect(page.locator(".ed-total")).to_have_text("Total: 3 of 27")
    page.goto(small + SHORT)
    for label, status in {"1.2": "alone", "1.3": "missed", "1.4": "missed"}.items():
        expect(part(page, label).get_by_label("Progress")).to_have_value(status)
    page.get_by_label("Two.").check()
    press(part(page, "1.1"), "Check")
    expect(part(page, "1.1")).to_contain_text("because you saw the solution")


def test_code_waits_to_be_marked_until_the_network_is_back(visit, small):
    page = visit(small + SIT)
    press(page, "Start the clock")
    part(page, "2.1").wait_for()
    page.context.set_offline(True)
    part(page, "2.1").get_by_role("textbox").fill("def double(x): return x + x")
    press(page, "Finish")
    page.get_by_role("button", name="Check it again").wait_for()
    expect(page.locator(".ed-total")).to_have_text("Total: 0 of 27 (1 to mark)")
    page.context.set_offline(False)
    press(page, "Check it again")
    expect(page.locator(".ed-total")).to_have_text("Total: 6 of 27")
    visit.problems[:] = [line for line in visit.problems if "DISCONNECTED" not in line]


def test_another_tab_follows_the_finish_and_a_discarded_sitting_leaves_nothing(visit, small):
    page = visit(small + SIT)
    expect(page.locator("#tool")).to_contain_text("Bring a pencil.")
    expect(page.get_by_role("link", name="The paper's notebook")).to_be_visible()
    press(page, "Start the clock")
    answer(page, "1.2", "7")
    press(page, "Discard")
    expect(page.locator("#tool [role=status]")).to_have_text("The sitting was discarded.")
    press(page, "Start the clock")
    expect(part(page, "1.2").get_by_role("textbox")).to_have_value("")
    other = page.context.new_page()
    other.goto(small + SIT)
    answer(other, "1.2", "1/2")
    expect(part(page, "1.2").get_by_role("textbox")).to_have_value("1/2")
    press(page, "Finish")
    expect(other.locator(".ed-total")).to_have_text("Total: 3 of 27")
    other.goto(small + "practice/")
    expect(other.locator(".ed-chip.ed-missed")).to_have_count(5)
    report = page.url
    page.goto(small + SIT)
    press(page, "Start the clock")
    page.goto(report)
    expect(page.get_by_role("timer")).to_be_visible()
    press(page, "Discard")
    page.get_by_role("link", name="Your report of").click()
    press(page, "Discard this sitting")
    expect(other.locator(".ed-chip:not(.ed-none)")).to_have_count(0)


def test_a_list_of_questions_can_be_sat(visit, small):
    parts = ["usaaio/2030/round-1/1#1.3", "learn/1#1.1", "usaaio/2030/round-1/1#9.9"]
    query = urlencode({"question": parts, "minutes": 10}, doseq=True)
    page = visit(f"{small}practice/sit/?{query}")
    expect(page.get_by_role("alert")).to_contain_text("1 question that the site does not have")
    press(page, "Start the clock")
    expect(page.locator("#tool h2")).to_have_text(["Question 1", "Question 2"])
    expect(page.locator(".ed-setting")).to_be_visible()
    answer(page, "1.3", "2x")
    press(page, "Finish")
    page.get_by_label("Your own mark, out of 1").fill("0.5")
    page.keyboard.press("Tab")
    expect(page.locator(".ed-total")).to_have_text("Total: 4.5 of 5")


def test_a_part_of_a_list_comes_with_the_questions_that_it_needs(visit, real):
    page = visit(real + "practice/sit/?question=usaaio/2025/round-1/1%231.8&minutes=5")
    press(page, "Start the clock")
    expect(page.locator(".ed-background", has_text="The rule as a matrix")).to_be_visible()
    expect(page.locator(".ed-part")).to_have_count(1)
    expect(page.locator(".ed-answer, .ed-fold-hint")).to_have_count(0)
    # Its answer is one of two constants, so the box names neither and reads both.
    page.get_by_label("Your formula", exact=True).fill("λ1")
    expect(page.locator(".ed-reading")).to_contain_text("Read as")
