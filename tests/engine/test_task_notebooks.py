"""The practice notebook of a modelling task, run as a reader would run it."""

import contextlib
import io
import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from sandbox import FRONT, PAGE, SNIPPET, Sandbox

TASK = """\
/// note | A stand-in
We made these numbers.
///

## 1 Guess

/// question
    points: 1
Write `predict(x)`.

/// fold | The generator
--8<-- "data"
///
///

/// hint
Try doubling.
///

/// solution
    baseline: baseline
    given: [data]
    scorer: scorer
    ladder: errors
    plot: plot
    metric: metric
    submission: submission
Double it.
///
"""
CODE = """\
# %% setup
import json
from pathlib import Path

# %% data
x = [1, 2, 3]
secret = [2 * own for own in x]

# %% plot
print(json.dumps(x))

# %% metric
def error(y, guess):
    return sum(abs(a - b) for a, b in zip(y, guess))

# %% baseline
def predict(x):
    return x

# %% scorer
def score(predict, x, secret, error):
    assert len(predict(x)) == len(x), "give one number for each row"
    return error(secret, predict(x))

# %% submission
def submit(predict, x):
    Path("answers.json").write_text(json.dumps(predict(x)))

# %% ladder
errors = {"copy": error(secret, x), "double": error(secret, secret)}
"""


def with_task(box):
    box.write(PAGE, FRONT + TASK)
    box.write(SNIPPET, CODE)
    return box


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    box = with_task(Sandbox(tmp_path_factory.mktemp("task").resolve()))
    box.html(SITE_URL="https://example.org/club/")
    (file,) = box.root.glob("site/**/*-practice.ipynb")
    return nbformat.read(file, as_version=4).cells


def run(code, namespace):
    namespace["In"].append(code)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, namespace)
    return printed.getvalue()


@pytest.fixture
def namespace(cells, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"In": []}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        run(cell.source, names)
    return names


def test_it_has_the_note_the_folded_hints_and_a_link_to_the_editorial(cells):
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert "We made these numbers." in text
    assert "<details><summary>Hint 1</summary>\n\nTry doubling.\n\n</details>" in text
    assert "(https://example.org/club/usaaio/2030/round-1/1-one/)" in text
    assert "Double it." not in text


def test_the_generator_stands_once_and_is_collapsed_but_the_metric_is_open(cells):
    (generator,) = [cell for cell in cells if "2 * own" in cell.source]
    assert generator.metadata.jupyter.source_hidden
    (metric,) = [cell for cell in cells if "def error" in cell.source]
    assert "jupyter" not in metric.metadata


def test_it_writes_the_submission(namespace, tmp_path):
    assert json.loads((tmp_path / "answers.json").read_text()) == [1, 2, 3]


def test_the_best_score_outlasts_worse_and_malformed_answers(namespace):
    def check(answer):
        run(f"def predict(x): return {answer}", namespace)
        return run("contest.check('1', globals())", namespace)

    assert "Your score is 1." in check("[2, 4, 5]")
    assert "Your best so far is 1," in check("[0, 0, 0]")
    assert "give one number for each row" in check("[2]")
    assert "Does your answer hold a NaN?" in check("[2, 4, float('nan')]")
    assert list(json.loads(run("contest.results()", namespace)).values()) == [1]


def test_a_drill_beside_a_modelling_task_is_folded_with_its_title(box):
    with_task(box).write(PAGE, f"{FRONT}{TASK}\n/// drill | Doubling\nDouble 4.\n///\n")
    fold = BeautifulSoup(box.html(), "html.parser").select_one("details.ed-fold-drill:not([open])")
    assert "Doubling" in fold.text and "Doubling" not in fold.summary.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "# %% plot\nprint(",
            "# %% more\nz = abs(1)\n# %% plot\nprint(z, ",
            "the `plot` cell fails",
        ),
        ('Path("answers.json").write_text', "str", "the `submission` cell writes no file"),
    ],
)
def test_a_cell_that_would_fail_the_reader_is_a_finding(box, old, new, message):
    with_task(box).edit(SNIPPET, old, new)
    (finding,) = box.build().findings
    assert message in finding
