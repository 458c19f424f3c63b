"""The generated notebooks, in a real kernel that cannot import this project."""

import json

import nbformat
import pytest
from nbclient import NotebookClient
from sandbox import shares

from editorial.publish.addresses import download
from editorial.publish.data.catalog import paper_notebook

WITHOUT_US = "import sys; sys.modules['editorial'] = None"


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Two kernels that each want every core slow each other down badly."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(name, "1")


def execute(file, folder, solutions=()):
    """What each code cell prints. `solutions` take the places of the starters."""
    notebook = nbformat.read(file, as_version=4)
    nbformat.validate(notebook)
    cells = [c for c in notebook.cells if c.cell_type == "code" and not c.source.startswith("%pip")]
    starters = [cell for cell in cells if "starter" in cell.metadata.get("tags", ())]
    for cell, code in zip(starters, solutions, strict=bool(solutions)):
        cell.source = code
    notebook.cells = [nbformat.v4.new_code_cell(WITHOUT_US), *cells]
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": folder}}).execute()
    return ["".join(output.get("text", "") for output in cell.outputs) for cell in cells]


def exercises(*pages):
    return {f"{page.id}#{p.label}": p.exercise for page in pages for p in page.parts if p.exercise}


def assert_solutions_pass(file, folder, wanted):
    printed = execute(file, folder, [exercise.solution.code for exercise in wanted.values()])
    results = json.loads(printed[-1])
    assert results.keys() == wanted.keys()
    assert [key for key, result in results.items() if result is False] == [], printed


def problem(site, name):
    return next(page for page in site.problems if page.id == name)


def test_a_practice_notebook_rejects_its_starters_and_accepts_solutions(real_site, built, tmp_path):
    page = problem(real_site, "usaaio/2024/round-1/2")
    file, wanted = built / download(page, "-practice.ipynb"), exercises(page)
    blank = json.loads(execute(file, tmp_path)[-1])
    assert all(blank[key] is False for key in wanted if not wanted[key].is_scored)
    assert_solutions_pass(file, tmp_path, wanted)
    shown = "".join(cell.source for cell in nbformat.read(file, as_version=4).cells)
    assert not any(e.solution.code in shown for e in wanted.values() if not e.is_scored)


@pytest.mark.slow
def test_a_solution_notebook_prints_what_the_page_quotes(real_site, built, tmp_path):
    page = problem(real_site, "usaaio/2026/round-1/1")
    printed = execute(built / download(page, "-solution.ipynb"), tmp_path)
    assert "accuracy 0.991  F1 0.000\n" in printed


@pytest.mark.slow
@pytest.mark.parametrize("share", shares(4))
def test_a_papers_notebook_accepts_our_solutions(real_site, built, tmp_path, subtests, share):
    for paper in list(filter(paper_notebook, real_site.papers.values()))[share::4]:
        with subtests.test(paper.id):
            file = built / paper_notebook(paper)
            assert_solutions_pass(file, tmp_path, exercises(*paper.problems))


@pytest.mark.slow
@pytest.mark.parametrize("share", shares(6))
def test_every_quick_solution_notebook_runs(real_site, built, tmp_path, subtests, share):
    for page in [page for page in real_site.problems if page.runs and not page.meta.slow][share::6]:
        with subtests.test(page.id):
            assert execute(built / download(page, "-solution.ipynb"), tmp_path)
