"""Each row of what must hold on a page: once true, and once false."""

import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sandbox import BODY_LINE, PAGE, SNIPPET

from editorial.publish.html.code import code_html

CODE = """
    # %% first
    RATE = 0.25
    x = 0.9912
    items = [3, 1, 2]
    print("total", sum(items))
    # %% second
    x = 0.5
    y = items[0]
"""
FIRST = '--8<-- "first"\n\n'


def test_every_kind_of_claim_can_hold(box):
    text = """
        --8<-- "first"

        ```output
        total 6
        ```

        Prose [0.991]{= x}, maths $x = [99.1\\%]{= x}$, [below 1e-3]{= 1 - x - 0.008 < 1e-3}.
        A given 0.25, a year 2026, Part 1.4, ResNet-101, and [0.987]{cite: the results}.

        | a | b |
        |---|---|
        | [3]{= 1 | 2 * len(items[:1])} | [6]{= items[0]*items[1]*items[2]} |

        ```pycon
        >>> sorted(items)
        [1, 2, 3]
        ```

        --8<-- "second"

        Now [0.5]{= x}, and $\\sqrt[3]{= y}$ is only maths.
    """
    box.problem(text, CODE).passes()


def test_the_footer_keeps_its_sentences_apart(box):
    box.problem("[1]{= x} and [0.987]{cite: the results}.", "import numpy\nx = numpy.size([0])")
    assert "1 number cited, not checked. Run with numpy" in " ".join(box.html().split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[0.989]{= x}", "the page says 0.989, but `x` is 0.991"),
        ("$a = [0.989]{= x}$", "the page says 0.989"),
        ("| [0.989]{= x} |", "the page says 0.989"),
        ("[it is big]{= x > 1}", "is false"),
        ("[it is big]{= len(items)}", "must be True or False"),
        ("[above 0.7]{= x > 0.9}", "0.7 is not checked"),
        ("It is 0.991.", "0.991 is not checked"),
        ("It is $0.991$.", "0.991 is not checked"),
        ("It is 40 %.", "40 % is not checked"),
        ("There are 300.", "300 is not checked"),
        ("[0.5]{= 0.5}", "literal"),
        ("[0.5]{cite: }", "names its source"),
        ("[3]{= itemz[0]}", "did you mean `items`"),
        ("[3]{= x * float('nan')}", "NaN"),
        ("[2]{= items.pop()}", "changes"),
        ("[1] {= x}", "with no gap"),
        ("$\\frac{1}{$", "does not parse"),
        ("$\\alhpa$", "does not parse"),
        ('--8<-- "secnod"', "did you mean `second`"),
        ("[more](nowhere.md)", "leads to no file"),
        ("[more](#part-1-2)", "did you mean `part-1-1`"),
        ("[more](javascript:alert(1))", "must start with https://"),
        ("/// hnit\nText.\n///", "did you mean `hint`"),
        ("/// figure | first\n    alt: Nothing.\n///", "no figure"),
        ("```python skip\nx\n```", "reason"),
    ],
)
def test_a_false_claim_is_one_finding_on_its_line(box, text, message):
    result = box.problem(FIRST + text, CODE).build()
    [finding] = result.findings
    assert result.status == 1
    assert finding.startswith(f"{PAGE}:{BODY_LINE + 2}: ")
    assert message in finding


@pytest.mark.parametrize(
    "text",
    [
        "```python\n1 / 0\n```",
        "~~~py\n1 / 0\n~~~",
        "> ```python\n> 1 / 0\n> ```",
        "- item\n    ```Python\n    1 / 0\n    ```",
        "/// note\n```python\n1 / 0\n```\n///",
        "```pycon\n>>> 1 / 0\n1\n```",
    ],
)
def test_a_python_block_runs_wherever_it_is(box, text):
    [finding] = box.problem(text).build().findings
    line = BODY_LINE + next(n for n, row in enumerate(text.split("\n")) if "1 / 0" in row)
    assert finding.startswith(f"{PAGE}:{line}: ZeroDivisionError")


def test_a_skipped_block_shows_its_reason(box):
    assert "needs a GPU" in box.problem('```python skip="needs a GPU"\n1 / 0\n```').html()


def test_wrong_quotes_and_doctests_fail(box):
    text = FIRST + "```output\ntotal 7\n```\n\n```pycon\n>>> x > 0\n1\n```"
    result = box.problem(text, CODE).build()
    assert len(result.findings) == 2
    assert "page: total 7" in result.out
    assert "code: True" in result.out


def test_a_claim_may_not_draw_random_numbers(box):
    code = "# %% first\nimport random\nrng = random.Random(0)\n# %% second\nx = rng.random()"
    [finding] = box.problem(FIRST + "[small]{= rng.random() < 1}", code).build().findings
    assert "changes" in finding


def test_a_lettered_label_and_a_short_fraction_are_not_results(box):
    box.problem(r"So $\frac34 \cdot 10^2$.").edit(PAGE, "## 1.1", "## 1.1a")
    box.passes()


def test_all_findings_come_in_one_run(box):
    box.problem("[2]{= x} and 0.77 and [a](b.md)").problem("[3]{= x}", name="2-two")
    assert len(box.build().findings) == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    points: 1\n", "    pionts: 1\n", "did you mean `points`"),
        ("Why?\n///", "Why?", "this `question` block is not closed"),
        ("topics: [numpy]", "topics: [nunpy]", "did you mean `numpy`"),
        ("title:", "titel:", "did you mean `title`"),
        ("## 1.1 First", "## First", "needs its own heading"),
    ],
)
def test_a_slip_in_the_structure_is_named(box, old, new, message):
    box.problem().edit(PAGE, old, new)
    assert message in box.build().out


def test_two_parts_cannot_share_a_label(box):
    box.problem().write(PAGE, box.read(PAGE) + box.read(PAGE).split("---\n")[-1])
    assert "there is already a part 1.1" in box.build().out


def test_update_rewrites_numbers_and_outputs_and_nothing_else(box):
    text = FIRST + "```output\nold\n```\n\n[0.10]{= x}  and [1.0 %]{= x}\t\n[big]{= x > 1}"
    box.problem(text, CODE)
    before = box.read(PAGE).replace("\n", "\r\n")
    box.write(PAGE, "\ufeff" + before)
    result = box.build("--update")
    after = before.replace("\nold", "\ntotal 6").replace("0.10", "0.99").replace("1.0 %", "99.1 %")
    assert box.read(PAGE) == "\ufeff" + after
    assert result.out.count("updated") == 3
    [finding] = result.findings
    assert "is false" in finding


def test_update_never_touches_an_answer(box):
    box.problem().edit(PAGE, "/// solution\n", "/// solution\n    answer: 2\n    check: x\n")
    before = box.files("docs", "snippets")
    assert "the answer is 2, but `x` is 1" in box.build("--update").out
    assert box.files("docs", "snippets") == before


def test_printed_markup_stays_text(box):
    code = "# %% first\nprint('<script>alert(1)</script> $x$ **b** [1]{= y}')"
    box.problem(FIRST + "```output\n```", code).passes("--update")
    html = box.html()
    assert "&lt;script&gt;alert(1)&lt;/script&gt; $x$ **b** [1]{= y}" in html
    assert "<script>alert" not in html


def test_reseeding_finds_a_lucky_conclusion_and_writes_nothing(box):
    text = "[0.84]{= x}, [high]{= x > 0.8}, [0.84 ± 0.01]{= x}, [below 1]{= x < 1}"
    box.problem(text, "import random\nSEED = 0\nx = random.Random(SEED).random()").passes()
    before = box.files("docs", "records", "snippets")
    findings = box.build("--reseed", "1").findings
    assert len(findings) == 2
    assert all("with SEED + 1" in finding for finding in findings)
    assert box.files("docs", "records", "snippets") == before
    assert "SEED = 0" in box.read(SNIPPET)


@given(st.text("ab1.e-#'\"\\<&f \n", max_size=20))
def test_highlighting_changes_no_character(code):
    assert unescape(re.sub("<[^>]*>", "", code_html(code))).strip() == code.strip()
