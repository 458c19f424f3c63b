"""The maths, and one use of each tool, in Firefox and WebKit."""

import re
from collections import defaultdict

import pytest
from browser.pages import SHORT
from sandbox import ROOT, shares
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from .engines import PATIENCE, Reader, firefox, webkit
from .views import CALL, Fault, View, pages_of, summary

pytestmark = pytest.mark.slow

SHARES = 4
EXPORT = ROOT / "tests/fixtures/progress-1.json"
PAPER = "?paper=usaaio/2030/round-1"
FRAME = "document.querySelector('iframe')"
LOAD = f"return new Promise((onload) => Object.assign({FRAME}, {{onload, src: arguments[0]}}))"


@pytest.fixture(params=[firefox, webkit])
def driver(request):
    with request.param() as driver:
        driver.set_window_size(1500, 1000)
        WebDriverWait(driver, PATIENCE).until(
            lambda _: driver.execute_script("return innerWidth") > 1400
        )
        driver.set_script_timeout(PATIENCE)
        yield driver


def call_in_frame(driver, name):
    driver.switch_to.frame(0)
    result = driver.execute_script(f"return ({CALL})(arguments)", name)
    driver.switch_to.default_content()
    return result


def layout_faults(driver, address):
    driver.execute_script(LOAD + ".then(() => null)", address)
    call_in_frame(driver, "unfold")
    found = defaultdict(list)
    for width in (360, 1400):
        driver.execute_script(f"{FRAME}.width = {width}")
        for fault in call_in_frame(driver, "inspectLayout"):
            found[Fault(**fault)].append(View(width, "light"))
    return found


@pytest.mark.parametrize("share", shares(SHARES))
def test_every_page_with_maths_is_laid_out_right(driver, site, built, share):
    driver.get(site + "../inspector/frame.html")
    urls = pages_of(built, holding="<math")[share::SHARES]
    assert urls
    lines = [line for url in urls for line in summary(url, layout_faults(driver, site + url))]
    if lines:
        pytest.fail("\n".join(lines), pytrace=False)


def test_a_floated_formula_is_found(driver, site):
    driver.get(site + "../inspector/frame.html")
    assert layout_faults(driver, site + "usaaio/2026/round-1/2-projection/") == {}
    formula = f"{FRAME}.contentDocument.querySelector('.ed-question math:not([display=block])')"
    driver.execute_script(f"{formula}.outerHTML = `<span class=inline>${{{formula}.outerHTML}}`")
    assert "formula" in {fault["kind"] for fault in call_in_frame(driver, "inspectLayout")}


def part(label):
    return f'//*[@data-part="{label}"]'


def type_answer(reader, label, text):
    box = reader.find(f"{part(label)}//input[not(@type) or @type='text']")
    box.clear()
    box.send_keys(text, Keys.ENTER)


def answer_a_choice(reader):
    reader.open(SHORT)
    reader.field("Two.").click()
    reader.press("Check", part("1.1"))
    reader.sees("Right", part("1.1"))


def answer_a_number(reader):
    reader.open(SHORT)
    type_answer(reader, "1.2", "0.5")
    reader.sees("Right", part("1.2"))


def search(reader):
    reader.open("")
    reader.find("//input[@aria-label='Search']").send_keys("chain rule")
    reader.press("Short answers", "//*[@role='dialog']")
    reader.sees("Which is even?")


def find_a_problem(reader):
    reader.open("practice/")
    reader.choose("Topic", "Probability")
    reader.press("Short answers")
    reader.sees("Which is even?")


def sit_a_paper(reader):
    reader.open("practice/sit/" + PAPER)
    reader.press("Start the clock")
    type_answer(reader, "1.2", "0.5")
    reader.driver.execute_script("window.confirm = () => true")
    reader.press("Finish")
    reader.sees("3 of 22")


def drill(reader):
    reader.open("practice/drill/")
    question = reader.find("//*[@class='ed-question']/p[last()]").text
    type_answer(reader, "1.1", str(sum(map(int, re.findall(r"\d+", question)))))
    reader.press("Next question")
    reader.sees("1 of 1 solved")


def review(reader):
    import_progress(reader)
    reader.open("")
    reader.press("review")
    reader.sees("Question 1")


def make_a_plan(reader):
    reader.open("practice/plan/")
    # Each browser has its own way to type a date.
    enter = """arguments[0].valueAsNumber = Date.now() + 60 * 864e5;
      for (const type of ["input", "change"])
        arguments[0].dispatchEvent(new Event(type, {bubbles: true}));"""
    reader.driver.execute_script(enter, reader.field("date"))
    reader.sees("Arrays")


def make_a_sheet(reader):
    reader.open("practice/sheet/" + PAPER)
    reader.sees("Which is even?")
    reader.press("Change this sheet")
    reader.choose("Show", "solutions")
    reader.sees("Aardvarks")


def import_progress(reader):
    reader.open("practice/progress/")
    reader.upload(EXPORT)
    reader.sees("Imported")


def report_on_a_class(reader):
    reader.open("practice/class/")
    reader.upload(EXPORT)
    reader.sees("<b>Student</b>")


FLOWS = [
    answer_a_choice,
    answer_a_number,
    search,
    find_a_problem,
    sit_a_paper,
    drill,
    review,
    make_a_plan,
    make_a_sheet,
    import_progress,
    report_on_a_class,
]


def test_each_tool_works(driver, small, subtests):
    for flow in FLOWS:
        with subtests.test(flow.__name__):
            flow(Reader(driver, small))
        driver.execute_script("localStorage.clear()")
