"""A lesson's examples, edited and run in the page."""

from playwright.sync_api import expect

from browser.pages import STORED, press
from editorial.publish.addresses import Addresses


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


RUN_ALL = """async (url) => {
  const [site, { run }] = await Promise.all(
    ["site", "python"].map((name) => import(`./assets/editorial/practice/${name}.js`)));
  const results = [];
  for (const place of (await site.pageAt(url)).querySelectorAll(".ed-example")) {
    const { code, setup } = JSON.parse(place.dataset.example);
    const { message, printed } = await run(["try_out", code, setup]);
    const quoted = place.previousElementSibling.closest(".ed-output")?.textContent ?? printed;
    results.push([url, message + printed, quoted]);
  }
  return results;
}"""


def test_each_real_example_prints_in_the_browser_what_its_page_quotes(visit, real, real_site):
    page, lessons = visit(real), (own for own in real_site.primers if not own.notebook)
    found = [row for own in lessons for row in page.evaluate(RUN_ALL, Addresses().of(own.path))]
    assert len(found) > 100
    assert [row for row in found if row[1].split() != row[2].split()] == []
