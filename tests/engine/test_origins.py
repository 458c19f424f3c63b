"""Which cell a claim leads to, and whether it may be marked as checked."""

import pytest
from sandbox import FRONT, PAGE, PART

from editorial.kinds import KINDS
from editorial.read.origins import Work, trace_origins
from editorial.read.page import read_page

CODE = """\
hidden = len("abc")
# %% setup
import numpy as np
N, RATE = 40, 0.25
score = 0.95
table = {"ridge": 0.9}
scores, history, total = {}, [0], 0
def train(log):
    global total
    total += 1
    log.append(1)
# %% data
rows = np.arange(N)
copied = float(score)
scores["first"] = rows.mean()
# %% loop
for k in range(3):
    train(history)
scores["second"] = rows.std()
LATE = 2
# %% last
score = rows.mean()
"""


def origin(expression, before='--8<-- "loop"'):
    page = read_page(PAGE, FRONT + PART.format(f"{before}\n\n[1]{{= {expression}}}"), CODE, KINDS)
    return trace_origins(page)[page.steps[-1]]


@pytest.mark.parametrize(
    ("expression", "cell"),
    [
        ("rows.sum()", "data"),
        ("np.sqrt(10)", ""),
        ("3 * 4", ""),
        ("hidden", ""),
        ("sum(k for k in rows)", "data"),
        ("max(rows, key=lambda k: -k)", "data"),
        ("rows.sum() * LATE", "data"),
        ("scores['first']", "data"),
        ("scores['second']", "loop"),
        ("score", "setup"),
    ],
)
def test_a_claim_leads_to_the_cell_that_made_its_value_or_nowhere(expression, cell):
    assert origin(expression).cell == cell


@pytest.mark.parametrize(
    ("work", "expressions"),
    [
        (Work.TYPED, ["score", "RATE", "copied", "round(score, 1)", "table['ridge']", "-score"]),
        (Work.TYPED, ["np.round(score, 1)", "np.array([score]).round(1)"]),
        (Work.COMPUTED, ["rows.mean().round(1)", "torch.tensor(4.0, requires_grad=True).item()"]),
        (Work.ARITHMETIC, ["95 / 100", "100 * score", "score > 0.9", "N * RATE"]),
        (Work.COMPUTED, ["rows[0]", "scores['first']", "history[-1]", "total", "k", "hidden"]),
    ],
)
def test_only_what_code_computed_counts_as_computed(work, expressions):
    assert {text: origin(text).work for text in expressions} == dict.fromkeys(expressions, work)


def test_a_name_is_judged_as_it_stands_at_the_claim():
    assert origin("score", '--8<-- "last"').work is Work.COMPUTED
    typed_on_the_page = origin("rows", "```python\nrows = 5\n```")
    assert (typed_on_the_page.work, typed_on_the_page.cell) == (Work.TYPED, "")


def test_the_reader_is_told_in_words(box):
    check = "    answer: B\n    check: {k: len(x) == n for k, n in zip('ABC', (1, 2, 3))}\n"
    box.problem("[0.95]{= 95 / 100} and [0.95]{= score}", "x, score = 'ab', 0.95")
    box.edit(PAGE, "/// solution\n", f"/// solution\n{check}")
    html = box.html()
    assert html.count("ed-claim ed-given") == 2
    assert html.count("ed-claim ed-checked") == 1
    assert 'title="Checked by code: The code tests options A, B and C. Only B passes. {k' in html
    assert 'data-heading="Arithmetic on given numbers"' in html
