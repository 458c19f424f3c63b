"""A record is never stale unnoticed, and never rerun for nothing."""

import random
import re
import shutil
import time

import pytest
from sandbox import FOLDER, PAGE, RECORD, SNIPPET, eventually

from editorial.run import record, surroundings

HERE = f"snippets/{FOLDER}"
PLOT = "# %% plot\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
CHILD = """import subprocess, sys
read = "import sys; print(open(sys.argv[1]).read())"
x = int(subprocess.check_output([sys.executable, "-c", read, {!r}]))"""
FIGURE = "/// figure | plot\n    alt: A line.\nIt rises.\n///"


def test_editing_words_or_a_number_reruns_nothing(box):
    assert box.problem("It is [1]{= x}.").passes().runs == 1
    box.edit(PAGE, "It is [1]", "Some new words.\n\nNow it is [2]")
    result = box.build()
    assert (result.runs, result.status) == (0, 1)


@pytest.mark.parametrize(
    ("code", "file", "old", "new"),
    [
        ("from helper import x", f"{HERE}/helper.py", "x = 1", "x = 2"),
        ("x = int(open('x.txt').read())", f"{HERE}/x.txt", "1", "2"),
        ("x = int(open('../../../../data/x.txt').read())", "data/x.txt", "1", "2"),
        ("import glob\nx = 1 + len(glob.glob('set/*'))", f"{HERE}/set/a", None, ""),
        ("import os\nx = 1 + os.path.exists('flag')", f"{HERE}/flag", None, ""),
        ("import glob\nx = 1 + len(glob.glob('set/*/n'))", f"{HERE}/set/a/n", None, ""),
        ("import os\nx = os.path.getsize('x.txt')", f"{HERE}/x.txt", "a", "ab"),
        ("x = len(open('x.bin', 'rb').read())", f"{HERE}/x.bin", "\n", "\r\n"),
        ("x = int(open(ROOT + '/da' + 'ta/x').read())", "data/x", "1", "2"),
        (CHILD.format("x.txt"), f"{HERE}/x.txt", "1", "2"),
        (CHILD.format("../../../../data/x.txt"), "data/x.txt", "1", "2"),
    ],
)
def test_a_changed_input_reruns_exactly_its_page(box, code, file, old, new):
    if old:
        box.write(file, old)
    code = code.replace("ROOT", repr(str(box.root)))
    box.problem("[1]{= x}", code).problem(name="2-two").passes()
    assert box.passes().runs == 0
    box.write(file, new)
    result = box.build()
    assert result.runs == 1
    assert "the page says 1, but `x` is 2" in result.out


def test_a_changed_expression_or_snippet_reruns(box):
    box.problem("[1]{= x}").passes()
    box.edit(PAGE, "{= x}", "{= x * x}")
    assert box.passes().runs == 1
    box.edit(SNIPPET, "x = 1", "x = -1")
    assert box.passes().runs == 1
    assert box.passes("--force").runs == 1


@pytest.mark.parametrize(("version", "runs"), [("0.1", 1), (None, 0)])
def test_another_version_is_stale_and_an_absent_library_is_not(box, monkeypatch, version, runs):
    box.problem(code="import yaml").problem(name="2-two").passes()
    monkeypatch.setattr(surroundings, "installed_version", lambda name: version)
    assert box.passes().runs == runs


def test_figures_are_stable_follow_the_style_and_leave_nothing_behind(box, monkeypatch):
    box.problem(FIGURE, PLOT).problem(name="2-two").passes()
    first = box.files("records")
    box.passes("--force")
    assert box.files("records") == first
    monkeypatch.setattr(record, "style_digest", lambda: "another style")
    assert box.passes().runs == 1
    box.problem().passes()
    assert [file.name for file in box.files(RECORD)] == ["record.json"]
    (box.root / PAGE).unlink()
    box.passes()
    assert not (box.root / RECORD).exists()


def test_a_windows_checkout_makes_nothing_stale(box):
    box.write(f"{HERE}/helper.py", "x = 1\n")
    box.problem(f"[1]{{= x}}\n\n{FIGURE}", f"from helper import x\n{PLOT}").passes()
    for path, content in box.files("docs", "snippets", "records").items():
        box.write(path, content.replace(b"\n", b"\r\n"))
    assert box.passes().runs == 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: f"<<<<<<< ours\n{text}=======\n{text}>>>>>>> theirs\n",
        lambda text: text.replace('"value": 1', '"value": 2'),
        lambda text: "[]",
    ],
)
def test_a_damaged_record_is_rebuilt(box, damage):
    box.problem("[1]{= x}").passes()
    good = box.read(f"{RECORD}/record.json")
    box.write(f"{RECORD}/record.json", damage(good))
    assert box.passes().runs == 1
    assert box.read(f"{RECORD}/record.json") == good


@pytest.mark.parametrize("saved", [SNIPPET, f"{HERE}/helper.py"])
def test_a_file_saved_during_a_run_is_not_recorded_as_checked(box, tmp_path, saved):
    started, go = tmp_path / "started", tmp_path / "go"
    box.write(f"{HERE}/helper.py", "x = 1\n")
    code = f"""
        import os, time
        from helper import x
        open({str(started)!r}, "w").close()
        while not os.path.exists({str(go)!r}):
            time.sleep(0.01)
    """
    process = box.problem("[1]{= x}", code).start("editorial", "build")
    assert eventually(started.exists)
    box.write(saved, "x = 2\n")
    go.touch()
    process.wait()
    assert "the page says 1, but `x` is 2" in box.build().out


def test_two_builds_at_once_agree(box):
    for number in range(1, 7):
        box.problem("[1]{= x}", name=f"{number}-page")
    builds = [box.start("editorial", "build", "--force") for _ in range(2)]
    assert [build.wait() for build in builds] == [0, 0]
    assert box.passes().runs == 0


@pytest.mark.slow
def test_a_build_killed_at_fifty_moments_damages_nothing(box):
    names = [f"{number}-page" for number in range(1, 7)]
    for name in names:
        box.problem(f"[1]{{= x}}\n\n{FIGURE}", f"x = 1\n{PLOT}", name)
    start = time.monotonic()
    box.start("editorial", "build").wait()
    duration = time.monotonic() - start
    right = box.files("docs", "snippets", "records")
    moments = random.Random(0)
    for _ in range(50):
        shutil.rmtree(box.root / "records")
        for name in names:
            box.edit(f"docs/{FOLDER}/{name}.md", "[1]", "[2]")
        process = box.start("editorial", "build", "--update")
        time.sleep(moments.uniform(0, duration))
        process.kill()
        process.wait()
        for path, content in box.files("docs", "snippets").items():
            assert content.replace(b"[2]{", b"[1]{") == right[path]
        box.passes("--update")
        assert without_costs(box.files("docs", "snippets", "records")) == without_costs(right)


def without_costs(files):
    return {path: re.sub(rb'"cost": [0-9]+', b"", content) for path, content in files.items()}
