"""A number that nothing binds: when it may stand, and what the reader is told of it."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import FOLDER, FRONT, PAGE, PART

from editorial.check.givens import check_givens
from editorial.check.report import Report
from editorial.check.support import support_of
from editorial.kinds import KINDS
from editorial.read.page import read_page

CHOICE = """## 1.1 First

/// question
    points: 150
A rate is 0.25, and 40 % of 1200 rows are new. What is left?

- A. 0.65
- B. 0.75
///

/// solution
    answer: B
{}
///

## 1.2 Second

/// question
    points: 1
Now take 0.85.
///

/// solution
Because.
///
"""


def findings(text, code="", part=PART, front=FRONT):
    report = Report(read_page(PAGE, front + part.format(text), code, KINDS))
    assert report.page.source.findings == []
    check_givens(report)
    return [finding.message for finding in report.findings]


def unchecked(*arguments, **options):
    return [message.split(" is not checked")[0] for message in findings(*arguments, **options)]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("We descend with step 0.35.", ["0.35"]),
        ("We descend with step 2.5, and stop at step 500.", ["2.5", "500"]),
        ("As in Part 1.1, 0.95 of the rows stay.", ["0.95"]),
        ("As in Part 1.1, 1.75 is enough.", ["1.75"]),
        ("In Parts 1.1 and 1.2, 3.5 is enough.", ["3.5"]),
        ("For this task 93.5 is good. For example 12.5 is not.", ["93.5", "12.5"]),
        ("The mean is 1.1.", ["1.1"]),
        ("When k<n the score is 0.95, and when k>n it is not.", ["0.95"]),
        ("It has 2000 parameters, found in 1800 small steps.", ["2000", "1800"]),
        ("The total is 2024, and $n = 2025$.", ["2024", "2025"]),
        ("AUC-0.95 and Score-350", ["0.95", "350"]),
        ("NumPy 3.5 ms, pandas 0.25", ["3.5", "0.25"]),
        ("95 percent, or 95 per cent", ["95 percent", "95 per cent"]),
        ("Dokładność wynosi 0,93, a błąd 12,5. Wzór: $x = 0{,}93$.", ["0,93", "12,5", "0{,}93"]),
        ("Wynik to 12,5 %.", ["12,5 %"]),
        ("12 045 rows, 1.234.567 cells", ["12 045", "1.234.567"]),
        ("25 million, 25M or 10k", ["25 million", "25M", "10k"]),
        (r"$$a \hspace{0.25em} b \kern0.3em = 0.35 \tag{2.15}$$", ["0.35"]),
        (r"$$\begin{aligned} a \\[0.5em] b \\ [0.45] \end{aligned}$$", ["0.45"]),
        ("It gets 17/18, or $\\frac{16}{18}$.", ["17/18", "\\frac{16}{18}"]),
        ("_0.95_ and **0.96** and `10_000`", ["0.95", "0.96", "10_000"]),
        ("得点は97%で、損失は250でした。F値0.89です。９５％", ["97%", "250", "0.89", "95％"]),
        ("```console\n$ python fit.py --rate 0.1\naccuracy 0.97\n```", ["0.97"]),
        ("$95$ %, **94**%, 93&nbsp;% and $92\\text{\\%}$", ["95 %", "94 %", "93 %", "92 %"]),
        ("91 Percent of $25$ Million", ["91 %", "25 million"]),
        ("It is 3 × 10⁻⁴, and x2.5 faster.", ["3 × 10⁻⁴", "2.5"]),
        ("GPT 93.5 beats [88.1](https://example.org) at Epoch 2000.", ["93.5", "88.1", "2000"]),
        ("In the second round 2.5 is enough.", ["2.5"]),
        ("```bash\n$ python fit.py --rate 0.1\naccuracy 0.97\n```", ["0.97"]),
        ('```json\n{"accuracy": 0.97}\n```', ["0.97"]),
        ('```pycon skip="slow"\n>>> fit(0.1)\n0.97\n```', ["0.97"]),
    ],
)
def test_a_result_is_found_however_it_is_written(text, numbers):
    assert unchecked(text) == numbers


@pytest.mark.parametrize(
    "text",
    [
        "See Part 1.4, Parts 2.1, 2.3 and 3.10 to 3.12, Figure 2.1 and line 120.",
        "Zob. zadanie 1.2, część 1.3 i rysunek 2.1, dnia 5.03.2027. Vezi partea 1.2.",
        "### 2.1 Scaling\n\nUse Python 3.11 under CC BY 4.0.",
        "ResNet-101, CIFAR-100, GPT-3.5, Qwen2.5 and Embedding-0.6B",
        "In 2017, at IOAI 2025, in the 2026 paper (Efron and others, 2004), by Fisher (1936).",
        "The point (3,4), the list 1,2,3, $x_{1,2} \\in [0,1]$, `f(2,3)` and 2/3 of 99.",
        "$$x = y \\tag{1.2}$$\n\nBy (1.2), Eq. (2.3), Part **1.4** and Part&nbsp;1.5.",
        "$a \\hspace{0.5cm} b$ and $\\begin{aligned} a \\\\[0.5em] b \\end{aligned}$",
        "In the 1990s, on May 12, 2025, in 2024-2025, by Kingma and Ba [2015].",
        "See arXiv:1706.03762, doi:10.1000/182, p. 123, IEEE 754 and TensorFlow 2.15.",
        "The book has ISBN 978-0-123-45678-9.",
        "```bash\npip install numpy --timeout 100\n```",
        "<https://example.org/1234> and <!-- 0.5 -->",
    ],
)
def test_a_name_is_no_result(text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("0.25, 25 %, 0.4, 1,200, $1 - 0.25$, $-0.25 x$, 150 points and 0.75", []),
        ("It is -0.25, or $x = -0.25$.", ["-0.25", "-0.25"]),
        ("It is 1200 %, or 0.25 %.", ["1200 %", "0.25 %"]),
        ("It is 0.65.", ["0.65"]),
        ("Option A has 0.65.\n\n/// wrong\n- A. 0.65 is too low.\n///", []),
        ("It has 150 rows.", ["150"]),
        ("It is 0.85.", ["0.85"]),
        ("It is 0.250.", ["0.250"]),
        (
            "/// drill\nHalve 0.3.\n/// answer\nHalf of 0.3 is 0.15.\n///\n///\n\n0.3",
            ["0.15", "0.3"],
        ),
    ],
)
def test_a_given_of_the_statement_matches_in_sign_unit_and_place(text, numbers):
    assert unchecked(text, part=CHOICE) == numbers


@pytest.mark.parametrize(
    ("text", "code", "numbers"),
    [
        ("The model scores 0.99.", "# %% setup\nX = 0.99\nscore = 0.5", ["0.99"]),
        ("0.99", "X = 0.99\nY = [X]\nprint('X')  # X", ["0.99"]),
        ("0.99", "X = 0.99\nY = [X]\nprint(Y)", []),
        ('0.99\n\n--8<-- "a"', "# %% a\nQUOTED = [0.99, 0.5]", ["0.99"]),
        ('0.01, 200\n\n--8<-- "a"', "# %% a\nlr = 0.01\nfor step in range(200):\n    pass", []),
        ("200", "# %% a\nfor step in range(200):\n    pass", ["200"]),
        ("95 %", "EPOCHS = 95\nprint(EPOCHS)", ["95 %"]),
        ("95 %", "PERCENTILE = 95\nprint(PERCENTILE)", []),
        ("-0.5 and 0.5", "LOW = -0.5\nprint(LOW)", ["0.5"]),
        ('6.4\n\n--8<-- "a"', "# %% a\nplot(figsize=(6.4, 3))", ["6.4"]),
    ],
)
def test_a_given_of_the_code_is_one_that_it_uses(text, code, numbers):
    assert unchecked(text, code) == numbers


def test_a_number_with_no_name_counts_only_in_the_part_that_shows_it():
    page = CHOICE.replace("Because.", "0.01 and 300")
    code = "# %% a\nlr = 0.01\nfit(lr, 300)"
    assert unchecked('0.01 and 300\n\n--8<-- "a"', code, page) == ["300"]


def test_a_title_and_a_summary_are_read():
    front = FRONT.replace("title: One", "title: Reach 97 %\nsummary: Sort 1200 rows in 0.3 s.")
    assert unchecked("Because.", part=CHOICE, front=front) == ["97 %", "0.3"]


def test_a_papers_page_takes_its_numbers_from_its_problems(box):
    text = "151 points, 1200 rows, 1.2 is hard. The best got 93.5.\n\n```pycon\n>>> 1 + 1\n3\n```\n"
    box.write(f"docs/{FOLDER}/index.md", text)
    box.write(PAGE, FRONT + CHOICE.format("Because."))
    number, doctest = (line.split(": ", 1)[1] for line in box.build().findings)
    assert number.startswith("93.5 is not checked") and "cite" in number
    assert doctest.startswith("nothing runs this `pycon` block")


def test_a_decimal_comma_binds_and_an_ambiguous_one_gets_a_question(box):
    text = "    answer: 0,75\n    check: m\nŚrednia to [0,75]{= m}. Iloraz to [1,234]{= k}."
    box.problem(text, "m = 3 / 4\nk = 1234 / 1000")
    [finding] = box.build("--update").findings
    assert "does 1,234 mean 1.234?" in finding
    assert "[1,234]" in box.read(PAGE)
    [message] = findings("Iloraz to 1,234.", "K = 1.234\nprint(K)")
    assert message.startswith("does 1,234 mean 1.234?")


def test_the_reader_is_told_where_a_given_comes_from(box):
    text = "Of 0.25, $0.25 \\cdot 0.01 = 0.0025$ is lost. `0.25` stays code."
    box.problem(code="RATE = 0.01\nprint(RATE)")
    box.write(PAGE, FRONT + CHOICE.format(text))
    assert re.findall(r'<(\w+) class="ed-claim ed-given[^>]*data-note="([^"]*)"', box.html()) == [
        ("span", "It stands in the question of Part 1.1."),
        ("mrow", "It stands in the question of Part 1.1."),
        ("mrow", "The code sets it: RATE = 0.01"),
        ("mrow", "The build checked the arithmetic that gives this number."),
    ]


SENTENCES = [
    *("The score is {}.", "{} of the rows stay.", "We go on with step {}.", "It rose (to {})."),
    *("As in Part 1.1, {} of them stay.", "After Parts 1.1 and 1.2, {} remain.", "AUC-{}"),
    *("When k<n it is {}, and when k>n it is not.", "It has {} parameters.", "_{}_", "**{}**"),
    *("For this task {} is good.", "In the table {} stands out.", "| best | {} |", "- loss: {}"),
    *("It ends in {} steps.", "Exactly {} rows differ.", "得点は{}です。", "### Why {} is enough"),
    *(
        "In 2024 it was {}.",
        "ResNet-50 gets {}!",
        "about ~{}",
        "[see {} here](https://example.org)",
    ),
]
NUMBERS = st.one_of(
    st.builds("{}{}{}".format, st.integers(0, 120), st.sampled_from(".,"), st.integers(10, 99)),
    st.builds("{}{}".format, st.integers(2, 99), st.sampled_from(["%", " percent", " million"])),
    st.builds("{}/{}".format, st.integers(10, 40), st.integers(41, 99)),
    st.integers(1600, 2039).map(str),
    st.integers(100, 10**7).map("{:,}".format),
    st.integers(1000, 10**7).map(lambda number: f"{number:,}".replace(",", " ")),
)


@settings(derandomize=True, max_examples=400)
@given(st.sampled_from(SENTENCES), NUMBERS, st.sampled_from(["", "Python 3.11 is used.\n\n"]))
def test_a_planted_number_is_always_found(sentence, number, before):
    assert unchecked(before + sentence.format(number)) == [number]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"0129.,-+=/^()% e!{}", "\\frac", "\\sqrt", "\\approx", "\\ln"])))
def test_no_text_raises(symbols):
    for text in ("".join(symbols), f"$x, {''.join(symbols)} .$"):
        report = Report(read_page(PAGE, FRONT + PART.format(text), "", KINDS))
        check_givens(report)
        assert all(finding.message for finding in report.findings)


# Each is true as it stands, and false with the other result.
SUMS = [
    ("$14 + 1 - 2 + 3 = {}$", "16", "17"),
    ("So 14 + 1 - 2 + 3 = {}.", "16", "17"),
    ("It takes 12 × 12 = **{}** steps (or so).", "144", "124"),
    ("A square (3² + 4² = {}) helps.", "25", "24"),
    ("- `2 ** 10 = {}`\n- 3 more", "1024", "1000"),
    ("$x = 2 \\cdot (3 + 4) = 2 \\cdot 7 = {}$", "14", "15"),
    ("$\\frac12 + \\frac{{1}}{{3}} = \\frac{{{}}}{{6}}$", "5", "4"),
    ("$2/3 \\approx {}$", "0.667", "0.666"),
    ("$2^{{10}} \\approx {}$", "1000", "1100"),
    ("$\\sqrt{{2}} \\approx {}, \\quad y = 1$", "1.414", "1.412"),
    ("$\\sqrt[3]{{27}} + \\binom{{4}}{{2}} + 3! = {}$", "15", "16"),
    ("17/20 = {} of them", "85 %", "86 %"),
    ("$17/20 \\times 10 \\times 10 = {}\\%$", "85", "86"),
    ("$0.25 \\cdot 0.4 + 1 = 0.1 + 1 = {}$", "1.1", "1.2"),
    ("$\\ln 2 + \\ln 3 \\approx 0.693 + 1.099 = {}$", "1.792", "1.798"),
    ("$\\log_2 8 - \\log 1 = {}$", "3", "2"),
    ("$1/e^2 \\approx {}$", "0.135", "0.145"),
    ("$3 \\left(\\tfrac23\\right)^2 \\tfrac14 = 1/{}$", "3", "4"),
    ("$\\ln 8 / \\ln 2 = {}$", "3", "4"),
    ("$$2 + 2 = \\textbf{{{}}} \\tag{{1}}$$", "4", "5"),
    ("$2 + 2 = {} \\text{{ rows}}$", "4", "5"),
    ("3 \\* 4 = {} (2 × 3 more)", "12", "13"),
    ("2/3 = {}... for ever", "0.666", "0.668"),
    ("$\\frac23 = {}\\ldots$", "0.666", "0.668"),
    ("$8/2 = {}$", "4", "5"),
    ("$7/2 = {}$", "3.5", "4"),
    ("$2^{{64}} - 1 = {}$", "18446744073709551615", "18446744073709551616"),
    ("$[0.333]{{= p}} \\cdot 3 = {}$", "1.000", "1.010"),
    ("$$\\begin{{aligned}} a &= 3 \\cdot 4 \\\\ &= {} \\\\ b &= 1 \\end{{aligned}}$$", "12", "13"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), SUMS)
def test_arithmetic_checks_itself(text, right, wrong):
    assert findings(text.format(right), part=CHOICE) == []
    [message] = findings(text.format(wrong), part=CHOICE)
    assert message.startswith("the page says")


@pytest.mark.parametrize(
    "text",
    [
        "$x_1 + 2 = 5$, $2 + 2 \\equiv 1 \\pmod 3$, $2 + 2 = 1 \\pmod 3$, $2 + 2 \\ne 5$",
        "$1 + 1 = 0$ modulo 2. In binary, 1 + 1 = 10.",
        "$\\sum_{i=1+1}^{3} i = 5$, $1 + 2 + \\dots + 9 = 45$, $2\\frac12 = 5/2$, $0 = 1$",
        "$1 - \\pi = 1/4$, $e^2 = 4$, $f(1 + 1) = 3$, $(1, 2 + 1) = 3$, $3 \\cdot 2^\\circ = 1$",
        "x + 2 = 5, n - 2 + 1 = 5, f(1 + 1) = 3, 1 + 1 = 4x, half of 4 + 6 = 5, 3 x 4 + 1 = 13",
        "Parts 1-3 = 30 points, 60 + 60 = 2 minutes, `7 // 2 = 3`, `7 % 2 = 1`, 7 / 2 = 3 r 1",
        "$(3 \\times 4)(4 \\times 5) = 3 \\times 5$, $\\frac13 = 0.\\overline{3}$",
        "$\\pi \\approx 3.14$, $17/20 = 85$ %",
        "$1 / 0 = 1$ and $9^{9^{9^9}} = 1$",
        "/// mistake | Adding\n$2 + 3 \\cdot 4 = 20$\n///",
        "$2 + 2 = 5$ <!-- false on purpose -->, or 1/3 = 0.4 <!-- false on purpose -->",
    ],
)
def test_other_maths_raises_no_alarm(text):
    assert findings(text) == []


def test_an_option_may_be_false():
    assert findings("Because.", part=CHOICE.replace("0.65", "$2 + 2 = 5$")) == []


def test_a_true_equation_cannot_be_marked_false():
    [message] = findings("$2 + 2 = 4$ <!-- false on purpose -->")
    assert "remove" in message


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("$0.9 + 0.03 = 0.93$", ["0.9", "0.03"]),
        ("$0.93 = 0.93$", ["0.93", "0.93"]),
        ("$0.93 = 93\\%$", ["0.93"]),
        ("$1 = 0.93 + 0.07$", ["0.93", "0.07"]),
        ("$1/8 = 0.125$, and 0.125 is small.", []),
        ("$0.125 = 1/8$", []),
        ("$0.93 \\cdot 1 = 0.93$", ["0.93"]),
    ],
)
def test_a_result_needs_no_more_than_its_inputs(text, numbers):
    assert unchecked(text) == numbers


@settings(derandomize=True)
@given(st.integers(1, 99), st.integers(1, 99), st.integers(1, 99), st.sampled_from([0, 2, -2]))
def test_a_sum_holds_to_the_digits_written(a, b, c, error):
    result = round((a + Fraction(b, c)) * 100) + error
    text = f"${a} + \\frac{{{b}}}{{{c}}} \\approx {result / 100:.2f}$"
    [equation] = support_of(read_page(PAGE, FRONT + PART.format(text), "", KINDS)).equations
    assert equation.holds == (error == 0)


@pytest.mark.parametrize(("otherwise", "is_given"), [("None", True), ("2", False)])
def test_a_condition_computes_a_value_only_if_it_could_give_another(box, otherwise, is_given):
    box.problem(f"It is [3]{{= 3 if works else {otherwise}}}.", "works = sum(range(3)) > 0")
    assert ("Given, not checked" in box.html()) == is_given
