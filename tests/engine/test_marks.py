"""Nothing wrong may carry the mark "Checked", and `--update` may not change a conclusion."""

import pytest
from sandbox import BODY_LINE, FRONT, PAGE, PART

from editorial.check.checks import check_alone
from editorial.check.outputs import _difference
from editorial.kinds import KINDS
from editorial.read.page import read_page
from editorial.run.record import Record

CODE = "LIMIT = 40\ntyped = [0.1, 0.2, 0.3]\nx = n = scores = compute()"


def checked(text, *values):
    """The report on a solution whose steps gave `values`, with no run."""
    page = read_page(PAGE, FRONT + PART.format(text), CODE, KINDS)
    results = [value if isinstance(value, dict) else {"value": value} for value in values]
    return check_alone(page, Record("", results) if values else None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[73 rows]{= n == 37}", "73 is not checked"),
        ("[there are $n = 73$]{= n == 37}", "73 is not checked"),
        ("Of 40 %, [40 % fail]{= x == 0.5}", "40 % is not checked"),
        ("[40 rows]{= n == 37}", "40 is not checked"),
        ("[0.912]{= x} %", "the % is outside"),
        ("**[0.912]{= x}**%", "the % is outside"),
        ("$[0.912]{= x}\\,\\%$", "the % is outside"),
        ("$[0.912]{= x}$ percent", "the % is outside"),
        ("[0.912]{= x}&nbsp;%", "the % is outside"),
        ("$[0.912]{= x}\\text{\\%}$", "the % is outside"),
        ("It is &minus;[0.912]{= x}", "the minus sign is outside"),
        ("It is –[0.912]{= x}", "the minus sign is outside"),
        ("[9]{= x}M", "the word for its size"),
        ("2 × [0.65 ± 0.08]{= x} = 1.3", "1.3 is not checked"),
        ("It has 25M rows.", "as in `[25000000]{= name}`"),
        ("It is -[0.912]{= x}", "the minus sign is outside"),
        ("(−[0.912]{= x})", "the minus sign is outside"),
        ("$x = - [0.912]{= x}$", "the minus sign is outside"),
        ("$-[0.912]{= x}$", "the minus sign is outside"),
        ("1[0.9]{= x}", "a part of this number"),
        ("[9]{= x}.5", "a part of this number"),
        ("[9]{= x}e-3", "a part of this number"),
        ("$[9]{= x} \\times 10^{3}$", "a part of this number"),
        ("[9]{= x} million", "the word for its size"),
        ("[0.9]{= x} ± [0.1]{= n}", "measured spread"),
        ("[65 %]{= x} +/- 8", "measured spread"),
        ("$[65]{= x} \\pm 8$", "measured spread"),
        ("[65]{= x} ($\\pm 8$)", "measured spread"),
        ("65 ± [8]{= x}", "measured spread"),
        ("It is 65 ± 8.", "typed, not measured"),
        ("The ± covers other seeds.", "speaks of a ±"),
        ("[0.2 ± 0.01]{= typed over seeds}", "not measured"),
        ("[0.06 ± 0.05]{= x}", "over a quarter"),
        ("[0.00 ± 0.01]{= x}", "over a quarter"),
        ("[(1, -8 ± 3)]{= x}", "over a quarter"),
        ("[73]{n}", "write `[73]{= n}`"),
        ("[73] {n}", "write `[73]{= n}`"),
        ("[it is big]{: x > 1}", "write `[it is big]{= x > 1}`"),
    ],
)
def test_what_the_mark_would_not_cover_is_a_finding(text, message):
    assert any(message in f.message and f.line == BODY_LINE for f in checked(text).findings)


@pytest.mark.parametrize(
    "text",
    [
        "[37 rows]{= n == 37}, [at most 40]{= n <= LIMIT}, [over 5 %]{= x > 0.05}",
        "[$x^2$ grows]{= x > n}, [all [3]{= n} agree]{= x == n}",
        "- [0.9]{= x}\n- $1 - [0.9]{= x}$, [3]{= n}-[5]{= x}, top-[5]{= n}, $-[2]{= x}^2$",
        "[3]{= n} percentage points, $\\pm [0.7]{= x}$, $2 \\pm 2a$, labels of ±1",
        "[Rung 4 beats Part 1.1]{= x > n}, [20 points lower]{= n - x > 0.2}",
        "[8 ± 2]{= x}, `[73]{n}`, $\\sqrt[3]{n}$",
        "[0.9 ± 0.1]{= scores over seeds}. The ± is small.",
    ],
)
def test_ordinary_writing_is_left_alone(text):
    assert checked(text).findings == []


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("[0]{= x}", 1e-16, 0.46),
        ("[0.000]{= x}", 0, 4e-5),
        ("[93&nbsp;%]{= x}", 0.93, 0.94),
        ("[0 %]{= x}", 0.0, 0.004),
        ("[(0, 1)]{= x}", [0, 1], [0.3, 1]),
        ("[0.9 ± 0.1]{= scores over seeds}", [0.5, 1, 1.3], [0.7, 0.8, 0.8]),
        ("[0.9 ± 0.1]{= scores over seeds}", [0.9, 0.9, 0.9], [0.9, 0.9]),
        ("[0.90]{= scores over seeds}", [0.8, 0.9, 1], 0.9),
        ("[2]{= x[' over '] over runs over time}", [1, 2, 3], [1, 2, 6]),
        ("    answer: 0\n    check: x", 1e-16, 2**-40),
        ("    answer: 1e-12\n    check: x", 1e-12, 1.4e-12),
        ("    answer: 0.000\n    precision: 3 decimals\n    check: x", 4e-5, 6e-4),
        ("    answer: 5\n    check: x", 5, 10**400),
    ],
)
def test_a_claim_holds_for_the_right_value_only(text, right, wrong):
    assert checked(text, right).findings == []
    assert len(checked(text, wrong).findings) == 1


def test_an_answer_that_no_browser_can_hold_is_a_finding():
    [finding] = checked("    answer: 1e400\n    check: x", 10**400).findings
    assert "over 1e308" in finding.message


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[0.012]{= x}", 4e-5),
        ("[0]{= x}", 3),
        ("[3]{= x}", 0),
        ("[1,234]{= x}", 1.234),
        ("[0.93 ± 0.02]{= x}", 0.11),
        ("[0.93 ± 0.02]{= scores over seeds}", [0.1, 0.2, 0.3]),
        ("$[0.25]{= x}^2$", -0.25),
        ("[(1, -2)]{= x}", [3, 2]),
        ("```pycon\n>>> x > 0\nTrue\n```", {"output": "False\n"}),
        ("```pycon\n>>> x > 0\n(1, np.True_)\n```", {"output": "(1, np.False_)\n"}),
        ("```pycon\n>>> x\n0.5\n```", {"output": "-0.5\n"}),
        ("```pycon\n>>> x\n[0.5]\n```", {"output": "[nan]\n"}),
        ("```pycon\n>>> x\nbetter: yes\n```", {"output": "better: no\n"}),
        ("```python\nprint(x)\n```\n```output\nequal: True\n```", {"output": "equal: False\n"}),
    ],
)
def test_update_leaves_a_changed_conclusion(text, value):
    report = checked(text, value)
    assert (len(report.findings), report.fixes) == (1, [])


def test_update_keeps_a_linked_page_a_link(box):
    box.problem("[3]{= x}", "x = len('ab')")
    page, real = box.root / PAGE, box.root / "real.md"
    page.rename(real)
    page.symlink_to(real)
    box.passes("--update")
    assert page.is_symlink()
    assert "[2]{= x}" in real.read_text()


def test_the_difference_of_long_outputs_shows_the_first_change():
    same = "".join(f"{n} {'ab' * 40}\n" for n in range(5000))
    old, new = ("x" * 5000 + f"{word}\n" + same.replace("a", word) for word in ("old", "new"))
    lines = _difference(same + old, same + new).split("\n")
    assert f"page: ...{'x' * 20}old" in lines
    assert f"code: ...{'x' * 20}new" in lines


def test_a_small_formula_is_compared_by_its_own_size(box):
    options = "    answer: {}\n    variables: x in [25, 30]\n    check: 1 / math.exp(x)"
    for name, answer in [("1-one", "exp(-x)"), ("2-two", "2 * exp(-x)"), ("3-three", "0 * x")]:
        box.problem(f"{options.format(answer)}\nSo.", "import math", name)
    failed = [finding.split(":")[0].rpartition("/")[2] for finding in box.build().findings]
    assert failed == ["2-two.md", "3-three.md"]
