"""A template gives twelve variants, and each is checked like a part of its own."""

import json
import re
from fractions import Fraction

import numpy as np
import pytest
from sandbox import FRONT, PAGE, SNIPPET, URL

from editorial.kinds.filling import fill
from editorial.read.blanks import find_blanks, masked, surrounded
from editorial.read.blocks import read_blocks
from editorial.read.source import Source

CODE = """\
# %% setup
import numpy as np

rng = np.random.default_rng(0)

# %% dot
a, b, c, d = rng.integers(-6, 7, 4)
total = a * c + b * d

# %% sign
x = rng.integers(1, 20) * rng.choice([-1, 1])
"""
TEXT = r"""## 1.1 A dot product

/// question
    points: 1
    variants: dot
What is $<<(a, b)>> \cdot <<(c, d)>>$?
///

/// solution
    answer: <<total>>
    check: np.dot([a, b], [c, d])
It is $<<a>> \cdot <<c>> + <<b>> \cdot <<d>> = <<total>>$.

/// wrong
- (<<(a + b) * (c + d)>>) That multiplies the sums.
///
///

## 1.2 A sign

/// question
    points: 1
    variants: sign
What is ReLU of $<<x>>$?

- A. $<<abs(x)>>$
- B. $0$
- C. $<<-abs(x)>>$
///

/// solution
    answer: <<"A" if x > 0 else "B">>
    check: {"A": max(x, 0) == abs(x), "B": max(x, 0) == 0, "C": max(x, 0) < 0}
It keeps what is positive.

/// wrong
- A. That drops the sign.
- B. That is for a negative input.
- C. It is never negative.
///
///
"""


@pytest.fixture
def bank(box):
    box.write(PAGE, FRONT + TEXT)
    box.write(SNIPPET, CODE)
    return box


def words(html):
    return re.sub(r"<[^>]*>|\s", "", html).replace("−", "-")


def test_each_variant_has_its_own_numbers_answer_and_replies(bank):
    page = bank.html()
    numbers, choices = (json.loads(bank.read(f"site/{URL}part-1-{n}.json")) for n in (1, 2))
    assert words(numbers[0]["html"]) in words(page) and words(numbers[1]["html"]) not in words(page)
    assert len({variant["html"] for variant in numbers}) == len(choices) == 12
    assert len({variant["spec"]["answer"] for variant in numbers}) >= 8
    for variant in numbers:
        asked = re.search(r"Whatis(.*?)\?", words(variant["html"]))[1]
        a, b, c, d = map(int, re.findall(r"-?\d+", asked))
        [wrong] = variant["spec"]["wrong"]
        assert variant["spec"]["answer"] == a * c + b * d != wrong["answer"] == (a + b) * (c + d)
    assert {variant["spec"]["answer"] for variant in choices} == set("ABC")
    for variant in choices:
        text, letter = words(variant["html"]), variant["spec"]["answer"]
        x, *options = map(int, re.search(r"ReLUof(.*?)\?A(.*?)B(.*?)C(-?\d+)", text).groups())
        assert options["ABC".index(letter)] == max(x, 0)
        replies = dict(re.findall(r"([ABC])(That[^.]*|Itisnever)", text))
        assert letter not in replies and len(replies) == 2
        assert replies["ABC"[options.index(-abs(x))]] == "Itisnever"
    parts = json.loads(bank.read("site/catalog.json"))["problems"][0]["parts"]
    assert [(part["variants"], "answer" in part) for part in parts] == [(12, False)] * 2


def test_a_question_has_its_own_difficulty_or_else_that_of_its_page(bank):
    bank.edit(PAGE, "provenance:", "difficulty: 2\nprovenance:")
    bank.edit(PAGE, "variants: sign", "variants: sign\n    difficulty: 4")
    bank.html()
    parts = json.loads(bank.read("site/catalog.json"))["problems"][0]["parts"]
    assert [part["difficulty"] for part in parts] == [2, 4]


def test_a_variant_keeps_its_numbers_when_the_page_grows(bank):
    bank.html()
    before = json.loads(bank.read(f"site/{URL}part-1-1.json"))
    bank.edit(PAGE, "It is $", "So it is $")
    assert bank.passes().runs == 0
    bank.edit(SNIPPET, "# %% dot", "# %% more\nrng.random(5)\n\n# %% dot")
    bank.html()
    after = json.loads(bank.read(f"site/{URL}part-1-1.json"))
    assert [variant["spec"] for variant in after] == [variant["spec"] for variant in before]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (SNIPPET, "b * d\n", "b * d + (a == 1)\n", "the answer is"),
        (PAGE, "+ <<b>>", "- <<b>>", "in variant"),
        (PAGE, "It keeps", "In 0.35 of cases it keeps", "0.35 is not checked"),
        (PAGE, "np.dot([a, b], [c, d])", "total", "repeats the answer"),
        (PAGE, "    check: np.dot([a, b], [c, d])\n", "", "needs `check`"),
        (SNIPPET, "(-6, 7, 4)", "(0, 2, 4)", "of 12 variants"),
        (PAGE, "x > 0 else", "x > 15 else", "the code finds"),
        (PAGE, "It is $<<a>>", "It is $<<a / 7>>", "round it"),
        (PAGE, "It is $<<a>>", "It is $<<a +>>", "not a Python expression"),
        (PAGE, "## 1.2 A sign", "<<a>>\n\n## 1.2 A sign", "belongs in a part"),
        (PAGE, "variants: dot", "variants: dots", "did you mean `dot`"),
    ],
)
def test_a_fault_in_any_variant_is_a_finding(bank, file, old, new, message):
    bank.edit(file, old, new)
    result = bank.build()
    assert result.status == 1 and message in result.out, result.out


@pytest.mark.parametrize(
    ("typed", "value", "text"),
    [
        ("$3 + <<v>>$", -2, "(-2)"),
        ("$<<v>> + 3$", -2, "-2"),
        ("$<<v>>^2$", -2, "(-2)"),
        ("$x <<v:+>>$", 2, "+2"),
        ("$2^<<v>>$", 10, "{10}"),
        ("- <<v>> points", -2, "-2"),
        ("$<<v>>$", Fraction(-2, 6), r"-\frac{1}{3}"),
        ("<<v>>", Fraction(2, 6), "1/3"),
        ("<<v>>", 0.1 + 0.2, "0.3"),
        ("<<v:.2f>>", -0.001, "0.00"),
        ("$<<v:.0%>>$", 0.25, r"25\%"),
        ("$<<v:,>>$", 12345, "12{,}345"),
        ("$<<v>>$", np.eye(2, dtype=int), r"\begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}"),
        ("<<v[0:2]>>", np.array([1.5, 2]), "(1.5, 2)"),
    ],
)
def test_a_value_is_written_to_suit_its_place(typed, value, text):
    page = f"    variants: cell\n\n{typed}"
    blanks = find_blanks(page)
    nodes = read_blocks(Source(PAGE, masked(page, blanks)), 0)
    [blank] = surrounded(page, blanks, nodes)
    assert fill(blank, value) == text


def test_a_plain_number_may_reply_to_a_wrong_answer_but_not_to_the_right_one(box):
    box.problem(
        "    answer: 2\n    check: x\n/// wrong\n- (4/2) No.\n- (3) Nor this.\n///", "x = len('ab')"
    )
    [finding] = box.build().findings
    assert "4/2 would be accepted" in finding
