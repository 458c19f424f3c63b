"""The boxes for a short answer. `tests/js/grade.test.js` has the spellings."""

from playwright.sync_api import expect

from .pages import SHORT, part

NAMED = """async (stored) => {
  const { inputFor } = await import("../../../../assets/editorial/practice/inputs.js");
  const spec = { mode: "number", answer: [4, 5], names: ["F_2", "F_3"] };
  window.input = inputFor(document.body, spec, "id", (text) => (window.saved = text), () => {});
  document.querySelector("article").prepend(input.element);
  input.write(stored);
}"""


def test_the_answer_is_shown_as_it_was_read(visit, small):
    page = visit(small + SHORT)
    box, reading = (part(page, "1.3").locator(css) for css in ("input", ".ed-reading"))
    readings = {"-(x+1)^2": "−(x+1)2", "1-(x-1)": "1−(x−1)", "2x*-3": "2⋅x⋅(−3)", "(1+x)/2": "1+x2"}
    for typed, shown in readings.items():
        box.fill(typed)
        expect(reading.locator("math")).to_have_text(shown)
    page.reload()
    expect(reading.locator("mfrac > *")).to_have_text(["1+x", "2"])
    box.fill("<b>")
    expect(reading).to_be_empty()


def test_named_values_have_a_box_each(visit, small):
    page = visit(small + SHORT, permissions=["clipboard-write"])
    page.evaluate(NAMED, "(1, 2)")
    first, second = (page.get_by_role("textbox", name=name) for name in ("F_2", "F_3"))
    expect(second).to_have_value("2")
    page.evaluate("navigator.clipboard.writeText('F3=5, F2=4')")
    first.press("ControlOrMeta+A")
    first.press("ControlOrMeta+V")
    expect(first).to_have_value("4")
    expect(second).to_have_value("5")
    assert page.evaluate("saved") == "F_2 = 4; F_3 = 5"


def test_a_verdict_under_the_edge_of_the_screen_comes_into_view(visit, small):
    page = visit(small + SHORT, viewport={"width": 360, "height": 400})
    box = part(page, "1.3").get_by_role("textbox")
    box.fill("7")
    box.evaluate("(box) => box.scrollIntoView({block: 'end'})")
    box.press("Enter")
    expect(part(page, "1.3").get_by_text("Not yet.")).to_be_in_viewport()
