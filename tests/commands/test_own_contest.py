"""A coach's own site."""

import json
import shutil
import subprocess

import pytest
from sandbox import FRONT, PAGE, PART, Sandbox

OWN = "docs/school/2027/1-mazes.md"


def test_a_contest_of_ones_own_has_its_title_and_topics(box):
    box.write(OWN, FRONT.replace("numpy", "graph-search, numpy") + PART.format("[1]{= x}"))
    box.write("snippets/school/2027/1-mazes.py", "x = len('a')")
    box.write("docs/rules/1-calculators.md", "# Rules\n\nprovenance: a word on 100 sheets.")
    [finding] = box.build().findings
    assert "`new_topics` of docs/school/index.md" in finding
    box.write("docs/school/index.md", "---\ntitle: Hill Cup\nnew_topics: [Graph search]\n---\n")
    assert "Graph search" in box.html("school/2027/1-mazes/")
    assert "Hill Cup 2027" in box.read("site/index.html")
    assert 'id="graph-search"' in box.read("site/topics/index.html")
    catalog = json.loads(box.read("site/catalog.json"))
    assert [problem["id"] for problem in catalog["problems"]] == ["school/2027/1"]
    assert {"name": "graph-search", "title": "Graph search", "round": None} in catalog["topics"]


def test_a_folder_is_spelt_as_its_title_spells_it(box):
    for folder, title in {"apoai-2nd-day": "APOAI 2027", "hill-cup": "The hill cup"}.items():
        box.write(f"docs/national/2027/{folder}/index.md", f"---\ntitle: {title}\n---\n")
        box.write(f"docs/national/2027/{folder}/1-one.md", FRONT + PART.format("Because."))
    assert "2027 APOAI 2nd Day" in box.html("national/")
    papers = json.loads(box.read("site/catalog.json"))["papers"]
    assert [paper["round"] for paper in papers] == ["APOAI 2nd Day", "Hill Cup"]


def test_a_section_may_have_an_introduction_which_is_no_paper(box):
    box.problem().write("docs/usaaio/index.md", "---\ntitle: USAAIO\n---\n\nStart here.\n")
    html = box.html("usaaio/")
    assert html.index("Start here.") < html.index('class="ed-card"')
    papers = json.loads(box.read("site/catalog.json"))["papers"]
    assert [paper["id"] for paper in papers] == ["usaaio/2030/round-1"]


def test_new_starts_a_contest_but_not_a_mistyped_one(box):
    assert "did you mean `usaaio`" in box.editorial("new", "usaio/2027/1-x").err
    assert box.editorial("new", "school/2027/1-x").status == 0
    assert box.passes().runs == 1


def test_an_official_problem_may_have_no_link(box):
    box.problem().edit(PAGE, "practice", "official")
    assert "Official problem (no public link)" in box.html()
    assert "a link to the original" in box.read("site/wanted/index.html")


def test_init_writes_workflows_and_no_path_of_this_computer(box):
    assert box.editorial("init", "club").status == 0
    club = Sandbox(box.root / "club")
    assert "actions/deploy-pages" in club.read(".github/workflows/publish.yml")
    assert "numpy==" in (pins := club.read("requirements.txt")) and "file:" not in pins
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    subprocess.run(["actionlint", *club.root.glob(".github/workflows/*")], check=True)


def test_real_papers_are_listed_before_mocks_and_the_bank(box):
    papers = ["usaaio/2026/round-1", "usaaio/2025/round-1", "usaaio/2027/mock-1", "usaaio/bank"]
    for paper in papers:
        box.write(f"docs/{paper}/1-one.md", FRONT + PART.format("Because."))
    box.html("usaaio/")
    assert [paper["id"] for paper in json.loads(box.read("site/catalog.json"))["papers"]] == papers
