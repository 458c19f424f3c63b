import json

import pytest
from playwright.sync_api import expect
from sandbox import ROOT

from .pages import CODE, SHORT, answer, part, press

pytestmark = pytest.mark.slow

FIXTURE = ROOT / "tests/fixtures/progress-1.json"
STORED = json.loads(FIXTURE.read_bytes())
CURRENT = ROOT / "tests/fixtures/progress-2.json"
OLD_KEYS = {
    f"editorial.1/{name}/{key}": json.dumps(entry)
    for name, entries in STORED.items()
    if isinstance(entries, dict)
    for key, entry in entries.items()
}
FILL = "for (let n = 2 ** 23; n >= 1; n /= 2) try { localStorage[n] = 'x'.repeat(n); } catch {}"


def exported(page):
    with page.expect_download() as download:
        press(page, "Export")
    return json.loads(download.value.path().read_bytes())


def upload(page, *files):
    page.locator("[type=file]").set_input_files(files)


def as_file(name, text):
    return {"name": name, "mimeType": "application/json", "buffer": text.encode()}


@pytest.fixture
def imported(visit, small):
    page = visit(small + "practice/progress/")
    upload(page, FIXTURE)
    expect(page.locator("#tool [role=status]")).to_contain_text("Imported 12 items")
    return page


def is_empty(export):
    return not any(entries for entries in export.values() if isinstance(entries, dict))


def test_version_1_opens_whole_and_stays_text(imported, small):
    expect(imported.locator(".ed-review")).to_have_text("Short answers: 1.1 A choice")
    imported.locator("#tool").get_by_role("link", name="USAAIO 2030 Round 1, ").click()
    expect(imported.locator(".ed-total")).to_have_text("Total: 5 of 27")
    imported.goto(small + CODE)
    draft = STORED["answers"]["usaaio/2030/round-1/2#2.1"]["text"]
    expect(part(imported, "2.1").get_by_role("textbox")).to_have_value(draft)


def test_version_2_comes_out_as_it_went_in(visit, small):
    page = visit(small + "practice/progress/")
    upload(page, CURRENT)
    expect(page.locator("#tool li", has_text="A fresh paper")).to_contain_text("4 of 4")
    assert exported(page) == json.loads(CURRENT.read_bytes())


def test_two_sites_each_copy_version_1_and_then_stay_apart(visit, small, club, imported):
    (club.root / "twin").symlink_to("site")
    twin = small.replace("/site/", "/twin/")
    page = visit(small + "catalog.json")
    page.evaluate("(items) => { Object.assign(localStorage, items); }", OLD_KEYS)
    page.goto(small + "practice/progress/")
    assert exported(page) == exported(imported)
    page.goto(twin + "practice/progress/")
    press(page, "Reset")
    page.reload()
    assert is_empty(exported(page))
    page.goto(small + "practice/progress/")
    assert exported(page) == exported(imported)
    assert page.evaluate("({...localStorage})").items() >= OLD_KEYS.items()
    visit.problems[:] = [line for line in visit.problems if "404" not in line]  # no favicon


def test_a_bad_import_changes_nothing_and_says_why(imported):
    before = exported(imported)
    upload(imported, as_file("bad.json", FIXTURE.read_text()[:200]))
    expect(imported.locator("#tool [role=status]")).to_contain_text("not a whole export")
    imported.evaluate("localStorage.room = 'x'.repeat(500)")
    imported.evaluate(FILL + "; delete localStorage.room")
    kept = imported.evaluate("localStorage.length")
    upload(imported, CURRENT)
    expect(imported.locator("#tool [role=status]")).to_contain_text(
        "no room for it. Nothing has changed"
    )
    assert imported.evaluate("localStorage.length") == kept
    assert exported(imported) == before


def test_an_export_asks_for_a_name_once(browser, small):
    with browser.new_context() as context:
        page, asked = context.new_page(), []
        page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept("Zoë Li")))
        page.goto(small + "practice/progress/")
        exported(page)
        with page.expect_download() as download:
            press(page, "Export")
        assert download.value.suggested_filename.startswith("progress-Zoë-Li-")
        assert len(asked) == 1


def test_a_long_history_is_read_once_and_brings_a_reminder(visit, small):
    spy = """window.reads = 0; window.asked = 0;
      const { getItem } = Storage.prototype;
      Storage.prototype.getItem = function (key) {
        if (key.startsWith("editorial")) reads += 1;
        return getItem.call(this, key);
      };
      if (navigator.storage) navigator.storage.persist = () => asked++;"""
    attempt = {"part": "usaaio/2030/round-1/1#1.3", "kind": "attempt", "right": True}
    events = {n: attempt | {"variant": n % 12, "at": 10**12 + n} for n in range(5000)}
    page = visit(small + "practice/progress/", spy)
    history = json.loads(CURRENT.read_bytes()) | {"events": events}
    upload(page, as_file("year.json", json.dumps(history)))
    expect(page.locator("#tool [role=status]")).to_contain_text("Imported")
    page.goto(small + SHORT)
    expect(answer(page, "1.2", "1/2")).to_have_text("Right.")
    answer(page, "1.3", "2x")
    assert 5000 <= page.evaluate("reads") < 5100
    assert page.evaluate("asked") == 1
    with page.expect_download():
        press(page, "Export a copy")
    expect(page.locator(".ed-reminder")).to_have_count(0)


def test_an_export_saved_by_a_windows_editor_imports(visit, small):
    page = visit(small + "practice/progress/")
    upload(page, as_file("saved.json", "\ufeff" + FIXTURE.read_text().replace("\n", "\r\n")))
    expect(page.locator("#tool [role=status]")).to_contain_text("Imported 12 items")


def test_reset(imported):
    press(imported, "Reset")
    assert is_empty(exported(imported))


def test_two_tabs_lose_nothing(visit, small):
    first = visit(small + SHORT)
    second = first.context.new_page()
    second.goto(small + SHORT)
    answer(first, "1.2", "1/2")
    answer(second, "1.3", "2x")
    expect(part(second, "1.2").get_by_role("textbox")).to_have_value("1/2")
    for tab, line in ((first, "Positive numbers."), (second, "The others.")):
        part(tab, "1.4").get_by_text("Solution", exact=True).click()
        tab.get_by_label(line).check()
        expect(second.get_by_label("Positive numbers.")).to_be_checked()
    first.reload()
    for label in ("1.2", "1.3", "1.4"):
        expect(part(first, label).get_by_label("Progress")).to_have_value("alone")


@pytest.mark.parametrize(
    "script",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked'); }})",
        FILL,
    ],
    ids=["blocked", "full"],
)
def test_without_storage_the_page_works_and_says_so(visit, small, script):
    page = visit(small + SHORT, script)
    expect(answer(page, "1.2", "1/2")).to_have_text("Right.")
    expect(part(page, "1.2").get_by_label("Progress")).to_have_value("alone")
    expect(page.get_by_role("alert")).to_contain_text("blocked or full")
    with page.expect_download() as download:
        press(page, "Export it now")
    assert '"text": "1/2"' in download.value.path().read_text()


def test_the_finders_filters_live_in_its_address(imported, small):
    imported.goto(small + "practice/?contest=usaaio")
    imported.get_by_label("Topic").select_option("calculus")
    imported.get_by_label("Progress").select_option("unsolved")
    imported.reload()
    expect(imported.locator(".ed-chip")).to_have_text(["1.4"])
    imported.get_by_role("link", name="Make a sheet").click()
    expect(imported.locator(".ed-sheet .ed-part h2")).to_have_text(["1.4 A proof"])


def test_the_finder_lists_each_round_under_its_contest(visit, small):
    page = visit(small + "practice/?round=Round+1")
    rounds = page.locator("select:has(optgroup)")
    expect(rounds).to_have_value("Round 1")
    expect(rounds.locator("[label=USAAIO] option")).to_have_text(["Round 1", "Mock 1", "Bank"])
    expect(page.locator(".ed-found .ed-card")).to_have_count(2)


def test_pages_from_the_back_forward_cache_catch_up(caching_page, small):
    page = caching_page
    page.goto(small + "practice/?progress=unsolved&topic=calculus")
    expect(page.locator(".ed-chip")).to_have_text(["1.2", "1.3", "1.4"])
    page.evaluate("window.isCached = true")
    page.get_by_role("link", name="1.2").click()
    answer(page, "1.2", "1/2")
    page.evaluate("window.isCached = true")
    page.goto(small + "practice/sit/?paper=usaaio/2030/round-1")
    press(page, "Start the clock")

    page.go_back(wait_until="commit")
    expect(page.get_by_role("alert")).to_contain_text("held back")
    assert page.evaluate("window.isCached")
    page.go_back(wait_until="commit")
    expect(page.locator(".ed-chip")).to_have_text(["1.3", "1.4"])
    assert page.evaluate("window.isCached")


def test_the_finder_follows_another_tab(visit, small):
    finder = visit(small + "practice/?progress=unsolved&topic=calculus")
    expect(finder.locator(".ed-chip")).to_have_text(["1.2", "1.3", "1.4"])
    other = finder.context.new_page()
    other.goto(small + SHORT)
    answer(other, "1.2", "1/2")
    expect(finder.locator(".ed-chip")).to_have_text(["1.3", "1.4"])
