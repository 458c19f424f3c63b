from playwright.sync_api import expect

from .pages import MOCK, SHORT, answer, part, press, write_code


def test_a_paper_from_the_start_to_the_report(visit, small):
    page = visit(small + "practice/sit/")
    page.get_by_role("link", name="USAAIO 2030 Round 1").click()
    expect(page.get_by_label("Minutes")).to_have_value("30")
    press(page, "Start the clock")
    part(page, "1.1").get_by_label("Two.").check()
    expect(answer(page, "1.2", "1,500")).to_contain_text("Do you mean")
    expect(answer(page, "1.2", "0.5")).to_be_empty()
    expect(answer(page, "1.3", "3x")).to_be_empty()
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
    expect(total).to_have_text(["Whole paper", "11 of 22 (1 to mark)", "0 of 5 (1 to mark)"])
    page.get_by_label("Paste the output").fill('{"usaaio/2030/round-1/2#2.2": true}')
    press(page, "Enter the results")
    part(page, "1.4").get_by_text("Solution", exact=True).click()
    page.get_by_label("The others.").check()
    page.reload()
    expect(total).to_have_text(["Whole paper", "18 of 22", "3 of 5"])
    expect(page.locator(".ed-report tr", has_text="Probability")).to_contain_text("2 of 2")


def test_sections_have_their_own_clocks_and_a_mock_hides_until_it_is_sat(visit, small):
    page = visit(small + "practice/")
    expect(page.locator(".ed-card")).to_have_count(3)
    page.goto(small + MOCK)
    expect(part(page, "1.1")).to_be_hidden()
    page.clock.install()
    page.goto(small + "practice/sit/?paper=usaaio/2030/mock-1")
    press(page, "Start the clock")
    expect(part(page, "1.1")).to_contain_text("Run is off")
    expect(part(page, "2.1")).to_have_count(0)
    page.clock.fast_forward("01:00:01")
    expect(page.locator("#tool")).to_contain_text("This one has 75 minutes")
    press(page, "Start the clock")
    expect(part(page, "2.1")).to_be_visible()
    expect(part(page, "1.1")).to_have_count(0)
    page.clock.fast_forward("01:15:01")
    expect(page.locator(".ed-report")).to_be_visible()
    page.goto(small + "practice/")
    expect(page.locator(".ed-card")).to_have_count(5)
