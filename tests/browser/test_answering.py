from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect
from sandbox import ROOT

from editorial.project import Project
from editorial.publish.addresses import Addresses
from editorial.read.variants import first_shown
from editorial.run import record as records

from .pages import CODE, MOCK, SHORT, answer, part, press, write_code


def progress(page, label):
    return part(page, label).get_by_label("Progress")


def test_a_wrong_option_gets_its_own_reason_by_keyboard(visit, small):
    page = visit(small + SHORT)
    choice = part(page, "1.1")
    choice.get_by_role("radio").first.focus()
    for key in ("Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(choice.locator(".ed-verdict")).to_have_text("Not yet. One is left over.")
    expect(choice.locator(".ed-answer")).to_be_hidden()
    for key in ("Shift+Tab", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(choice.locator(".ed-verdict")).to_have_text("Right.")
    expect(progress(page, "1.1")).to_have_value("missed")
    expect(choice).to_contain_text("because you tried another option first")


def test_progress_and_answers_survive_a_reload(visit, small):
    page = visit(small + SHORT)
    expect(answer(page, "1.2", "1,500")).to_contain_text("Do you mean 1500 or 1.500?")
    expect(progress(page, "1.2")).to_have_value("none")
    part(page, "1.2").get_by_text("Hint", exact=True).click()
    expect(answer(page, "1.2", "50 %")).to_have_text("Right.")
    expect(answer(page, "1.3", "x + x")).to_have_text("Right.")
    part(page, "1.4").get_by_text("Solution", exact=True).click()
    for box in part(page, "1.4").get_by_role("checkbox").all():
        box.check()
    page.reload()
    for label, status in {"1.1": "none", "1.2": "hints", "1.3": "alone", "1.4": "alone"}.items():
        expect(progress(page, label)).to_have_value(status)
    expect(part(page, "1.3").get_by_role("textbox")).to_have_value("x + x")


def test_a_verdict_goes_with_an_edit_and_a_review_starts_clean_but_keeps_new_text(visit, small):
    page = visit(small + SHORT)
    box = part(page, "1.2").get_by_role("textbox")
    part(page, "1.2").get_by_text("Solution", exact=True).click()
    verdict = answer(page, "1.2", "1/2")
    expect(verdict).to_have_text("Right.")
    expect(part(page, "1.2")).to_contain_text("because you saw the solution")
    box.press("0")
    expect(verdict).to_be_empty()
    page.clock.install(time=datetime.now() + timedelta(days=1))
    page.reload()
    expect(part(page, "1.2")).to_contain_text("due for review")
    expect(box).to_have_value("")
    box.fill("0.5")
    page.reload()
    expect(box).to_have_value("0.5")
    box.press("Enter")
    expect(answer(page, "1.2", "7")).to_contain_text("so it stays solved")
    expect(progress(page, "1.2")).to_have_value("alone")


def test_the_untouched_starter_is_no_attempt(visit, small):
    page = visit(small + CODE)
    press(part(page, "2.1"), "Run")
    expect(part(page, "2.1").locator(".ed-verdict")).to_contain_text("in place of the starter")
    expect(progress(page, "2.1")).to_have_value("none")


def test_printing_is_not_looking_but_any_other_opening_is(visit, small):
    print_all = """async () => {
      const folds = [...document.querySelectorAll("details:not([open])")];
      for (const [name, open] of [["beforeprint", true], ["afterprint", false]]) {
        dispatchEvent(new Event(name));
        for (const fold of folds) fold.open = open;
        await new Promise((done) => setTimeout(done, 50));
      }
    }"""
    page = visit(small + MOCK)
    page.evaluate(print_all)
    page.reload()
    expect(part(page, "1.1")).to_be_hidden()
    page.goto(small + SHORT)
    page.evaluate(print_all)
    page.pdf()
    answer(page, "1.2", "1/2")
    expect(progress(page, "1.2")).to_have_value("alone")
    # A browser's own search opens a fold like this, with no click.
    part(page, "1.1").locator(".ed-fold-hint").evaluate(
        "(fold) => new Promise((ontoggle) => Object.assign(fold, {ontoggle, open: true}))"
    )
    page.get_by_label("Two.").check()
    press(part(page, "1.1"), "Check")
    expect(progress(page, "1.1")).to_have_value("hints")


def test_code_really_runs(visit, small):
    page = visit(small + CODE)
    page.clock.install()
    coding, verdict = part(page, "2.1"), part(page, "2.1").locator(".ed-verdict")
    attempts = {
        "def double(x): return x * x": "x = array([1, 3])",
        "def double(x): return [2 * v for v in x]": "bans `loops`",
        "def double(x:": "SyntaxError",
        "print('<b>hello</b>')": "<b>hello</b>",
        "input()": "EOFError",
        "def double(x):\n    x *= 0\n    return x": "changed its input `x`",
        "import builtins\nnp.add = builtins.abs = None": "must define `double`",
        "def double(x): return np.add(x, abs(1) * x)\nfor v in (1, 2): double(v)": "it passes here",
    }
    for code, message in attempts.items():
        write_code(page, "2.1", code)
        page.keyboard.press("ControlOrMeta+Enter")
        expect(verdict).to_contain_text(message)
    expect(progress(page, "2.1")).to_have_value("alone")

    endless = "print('so far', end=''); sum(range(10**15))"
    write_code(page, "2.1", endless)
    press(coding, "Run")
    expect(verdict).to_have_text("Running…")
    page.wait_for_timeout(500)
    press(coding, "Stop")
    expect(verdict).to_have_text("Stopped.Your code printed: so far")
    press(coding, "Run")
    expect(verdict).to_have_text("Running…")
    page.clock.fast_forward(21_000)
    expect(verdict).to_contain_text("still running after 20 seconds")
    page.reload()
    expect(coding.get_by_role("textbox")).to_have_value(endless)


@pytest.mark.slow
def test_python_loads_at_the_first_key_and_a_bad_download_can_be_retried(visit, small):
    page = visit(small + CODE)
    page.clock.install()
    coding, verdict = part(page, "2.1"), part(page, "2.1").locator(".ed-verdict")
    held = []
    page.context.route("**/*.wasm", lambda route: held.append(route))
    with page.context.expect_event("request", lambda request: request.url.endswith(".wasm")):
        write_code(page, "2.1", "x = 1")
    expect(coding.locator(".ed-editor").get_by_role("progressbar")).to_be_visible()
    press(coding, "Run")
    press(coding, "Run")
    expect(verdict.get_by_role("progressbar")).to_be_visible()
    page.wait_for_function("document.querySelector('progress').value > 0.1")
    while "nothing arrived for 30 seconds" not in verdict.inner_text():
        assert verdict.get_attribute("data-status") == "waiting"
        page.clock.fast_forward(31_000)
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=503))
    press(coding, "Run")
    expect(verdict).to_contain_text("status 503")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(progress(page, "2.1")).to_have_value("none")
    page.context.unroute("**/*.wasm")
    press(coding, "Run")
    expect(verdict).to_contain_text("must define `double`")
    visit.problems[:] = [problem for problem in visit.problems if "503" not in problem]


def test_the_keyboard_can_leave_the_editor(visit, small):
    page = visit(small + CODE)
    write_code(page, "2.1", "x")
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".ed-editor :focus .ace_text-input, .ace_text-input:focus")).to_have_count(
        0
    )


def test_without_a_copy_of_python_the_notebook_is_offered(visit, small):
    page = visit(small + CODE)
    elsewhere = {"hosted": False, "python": "gone/", "editor": "gone/", "numpy": "numpy"}
    page.route("**/runtime.json", lambda route: route.fulfill(json=elsewhere))
    part(page, "2.1").get_by_role("textbox").fill("x = 1")
    assert visit.problems == []
    press(part(page, "2.1"), "Run")
    expect(page.get_by_role("link", name="the practice notebook")).to_be_visible()
    expect(part(page, "2.1").get_by_role("textbox")).to_have_value("x = 1")
    assert all("404" in problem for problem in visit.problems)
    visit.problems.clear()


@pytest.mark.slow
def test_the_browser_accepts_every_answer_of_the_real_site(visit, real, real_site):
    """Its Python is newer than the build's, and its integers have 32 bits."""
    script = """async ([url, answers]) => {
      const names = ["site", "grade", "python", "running"];
      const [site, { grade }, { run }, { judging }] = await Promise.all(
        names.map((name) => import(`./assets/editorial/practice/${name}.js`)));
      const refused = [];
      for (const [label, spec] of Object.entries((await site.statement({ url })).specs)) {
        if (spec.mode === "self" || spec.mode === "notebook") continue;
        const { status, message } = spec.mode === "code"
          ? await run(judging(spec, answers[label], true)) : grade(spec, answers[label]);
        if (status !== "right" && status !== "passed") refused.push([url, label, message]);
      }
      return refused;
    }"""
    browser_page, refused = visit(real), []
    for page in real_site.problems:
        if any(part.template for part in page.parts):
            results = records.load(Project(ROOT), page.path).results
            page = first_shown(page, results).page
        answers = {
            p.label: p.exercise.solution.code if p.exercise else p.answer for p in page.parts
        }
        refused += browser_page.evaluate(script, [Addresses().of(page.path), answers])
    assert refused == []
