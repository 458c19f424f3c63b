"""The preview follows every kind of save, and stays up."""

import shutil
import time

import psutil
import pytest
from sandbox import FOLDER, FRONT, PAGE, PART, SNIPPET, URL, eventually, is_alive


def test_the_preview_follows_each_save(box):
    box.write(f"snippets/{FOLDER}/helper.py", "x = 1\n")
    box.problem("It is [1]{= x}.", "from helper import x")
    with box.serving() as preview:
        assert preview.shows("Checked by code")
        box.edit(PAGE, "It is [1]", "It is [2]")
        assert preview.shows("the page says 2, but `x` is 1")
        assert "the page says 2" in box.read(".log")
        box.write(f"snippets/{FOLDER}/helper.py", "x = 2\n")
        assert preview.shows("Checked by code")
        box.write(SNIPPET, "def broken(:\n")
        assert preview.shows("SyntaxError")
        box.write(SNIPPET, "x = 2\n")
        assert preview.shows('data-value="2"')

        box.editorial("new", f"{FOLDER}/2-fresh-draft")
        assert preview.shows("Checked by code", f"{FOLDER}/2-fresh-draft/")
        box.edit(f"docs/{FOLDER}/2-fresh-draft.md", "Fresh draft", "Renamed")
        for url in (f"{FOLDER}/1-one/", f"{FOLDER}/", "catalog.json", "search/pages.js"):
            assert preview.shows("Renamed", url)
        assert preview.shows("Renamed", f"{FOLDER}/usaaio-2030-round-1.ipynb")
        box.passes("--force")
        assert preview.shows('data-value="2"')


@pytest.mark.parametrize("folder", [".cache", "snippets"])
def test_a_folder_that_was_deleted_is_watched_again(box, folder):
    with box.problem("It is [1]{= x}.").serving() as preview:
        assert preview.shows('data-value="1"')
        time.sleep(0.5)  # for the watching to begin
        shutil.rmtree(box.root / folder)
        time.sleep(0.5)  # and to find it gone
        box.write(SNIPPET, "import time\ntime.sleep(1)\nx = 2\n")
        assert preview.shows("the page says 1, but `x` is 2")


HOLD_THE_FIRST_BUILD = """
import pathlib, time

def on_post_build(config):
    pathlib.Path({go!r}).touch()
    while not pathlib.Path(".cache/editorial/preview/last-run").exists():
        time.sleep(0.01)
    time.sleep(0.1)
"""


def test_a_run_that_ends_during_the_first_build_is_shown(box, tmp_path):
    go = str(tmp_path / "go")
    box.problem("[1]{= x}", f"import os\nx = 1\nwhile not os.path.exists({go!r}): pass")
    box.write("hold.py", HOLD_THE_FIRST_BUILD.format(go=go))
    box.write("mkdocs.yml", box.read("mkdocs.yml") + "hooks: [hold.py]\n")
    with box.serving() as preview:
        assert preview.shows('data-value="1"')


@pytest.mark.parametrize(
    ("fault", "shown"), [("os.abort()", "crashed"), ("time.sleep(99)", "The code is running")]
)
def test_the_repair_of_a_helper_ends_its_crash_or_its_run(box, tmp_path_factory, fault, shown):
    helper, reached = f"snippets/{FOLDER}/helper.py", tmp_path_factory.mktemp("sign") / "reached"
    box.write(helper, f"import os, time\nos.mkdir({str(reached)!r})\n{fault}\n")
    with box.problem("[1]{= x}", "from helper import x").serving() as preview:
        assert eventually(reached.exists) and preview.shows(shown)
        box.write(helper, "x = 1\n")
        assert preview.shows('data-value="1"')


def test_a_data_folder_is_watched_before_it_exists(box):
    box.problem("[1]{= x}", "x = int(open('../../../../data/x.txt').read())")
    with box.serving() as preview:
        assert preview.shows("FileNotFoundError")
        time.sleep(0.5)  # for the watching to begin
        box.write("data/x.txt", "1")
        assert preview.shows('data-value="1"')


def test_a_save_during_the_first_build_is_shown(box):
    box.problem("Before.").passes()
    text = box.read(PAGE).replace("Before", "After")
    box.write("save.py", f"def on_serve(server, **_):\n    open({PAGE!r}, 'w').write({text!r})\n")
    box.write("mkdocs.yml", box.read("mkdocs.yml") + "hooks: [save.py]\n")
    with box.serving() as preview:
        assert preview.shows("After.")


def test_a_sites_own_templates_are_watched_on_request(box):
    block = '{{% extends "base.html" %}}{{% block content %}}{}{{% endblock %}}'
    box.problem().write("own/main.html", block.format("Before."))
    theme = "{name: editorial, custom_dir: own}"
    box.write("mkdocs.yml", f"site_name: Own\ntheme: {theme}\nplugins: [editorial]\n")
    with box.serving("--watch-theme") as preview:
        assert preview.shows("Before.")
        box.write("own/main.html", block.format("After."))
        assert preview.shows("After.")


def test_a_deleted_page_stops_running_and_an_ended_preview_leaves_no_file(
    box, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path_factory.mktemp("scratch")))
    with box.problem(code="import time\ntime.sleep(99)").serving() as preview:
        server = psutil.Process(preview.process.pid)
        assert preview.shows("The code is running")
        assert eventually(lambda: len(server.children(recursive=True)) == 2)
        (box.root / PAGE).unlink()
        assert eventually(lambda: len(server.children(recursive=True)) == 1)
        server.terminate()
        assert eventually(lambda: not any(scratch.iterdir()))


def test_a_preview_that_will_not_refresh_waits_for_the_run(box):
    box.problem("[1]{= x}", "import time\ntime.sleep(1)\nx = 1")
    with box.serving("--no-livereload") as preview:
        assert preview.shows('data-value="1"')


def test_a_slow_snippet_holds_up_no_other_page(box):
    box.problem("[1]{= x}").problem(code="import time\ntime.sleep(99)", name="2-slow")
    with box.serving() as preview:
        assert preview.shows("The code is running", f"{FOLDER}/2-slow/")
        box.edit(SNIPPET, "x = 1", "x = 3")
        assert preview.shows("the page says 1, but `x` is 3")
        family = psutil.Process(preview.process.pid).children(recursive=True)
    assert eventually(lambda: not any(map(is_alive, family)))


@pytest.mark.slow
def test_two_hundred_saves_leak_no_process_and_no_memory(box):
    with box.problem("[0]{= x}").serving() as preview:
        server, sizes = psutil.Process(preview.process.pid), []
        for number in range(1, 201):
            box.write(SNIPPET, f"x = {number}\n")
            assert preview.shows(f"but `x` is {number}")
            sizes.append(server.memory_info().rss)
        assert len(server.children(recursive=True)) == 1
        assert max(sizes[150:]) < 1.1 * max(sizes[:50])


def test_a_large_site_can_be_read_before_it_is_checked(box, tmp_path):
    for number in range(1, 50):
        box.write(f"docs/{FOLDER}/{number}-one.md", FRONT + PART.format("It is 0.75."))
    first = tmp_path / "first.html"
    hook = f"""
import pathlib, shutil
def on_post_build(config):
    if not pathlib.Path({str(first)!r}).exists():
        shutil.copy(config.site_dir + "/{URL}index.html", {str(first)!r})
"""
    box.write("keep_first.py", hook)
    box.write("mkdocs.yml", box.read("mkdocs.yml") + "hooks: [keep_first.py]\n")
    with box.serving() as preview:
        assert preview.shows("0.75 is not checked")
        assert "You can read now" not in preview.get(URL)
        assert preview.shows("cells", f"{FOLDER}/49-one/49-one-practice.ipynb")
    assert "You can read now" in first.read_text("utf-8")
