"""The contract of each kind of part."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import FRONT, PAGE, SNIPPET, rendered

from editorial.check.checks import check_alone, check_among
from editorial.judge import judge
from editorial.kinds import KINDS
from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.publish.notebooks.tools import rung_reached
from editorial.publish.rendering import Settings
from editorial.read.page import RESERVED, read_page

TEXT = """\
## 1.1 Choice

/// question
    points: 1
Which is even?

- A. One.
- B. Two.
///

/// solution
    answer: B
    check: {"A": one % 2 == 0, "B": 2 * one % 2 == 0}
/// wrong
- A. It leaves a remainder.
///
///

## 1.2 Number

/// question
    points: 1
A third?
///

/// solution
    answer: 0.333
    check: one / 3
    precision: 3 decimals
///

## 1.3 Formula

/// question
    points: 1
The slope of the square?
///

/// solution
    answer: 2 * x
    variables: x in [-3, 3]
    check: ((x + 1) ** 2 - (x - 1) ** 2) / 2
///

## 1.4 Code

/// question
    points: 1
    bans: [loops]
Write `double`.
///

/// solution
    code: double
    checker: check_double
/// mistake | Squaring
    replace: x + x
    with: x * x
///
///

## 1.5 Proof

/// question
    points: 3
Prove it.
///

/// solution
/// checklist
- (1) The idea.
- (2) The rest.
///
///

## 1.6 Matrix

/// question
    points: 1
Which matrix swaps two numbers?
///

/// solution
    answer: [[0, 1], [1, 0]]
    check: [[0, one], [one, 0]]
///
"""
CODE = """\
one = 1
# %% double
def double(x):
    return x + x
# %% check_double
def check_double(double):
    assert double(3) == 6
"""


@pytest.fixture
def paper(box):
    box.write(PAGE, FRONT + TEXT)
    box.write(SNIPPET, CODE)
    return box


def test_every_kind_passes(paper):
    paper.passes()


@pytest.mark.parametrize(
    ("options", "in_page", "in_notebook"),
    [
        (
            "replace: x + x\n    with: x * x * (0<x)",
            "write <code>x * x * (0&lt;x)</code> instead of <code>x + x</code>.",
            "write `x * x * (0<x)` instead of `x + x`.",
        ),
        ("replace: + x\n    with:", "leave out <code>+ x</code>.", "leave out `+ x`."),
        ("replace: x + x\n    with: x # `x`", "write <code>x # `x`</code>", "write `` x # `x` ``"),
    ],
)
def test_a_mistake_shows_the_code_that_it_changes(paper, options, in_page, in_notebook):
    paper.edit(PAGE, "replace: x + x\n    with: x * x", options)
    assert f"<p>The mistake is to {in_page}" in paper.html()
    (file,) = (paper.root / "site").glob("**/*-solution.ipynb")
    cells = json.loads(file.read_bytes())["cells"]
    assert any(f"The mistake is to {in_notebook}" in cell["source"] for cell in cells)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (PAGE, '"A": one % 2 == 0', '"A": one == 1', "the code finds A and B"),
        (PAGE, "answer: B", "answer: F", "is not an option"),
        (PAGE, "- A. It leaves", "- B. It leaves", "the wrong options are A"),
        (PAGE, "answer: 0.333", "answer: 0.334", "the answer is 0.334"),
        (PAGE, "answer: 0.333", "answer: 0.3", "by more than the precision"),
        (PAGE, "[1, 0]]", "[1, 1]]", "the answer is [[0, 1], [1, 1]]"),
        (PAGE, "one / 3", "one / 3\n    names: [a, b]", "an answer with several entries"),
        (PAGE, "[1, 0]]", "[1, 0]]\n    names: [a, b, c]", "2 entries, but `names` has 3"),
        (PAGE, "[1, 0]]", "[1, 0]]\n    names: [a, b]", "this is a matrix"),
        (PAGE, "[1, 0]]", "[1, 0]]\n    names: [a, a]", "the same name"),
        (PAGE, "[1, 0]]", "[1, 0]]\n    names: [a, b=]", "is not a name like"),
        (PAGE, "    check: one / 3\n", "", "needs `check`"),
        (PAGE, "answer: 2 * x", "answer: 2 * abs(x)", "the answer gives"),
        (PAGE, "- (2) The", "- (1) The", "adds up to 2 points"),
        (PAGE, "with: x * x", "with: 2 * x", "accepts this wrong solution"),
        (PAGE, "with: x * x", "with: y", "does not run, so it tests nothing"),
        (SNIPPET, "assert double(3) == 6", "double(3)", "accepts the blank starter"),
        (SNIPPET, "== 6", "== 7", "own solution does not pass"),
        (SNIPPET, "x + x", "sum(x + x for _ in [0])", "bans `loops`"),
        (SNIPPET, "x + x", "x + x * one", "list the cells that it needs in `given`"),
    ],
)
def test_a_broken_contract_is_a_finding(paper, file, old, new, message):
    paper.edit(file, old, new)
    assert message in paper.build().out


def test_only_a_solution_that_works_in_place_lets_the_reader_do_so(paper):
    assert '"inPlace": false' in paper.html()
    paper.edit(SNIPPET, "assert double(3) == 6", "assert double([3]) == [3, 3]")
    paper.edit(SNIPPET, "return x + x", "x[:] = x + x\n    return x")
    assert '"inPlace": true' in paper.html()


def test_a_failure_shows_the_input():
    checker = "def check(f):\n    assert f(3) == 6, f'expected 6, got {f(3)}'"
    verdict = judge("def f(x): return x * x", "", checker, [])
    assert verdict.status == "wrong"
    assert "x = 3" in verdict.message
    assert "expected 6, got 9" in verdict.message


LINES = (FRONT + TEXT).split("\n")
places = st.integers(0, len(LINES) - 1)
scraps = st.sampled_from(LINES) | st.text("$[]{}=/\\`|:,()1.a -", max_size=8)


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return Pipeline(Project(tmp_path_factory.mktemp("empty")))


@settings(max_examples=300)
@given(st.lists(st.tuples(places, st.integers(0, 30), scraps), min_size=1, max_size=4))
def test_a_mangled_page_gives_findings_and_a_preview_and_never_a_crash(empty, changes):
    lines = list(LINES)
    for place, kept, scrap in changes:
        lines[place] = lines[place][:kept] + scrap
    page = read_page(PAGE, "\n".join(lines), CODE, KINDS)
    report = check_alone(page, None)
    report.findings = sorted({*report.findings, *check_among(page, empty.pages).findings})
    assert all(1 <= finding.line <= len(lines) for finding in report.findings)
    html, _ = rendered(page, empty, Settings())
    assert not RESERVED.search(html)


@pytest.mark.parametrize(("error", "rung"), [(9.01, 1), (0.061, 1), (0.05, 2), (0.0421, 3)])
def test_close_rungs_of_a_long_ladder_stay_apart(error, rung):
    assert f"rung {rung} of 3" in rung_reached(error, {"a": 9, "b": 0.06, "c": 0.042})
