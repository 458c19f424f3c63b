"""The real site, as a reader meets it."""

import gzip
import re

import pytest
from playwright.sync_api import expect
from sandbox import ROOT

from .pages import CODE, SHORT, answer, part, press, write_code

FIRST = "usaaio/2026/round-1/1-ml-concepts/"
SECOND = "usaaio/2024/round-1/2-linear-regression/"
TOOLS = ["", "plan/", "progress/", "class/", "sit/", "sheet/?paper=usaaio/2030/round-1"]
UNFOLD = "document.querySelectorAll('details').forEach((fold) => { fold.open = true; })"


def serious(page):
    page.add_script_tag(path=ROOT / "node_modules/axe-core/axe.min.js")
    found = page.evaluate("axe.run(document, {resultTypes: ['violations']})")["violations"]
    worst = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in worst]


def test_folds_maths_and_figures_need_no_javascript(visit, real):
    page = visit(real + FIRST, java_script_enabled=False)
    solution = part(page, "1.2").locator(".ed-fold-solution")
    expect(solution.locator(".ed-answer")).to_be_hidden()
    solution.locator("summary").first.click()
    expect(solution.locator(".ed-answer")).to_contain_text("B")
    top, bottom = (solution.locator(f"mfrac > :nth-child({n})").first for n in (1, 2))
    assert top.bounding_box()["y"] < bottom.bounding_box()["y"]
    expect(solution.locator("figure img:visible").first).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_theme_has_its_own_figures(visit, real, scheme):
    page = visit(real + FIRST, color_scheme=scheme)
    page.evaluate(UNFOLD)
    image = page.locator("figure img:visible").first
    image.scroll_into_view_if_needed()
    expect(image).not_to_have_js_property("naturalWidth", 0)
    assert ("dark" in image.get_attribute("src")) == (scheme == "dark")


def test_a_checked_number_shows_its_evidence_and_leads_to_its_cell(visit, real):
    page = visit(real + FIRST)
    page.evaluate(UNFOLD)
    claim = page.locator(".ed-claim", has_text="0.991").first
    claim.focus()
    expect(page.locator("#evidence")).to_contain_text("np.mean(lazy == ill)")
    page.keyboard.press("Enter")
    expect(page.locator(":target")).to_contain_text("lazy =")


def test_code_can_be_copied(visit, real):
    page = visit(real + FIRST, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate(UNFOLD)
    cell = page.locator(".highlight").first
    cell.get_by_title("Copy to clipboard").click()
    assert page.evaluate("navigator.clipboard.readText()") == cell.locator("code").inner_text()


def test_a_page_loads_nothing_that_grows_with_the_site(visit, real):
    page = visit(real + FIRST)
    page.wait_for_load_state("networkidle")
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert [name for name in loaded if name.endswith(".json") or real + "search/" in name] == []


def test_a_tool_asks_for_the_catalog_once_and_before_its_modules_have_come(visit, small):
    page, held = visit(small), []
    page.route("**/practice/dom.js", lambda route: held.append(route))
    with page.expect_request("**/catalog.json"), page.expect_request("**/practice/dom.js"):
        page.goto(small + "practice/", wait_until="commit")
    expect(page.locator("#tool")).to_be_empty()
    held[0].continue_()
    expect(page.locator(".ed-chip").first).to_be_visible()
    assert (
        page.evaluate("(name) => performance.getEntriesByName(name).length", small + "catalog.json")
        == 1
    )


@pytest.mark.parametrize("tool", ["", "drill/", "sit/", "plan/", "class/"])
def test_a_tool_names_in_advance_every_module_that_it_imports(visit, small, tool):
    page = visit("about:blank")
    named, asked = set(), set()

    def without_preloads(route):
        html, link = route.fetch().text(), r'<link rel="modulepreload" href=".*/(.*)">'
        named.update(re.findall(link, html))
        route.fulfill(body=re.sub(link, "", html), content_type="text/html")

    page.route(f"{small}practice/{tool}", without_preloads)
    page.route("**/catalog.json", lambda route: route.fulfill(body="?"))  # so the tool stops there
    page.route(
        "**/editorial/practice/*.js",
        lambda route: (asked.add(route.request.url.rpartition("/")[2]), route.continue_()),
    )
    page.goto(f"{small}practice/{tool}")
    expect(page.get_by_text("could not be loaded")).to_be_visible()
    assert named == asked


def test_our_script_is_small_and_python_waits_for_run(visit, real, built):
    page = visit(real + SECOND)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    ours = [built / name.removeprefix(real) for name in loaded if "/assets/editorial/" in name]
    assert not [file for file in ours if "runtime" in file.parts]
    assert sum(len(gzip.compress(f.read_bytes())) for f in ours if f.suffix == ".js") < 30_000


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, real, small, scheme):
    page = visit(real + FIRST, color_scheme=scheme)
    page.evaluate(UNFOLD)
    assert serious(page) == []
    for address in [real, *(f"{small}practice/{tool}" for tool in TOOLS)]:
        page.goto(address, wait_until="networkidle")
        assert serious(page) == []
    page.goto(small + SHORT)
    answer(page, "1.2", "3")
    assert serious(page) == []
    page.goto(small + CODE)
    write_code(page, "2.1", "def double(x):  # twice\n    return 2 * x, 'text'")
    assert serious(page) == []
    page.goto(f"{small}practice/sit/?paper=usaaio/2030/round-1")
    for step, sign in (("Start the clock", ".ed-clock"), ("Finish", ".ed-report")):
        press(page, step)
        page.locator(sign).wait_for()
        assert serious(page) == []
