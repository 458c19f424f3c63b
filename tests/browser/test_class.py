"""The class report's page. Who counts as one student is tested in tests/js/class.test.js."""

import csv
import json

from playwright.sync_api import expect

from .pages import STORED, press
from .test_print import printed
from .test_progress import CURRENT, FIXTURE, as_file, upload


def export_of(name, events=None):
    data = json.loads(CURRENT.read_bytes()) | {"settings": {"name": {"text": name, "at": 1}}}
    return as_file("progress.json", json.dumps(data | {"events": events or data["events"]}))


def test_a_class_grows_shrinks_and_exports(visit, small):
    page = visit(small + "practice/class/")
    names = page.locator(".ed-class-totals tbody th")
    upload(page, as_file("a.json", FIXTURE.read_text()), as_file("c.json", "{}"))
    expect(page.get_by_role("alert")).to_contain_text("c.json was left out")
    expect(page.locator(".ed-class-sittings td").last).to_have_text("2 of 27 (5 to mark)")
    for _ in range(2):
        upload(page, export_of('=Zoë, "Z"'))
        expect(names).to_have_text(["<b>Student</b>", '=Zoë, "Z"', "Whole class"])
    expect(page.locator("#tool [role=status]")).to_contain_text("was already here")
    expect(page.locator(".ed-class > :first-child")).to_have_text("Who needs help with what")

    press(page, "Remove <b>Student</b>")
    with page.expect_download() as download:
        press(page, "Export as CSV")
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert row["Student"] == '\'=Zoë, "Z"'
    assert (row["All parts: missed"], row["USAAIO 2030 Round 1: points"]) == ("3", "5")
    assert page.evaluate(STORED) == []


def test_a_large_class_fits_a_laptop_and_prints_whole(visit, real, built):
    catalog = json.loads((built / "catalog.json").read_bytes())
    parts = [(own["id"], part) for own in catalog["problems"] for part in own["parts"]]
    miss = {"kind": "attempt", "right": False, "at": 1}
    events = {n: miss | {"part": f"{own}#{part['label']}"} for n, (own, part) in enumerate(parts)}
    page = visit(real + "practice/class/", viewport={"width": 1280, "height": 720})
    upload(page, *(export_of(f"Student{letter}", events) for letter in "ABCDEFGHIJKL"))
    expect(page.locator(".ed-class-topics")).to_have_count(2)
    page.locator(".ed-class-topics tr").last.scroll_into_view_if_needed()
    expect(page.locator(".ed-class-topics th", has_text="StudentL")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280
    last = printed(page)[-1]
    assert "StudentL" in last and "Whole" in last
