import json
import re
from html import unescape

import pytest
from fontTools.ttLib import TTFont
from sandbox import BODY_LINE, FOLDER, PAGE

from editorial import limits
from editorial.publish.html import font
from editorial.publish.html.maths import latex_html
from editorial.publish.typeset import formula_latex
from editorial.read.formula import read_formula, read_variable
from editorial.read.latex import to_mathml
from editorial.read.macros import expand


def shown(html):
    return "".join(unescape(re.sub(r"<[^>]*>", "", html)).replace("\u2061", "").split())


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"a = b \tag{1}", "a=b(1)"),
        (r"\tag*{A} a = b", "a=bA"),
        (r"\begin{aligned} a &= b \tag{2} \end{aligned}", "a=b(2)"),
        (r"\begin{align} a &= b \\ c &= d \end{align}", "a=b(1)c=d(2)"),
        (r"\begin{equation}\begin{split} a &= b \end{split}\end{equation}", "a=b(1)"),
        (r"\begin{eqnarray} a &=& b \nonumber \end{eqnarray}", "a=b"),
        (r"\begin{alignat*}{2} a &= b \end{alignat*}", "a=b"),
        (r"\begin{cases} a \\[2pt] b \end{cases}", "{ab\u2063"),
        (r"a = b \textemdash (1)", "a=b—(1)"),
        (r"\argmax_x \bm{x} \mathbbm{1} \Bbb R \E", "argmaxx𝒙𝟙ℝ𝔼"),
        (r"\mbox{a} \text{a_b} \text{if $x_1$ is} \small 50\%", "aa_bifx1is50%"),
        (r"\text{a \textemdash b}", "a—b"),
        (r"\sum_{\substack{i \\ j}} \norm{w}", "∑ij‖w‖"),
        (r"n \choose k", "(nk)"),
    ],
)
def test_common_latex_shows_as_meant(latex, text):
    assert shown(latex_html(latex, display=True)) == text


@pytest.mark.parametrize("latex", [r"a \\ b", r"a &= b \\ &= c", r"a \newline b"])
def test_a_line_break_needs_no_environment(latex):
    assert latex_html(latex, display=True).count("<mtr>") == 2


@pytest.mark.parametrize(
    ("latex", "written_out"),
    [
        (r"\newcommand{\f}[2]{#2+#1}\f a{bc}", "bc+a"),
        (r"\newcommand\f[2][n]{#1_#2}\f{i}\f[m]j", "n_im_j"),
        (r"\def\f#1{\alpha#1}\f x", r"\alpha x"),
        (r"\def\f{a}\let\g\f\renewcommand{\f}{b}\providecommand{\f}{c}\f\g", "ba"),
        (r"\DeclareMathOperator*{\best}{best}\best_x", r"\operatorname*{best}_x"),
        (r"\def\v{x}\vec\v", r"\vec x"),
    ],
)
def test_macros_are_written_out(latex, written_out):
    assert expand(latex, {})[0] == written_out


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"a + \nosuch b", r"\nosuch"),
        (r"α + β + \textsterling", r"at `\textsterling`"),
        (r"\begin{nosuch} a \end{nosuch}", "nosuch"),
        (r"\boxed{a \\ b}", r"`\\` cannot break a line"),
        (r"\eqref{loss}", r"`\eqref`"),
        (r"a \tag{1} \\ b \tag{2}", r"`\tag`"),
        (r"\def\f{\f\f}\f", r"`\f` grows without end"),
        (r"\def\f{\f}\f", r"`\f` grows without end"),
        (r"\norm", r"`\norm` lacks an argument"),
        (r"\sqrt" * 1500 + " x", "limit of 500 commands"),
        ("{" * 4000 + "}" * 4000, "nested more than 20 deep"),
        (r"\sin(" * 21, "nested more than 20 deep"),
        (r"\def\f{{{{{{{{{{{x}}}}}}}}}}}" + "{" * 15 + r"\f" + "}" * 15, "nested more than 20"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_its_cause(latex, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        to_mathml(latex, True)


def test_a_formula_at_the_limit_converts():
    depth = limits.FORMULA_NESTING
    assert to_mathml(r"\frac{1}{" * depth + "x" + "}" * depth).count("<mfrac>") == depth


def test_thousands_of_nested_fractions_are_a_finding(box):
    box.problem("$" + r"\frac{a}{" * 5000 + "x" + "}" * 5000 + "$")
    (finding,) = box.build().findings
    assert finding.startswith(f"{PAGE}:{BODY_LINE}:")
    assert "over the limit of 10,000 characters" in finding


def test_a_macro_is_unknown_before_its_definition(box):
    (finding,) = box.problem(r"$\vv$ and $\newcommand{\vv}{v}$").build().findings
    assert r'Unknown command "\vv"' in finding


def test_macros_reach_the_page_and_the_notebook(box):
    box.problem(
        r"""
        $\newcommand{\vv}{\mathbf{v}} \newcommand{\R}{\mathcal{R}}$

        Let $\vv \in \R$ and $\vv = [7]{= x}\mathbbm{1}$, so that $u_i +
        v_i$ holds.

        $$a = b \textemdash \mbox{so} \tag{1}$$
        """,
        "x = 3 + 4",
    )
    html = box.html()
    formulas = [shown(formula) for formula in re.findall("<math.*?</math>", html, re.DOTALL)]
    assert formulas == ["𝐯∈ℛ", "𝐯=7𝟙", "ui+vi", "a=b—so(1)"]
    assert '<mrow class="ed-claim' in html
    (file,) = (box.root / "site").glob(f"**/{FOLDER}/**/*-solution.ipynb")
    text = "".join("".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"])
    assert "newcommand" not in text
    assert r"$\mathbf{v} \in \mathcal{R}$ and $\mathbf{v} = {7}\mathbb{1}$" in text
    assert "$u_i + v_i$" in text
    assert r"$$a = b {—} \text{so} \tag{1}$$" in text


@pytest.mark.parametrize(
    ("latex", "pieces"),
    [
        (r"w \cos(wh) + \sin(x)", ["wcos(wh)+sin(x)"]),
        (r"L = -y \log z - (1 - y) \log(1 - z)", ["L=", "−ylogz−", "(1−y)log(1−z)"]),
        (
            r"\displaystyle \frac{a + b}{c + d} + 1000000 = 2000000",
            ["a+bc+d+", "1000000=", "2000000"],
        ),
        (r"\max(1000000, 2000000, 3000000)", ["max(1000000,", "2000000,", "3000000)"]),
        (r"\left(\frac{a}{b} + 1000000 + 2000000\right)", ["(ab+1000000+2000000)"]),
    ],
)
def test_a_long_formula_breaks_at_its_joints(latex, pieces):
    assert [shown(piece) for piece in latex_html(latex).split("<wbr>")] == pieces


def test_only_brackets_around_something_tall_stretch():
    assert latex_html(r"\left(x_i^2\right)").count('stretchy="false"') == 2
    assert "stretchy" not in latex_html(r"\left(1 + \left[\frac{a}{b}\right]\right)")


def test_a_symbol_comes_from_the_font_that_has_it():
    common = latex_html(r"\hat x' \ddot x \vec v \mathcal{L} \emptyset \sum \mathbb{R}")
    assert "ed-rare" not in common
    assert set(map(ord, shown(common))) <= TTFont(font.font_file()).getBestCmap().keys()
    rare = re.findall('class="ed-rare">(.)', latex_html(r"\mathfrak{g} + \bigoplus \mathsf{T}"))
    assert rare == ["𝔤", "⨁", "𝖳"]
    assert set(map(ord, rare)) <= TTFont(font.whole_font_file()).getBestCmap().keys()


@pytest.mark.parametrize(
    ("answer", "latex"),
    [
        ("1e-5 * x", "10^{-5} x"),
        ("x * 2.5e-7", r"x \cdot 2.5 \times 10^{-7}"),
        ("1e-5 ** x", "(10^{-5})^{x}"),
        ("1e20 + 1e3 + 0.5", "10^{20} + 1000 + 0.5"),
        ("A @ B", "A B"),
        ("A * B", r"A \odot B"),
        ("x * A * B", r"(x A) \odot B"),
        ("A * B @ A", r"(A \odot B) A"),
        ("A * (B @ A)", r"A \odot (B A)"),
        ("A ** 2", r"A^{\odot 2}"),
        ("1 / A", r"1 \oslash A"),
        ("u @ v", r"u^\top v"),
        ("u.T @ A @ v * u", r"u^\top A v u"),
        ("u @ A @ v", r"u^\top A v"),
        ("(A @ u) @ v", r"(A u)^\top v"),
        ("u * v", r"u \odot v"),
        ("trace(A) * B", r"\operatorname{trace}(A) B"),
        ("cos(w * sin(w * x))", r"\operatorname{cos}(w \operatorname{sin}(w x))"),
        ("(a / b) ** d_model", r"\left(\frac{a}{b}\right)^{d_{\mathrm{model}}}"),
    ],
)
def test_an_answer_is_typeset_as_it_computes(answer, latex):
    shapes = "x in [0, 1]; A in R^(3x3); B in R^(3x3); u in R^3; v in R^3"
    assert formula_latex(read_formula(answer), map(read_variable, shapes.split("; "))) == latex
    assert to_mathml(latex)


def test_maths_as_typed_in_jupyter_reaches_the_page_and_the_notebook(box):
    box.problem(
        r"""
        Let $s_i = t_{i}
        $ hold.

        \begin{align}
        a_{i} &= b_{i} \\
        c &= d
        \end{align}
        """
    )
    formulas = re.findall("<math.*?</math>", box.html(), re.DOTALL)
    assert list(map(shown, formulas)) == ["si=ti", "ai=bi(1)c=d(2)"]
    (file,) = (box.root / "site").glob("**/*-solution.ipynb")
    text = "".join("".join(cell["source"]) for cell in json.loads(file.read_bytes())["cells"])
    assert "$s_i = t_{i}$" in text
    assert "$$\\begin{align}\na_{i} &= b_{i} \\\\\nc &= d\n\\end{align}$$" in text


def test_a_last_rule_closes_the_whole_table_and_adds_no_cell():
    html = latex_html(r"\begin{array}{|c|c|} \hline a & b \\ \hline c & d \\ \hline \end{array}")
    assert html.count("<mtd") == 4
    assert '<mtr class="ed-last-rule"></mtr></mtable>' in html
