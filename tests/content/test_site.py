"""The real site as a whole."""

import json
import re
from urllib.parse import unquote, urljoin, urlsplit

from sandbox import ROOT

from editorial.project import Project
from editorial.publish.html import wanted
from editorial.run import record as records

BASE = "https://example.org/club/"


def test_our_own_editorials_lack_nothing(real_site):
    ours = [page for page in real_site.problems if not page.meta.authors]
    assert {
        page.path: lacks
        for page in ours
        if (lacks := wanted.page_lacks(page, real_site.project.source_link(page)))
    } == {}


def test_a_paper_that_says_it_is_partly_covered_is_wanted(real_site):
    partial = r"only part of the contest|without an editorial"
    papers = [
        paper
        for paper in real_site.papers.values()
        if paper.index and re.search(partial, (ROOT / paper.path).read_text("utf-8"))
    ]
    assert papers
    assert [paper.id for paper in papers if not wanted.paper_lacks(paper)] == []


def test_every_library_that_a_record_names_is_pinned(real_site):
    pins = "".join(file.read_text() for file in ROOT.glob("requirements*.txt"))
    pins = re.sub(r"\[\w+\]", "", pins).lower().split()
    stored = [records.load(Project(ROOT), page.path) for page in real_site.problems if page.runs]
    used = {f"{name}=={version}" for record in stored for name, version in record.libraries.items()}
    used |= {
        f"{name.removeprefix('library:')}=={version}"
        for record in stored
        for name, version in record.inputs.items()
        if name.startswith("library:") and version
    }
    assert used <= set(pins)


def test_every_address_works_under_a_sub_path_and_no_file_comes_from_elsewhere(built):
    files = {file.relative_to(built).as_posix() for file in built.rglob("*")}
    for file in sorted(name for name in files if name.endswith(".html")):
        html = (built / file).read_text("utf-8")
        for tag, target in set(re.findall(r'<(\w+)[^<>]*? (?:href|src)="([^"#?]*)', html)):
            address = urljoin(BASE + file, target)
            if tag == "a" and urlsplit(address).netloc != "example.org":
                continue
            place = re.sub(r"(^|/)$", r"\1index.html", unquote(address.removeprefix(BASE)))
            assert place in files or f"{place}/index.html" in files, (file, target)
    assert BASE + "usaaio/2026/round-1/" in (built / "sitemap.xml").read_text()
    assert "404.html" in files


def test_the_catalog_keeps_its_published_form(built):
    catalog = json.loads((built / "catalog.json").read_bytes())
    problem = next(p for p in catalog["problems"] if p["id"] == "usaaio/2026/round-1/1")
    assert catalog["version"] == 1
    assert problem["url"] == "usaaio/2026/round-1/1-ml-concepts/"
    assert [part["answer"] for part in problem["parts"]] == list("CBDDB")
    assert (ROOT / problem["snippet"]).exists()
    assert all((built / place).exists() for place in problem["notebooks"].values())


def test_the_home_page_links_every_problem_and_a_page_links_its_source(built, real_site):
    home = (built / "index.html").read_text("utf-8")
    for page in real_site.problems:
        assert f'href="{page.path.removeprefix("docs/").rpartition(".")[0]}/"' in home
    page = (built / "usaaio/2026/round-1/1-ml-concepts/index.html").read_text("utf-8")
    assert "/edit/main/docs/usaaio/2026/round-1/1-ml-concepts.md" in page
    assert "/issues/new?template=mistake.yml" in page
    assert "colab.research.google.com/github/example/example/blob/gh-pages/" in page
