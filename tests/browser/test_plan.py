"""The plan's page. Its rules are tested in tests/js/plan.test.js."""

from playwright.sync_api import expect

from .pages import SHORT, answer


def test_a_plan_is_kept_and_follows_the_students_work(visit, small):
    page = visit(small, "delete URLSearchParams.prototype.size")  # as in Safari 16
    page.clock.set_fixed_time("2030-01-01T12:00:00")
    page.goto(small + "practice/plan/")
    page.get_by_label("Its date").fill("2030-01-29")
    tasks = page.locator(".ed-plan > ul li")
    papers = ["Sit USAAIO 2030 Round 1", "Sit USAAIO 2030 Mock 1"]
    expect(tasks).to_contain_text(["Study Arrays", *papers])
    expect(page.locator(".ed-plan h2").last).to_contain_text("Week 4")

    page.goto(small + SHORT)
    answer(page, "1.2", "7")
    page.goto(small + "practice/plan/")
    expect(tasks.first).to_contain_text("Try again: Short answers, part 1.2")
    page.get_by_label("Hours a week").fill("2")
    expect(page.get_by_role("alert")).to_contain_text("Mock 1 takes 2 h 15 min in one go")
    for date in ("2030-01-01", "2040-01-01"):
        page.get_by_label("Its date").fill(date)
        expect(page.get_by_role("alert")).to_contain_text("after today, and within two years")
