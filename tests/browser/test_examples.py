"""A lesson's examples, edited and run in the page."""

from playwright.sync_api import expect

from browser.pages import STORED, press


def test_an_example_runs_with_its_earlier_cells_and_can_be_changed(visit, small):
    page = visit(small + "learn/1-arrays/")
    example = page.locator(".ed-example")
    verdict = example.locator(".ed-verdict")

    def run(code):
        example.locator(".ace_editor").click()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(code)
        press(example, "Run")

    press(example, "Edit and run")
    press(example, "Run")
    expect(verdict).to_contain_text("[2 4]")
    run("x[0] = 7\nx.sum() / 2")
    expect(verdict).to_contain_text("4.5")
    run("print('<b>', x)\ny")
    expect(verdict).to_contain_text("Line 2: NameError")
    expect(verdict).to_contain_text("<b> [1 2]")
    press(example, "Start again")
    press(example, "Run")
    expect(verdict).to_contain_text("[2 4]")
    assert [key for key in page.evaluate(STORED) if "/device/" not in key] == []
