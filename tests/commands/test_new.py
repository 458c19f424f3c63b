import json
import re
import shlex
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from sandbox import ROOT

NAME = "usaaio/2027/round-1/1-some-title"


def published(box):
    box.html("")
    return [problem["id"] for problem in json.loads(box.read("site/catalog.json"))["problems"]]


def test_a_draft_works_and_is_not_published(box):
    assert box.editorial("new", NAME).status == 0
    box.passes()
    assert published(box) == []
    assert not (box.root / "site" / NAME).exists()


@pytest.mark.parametrize("name", [NAME, "usaaio/2027/round-1/1-other", "../1-x", "usaaio/../1-x"])
def test_it_never_overwrites_or_leaves_the_project(box, name):
    box.editorial("new", NAME)
    before = box.files(".")
    assert box.editorial("new", name).status == 2
    assert box.files(".") == before


def test_contributing_can_be_followed_step_by_step(box):
    """Runs each command and makes each edit that the guide shows."""
    guide = (ROOT / "CONTRIBUTING.md").read_text("utf-8").split("## Add a problem")[1]
    box.write(".gitignore", (ROOT / ".gitignore").read_bytes())
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        box.git(*command)
    steps = re.findall(r"(?s)```(\w+)\n(.*?)```", guide.split("\n## ")[0])
    printed = ""
    for language, text in steps:
        if language == "diff":
            path, *lines = text.splitlines()
            old, new = ("".join(f"{x[1:]}\n" for x in lines if x[0] == sign) for sign in "-+")
            box.edit(path.removeprefix("--- "), old, new)
        elif language == "text":
            assert printed.strip() == text.strip()
        else:
            for command in text.splitlines():
                printed = follow(box, *shlex.split(command))
    assert box.git("status", "--porcelain") == b""
    assert box.passes("--verify", "--since", "HEAD~").runs == 1
    assert published(box) == ["usaaio/2027/round-1/1"]
    assert "Some title" not in box.read("site/wanted/index.html")


def follow(box, program, *arguments):
    if program == "git":
        return box.git(*arguments)
    start = {"python": [sys.executable], "editorial": [sys.executable, "-m", "editorial"]}[program]
    return subprocess.run([*start, *arguments], cwd=box.root, capture_output=True, text=True).stdout


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_engine_gives_a_coach_a_site(tmp_path, source):
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / Path(sys.executable).parent.name

    def run(program, *arguments, folder=tmp_path):
        subprocess.run([programs / program, *arguments], cwd=folder, check=True)

    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run("pip", "wheel", "--no-deps", ROOT)
        [package] = tmp_path.glob("*.whl")
    run("pip", "install", package)
    run("editorial", "init", "club")
    run("editorial", "build", folder=tmp_path / "club")
    run("mkdocs", "build", "--strict", folder=tmp_path / "club")
    site = tmp_path / "club/site"
    assert "ed-claim ed-checked" in (site / "national/example/1-the-mean/index.html").read_text(
        "utf-8"
    )
    for file in ("site.css", "maths.woff2", "judge.py", "practice/sit.js"):
        assert (site / "assets/editorial" / file).stat().st_size
