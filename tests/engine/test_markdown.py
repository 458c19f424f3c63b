"""Markdown means what it means on GitHub and in Jupyter. markdown-it, run whole, is the judge."""

import json
import re
from dataclasses import dataclass
from functools import partial

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from sandbox import BODY_LINE, FOLDER, FRONT, PAGE, PART, Sandbox, rendered

from editorial.check.checks import check_alone, check_among
from editorial.kinds import KINDS
from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.publish.addresses import Addresses
from editorial.publish.data import search
from editorial.publish.rendering import Settings
from editorial.read.latex import plain_latex
from editorial.read.nodes import Maths
from editorial.read.page import Page, read_page

JUDGE = MarkdownIt().enable(["table", "strikethrough"])
JUDGE.validateLink = lambda _: True
SETTINGS = Settings(addresses=Addresses(site_url="https://example.org/"))


@dataclass
class Published:
    page: Page
    findings: list[str]
    html: BeautifulSoup
    notebooks: dict[str, BeautifulSoup]  # each one's text, as Jupyter would show it

    @property
    def solution(self):
        fold = self.html.select_one(".ed-fold-solution").decode_contents()
        return evened(fold.partition("</summary>")[2])

    @property
    def searched(self):
        return str(search.entry("", "", "", self.page).sections)

    @property
    def formulas(self):
        maths = (node for node in self.page.all_nodes if isinstance(node, Maths))
        return [" ".join(plain_latex(node).split()) for node in maths]


def soup(html):
    return BeautifulSoup(html, "html.parser")


def evened(html):
    html = re.sub(r"(</?)s>", r"\1del>", str(soup(html)))
    return re.sub(
        r" ?(</?(?:p|ul|ol|li|blockquote|hr|br)\b[^>]*>) ?", r"\1", " ".join(html.split())
    )


def published_in(site, solution="Because.", question="Why?", after=""):
    text = FRONT + PART.replace("Why?", question).replace("{}", solution) + after
    page = read_page(PAGE, text, "", KINDS)
    report = check_alone(page, None)
    report.findings = sorted({*report.findings, *check_among(page, site.pages).findings})
    html, files = rendered(page, site, SETTINGS)
    notebooks = {
        re.split("[-.]", name)[-2]: soup(
            "".join(JUDGE.render(cell["source"]) for cell in json.loads(file)["cells"])
        )
        for name, file in files.items()
    }
    findings = [f"{finding.line - BODY_LINE}: {finding.message}" for finding in report.findings]
    return Published(page, findings, soup(html), notebooks)


@pytest.fixture(scope="module")
def publish(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("site").resolve()).problem(name="2-two")
    return partial(published_in, Pipeline(Project(box.root)))


@pytest.fixture(scope="module")
def clean(publish):
    def with_no_finding(*arguments, **options):
        published = publish(*arguments, **options)
        assert published.findings == []
        return published

    return with_no_finding


@pytest.mark.parametrize(
    "text",
    [
        "- fruit\n  - apple\n  - pear\n- bread",
        "1. Load.\n2. Clean:\n   - drop gaps\n   - scale\n3. Fit.",
        "What next?\n- scale\n- fit",
        "3) Third.\n\n   More.\n4) Fourth.",
        "> One.\n\n> Two.",
        "~~old idea~~, ~5 or ~6, snake_case_name and 2 * 3 * 4",
        "One\\\ntwo, \\$x\\$ and \\<b\\>",
        "Before:\n\n    indented *code*\n\nAfter.",
        '[a](https://example.org/f((1)) "A & B") and <https://example.org>',
        "[a][r], [R][] and [r], not [s]\n\n> [r]: <https://example.org> 'A title'",
        "[a [b](https://example.org) c](x), `[a](b)` and f[0](a, b)",
    ],
)
def test_it_is_published_as_commonmark_reads_it(clean, text):
    assert clean(text).solution == evened(JUDGE.render(text))


WORDS = st.lists(
    st.sampled_from(["a", "b", " ", " ", "*", "**", "_", "__", "~~", ".", "(", "\\*", " `c` "]),
    max_size=6,
).map(lambda scraps: f"a {''.join(scraps)} z".replace("~~~", "~~ ~"))
MARKS = st.sampled_from(["- ", "* ", "+ ", "1. ", "2. ", "1) ", "> ", ">", "  ", "   ", "    "])
LINES = st.just("") | st.builds(
    lambda marks, words: "".join(marks) + words,
    st.lists(MARKS, max_size=3),
    WORDS.filter(lambda words: "~ ~" not in words) | st.sampled_from(["**a** b", "*a*", "`a`"]),
)


@settings(max_examples=200)
@given(st.lists(LINES, min_size=1, max_size=7))
def test_generated_lists_quotations_and_emphasis_agree_with_commonmark(clean, lines):
    text = "Start.\n" + "\n".join(lines) + "\n"
    assert clean(text).solution == evened(JUDGE.render(text))


def test_emphasis_may_touch_a_formula_a_tag_or_the_edge_of_a_heading(clean):
    html = clean("**Note:**$x$, $y$**(a)**, **So:**<br>a**$z$**b\n\n### **(b) It:**").html
    assert [strong.text for strong in html("strong")] == ["Note:", "(a)", "So:", "z", "(b) It:"]
    assert "\u2e31" not in html.text


def test_a_table_may_follow_a_line_or_stand_in_a_list(clean):
    table = "| a | b |\n|---|--:|\n| `c | d` | e |"
    nested = table.replace("\n", "\n  ")
    for text, place in ((f"So\n{table}", "td"), (f"- So\n\n  {nested}", "li td")):
        assert [cell.text for cell in clean(text).html.select(place)] == ["c | d", "e"]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("1. Run:\n   ```sh\n   ls\n   ```\n   Then look.\n2. Stop.", "ol > li:first-child"),
        ("> Run:\n> ```sh\n> ls\n> ```\n> Then look.", "blockquote"),
        ("- a\n  - Run:\n\n    ```sh\n    ls\n    ```\n\n    Then look.", "li li"),
    ],
)
def test_code_stays_in_its_list_or_quotation(clean, text, place):
    published = clean(text)
    for html in (published.html, published.notebooks["solution"]):
        [holder] = html.select(place)
        assert holder.get_text(" ").split() == ["Run:", "ls", "Then", "look."]
        assert holder.pre.text.strip() == "ls"


@pytest.mark.parametrize(
    ("text", "kind", "title"),
    [
        ("!!! tip\n    Scale *first*.\n\nAfter.", "note", "Tip"),
        ('!!! danger "Mind it"\n\n    Scale *first*.\nAfter.', "warning", "Mind it"),
        ("!!! tip\n\tScale *first*.\n\nAfter.", "note", "Tip"),
        ("> [!NOTE]\n> Scale *first*.\n\nAfter.", "note", "Note"),
        ("> [!caution]\n> Scale *first*.\n\nAfter.", "warning", "Caution"),
    ],
)
def test_an_aside_becomes_a_box(clean, text, kind, title):
    published = clean(text)
    box = published.html.select_one(f".ed-box-{kind}")
    assert [p.decode_contents() for p in box("p")] == [title, "Scale <em>first</em>."]
    assert f"{title} Scale first. After." in " ".join(published.notebooks["solution"].text.split())


def test_a_task_list_has_boxes_and_a_bare_address_is_a_link(clean):
    html = clean("- [x] done\n- [ ] not yet\n\nSee https://example.org/page for more.").html
    assert [(li.input.has_attr("checked"), li.text.strip()) for li in html("li")] == [
        (True, "done"),
        (False, "not yet"),
    ]
    assert html.find("a", href="https://example.org/page")


@pytest.mark.parametrize(
    "fold",
    [
        "<details>\n<summary>Hint</summary>\n\nUse **secret** $x^2$.\n\n</details>",
        "<details><summary><b>Hint</b></summary>Use **secret** $x^2$.</details>",
        "<DETAILS open>\n    <summary> Hint </summary>\n    Use **secret** $x^2$.\n</DETAILS>",
        '??? tip "Hint"\n    Use **secret** $x^2$.',
    ],
)
def test_details_are_a_fold_for_search_too(clean, fold):
    published = clean(question=f"Why `<details>`?\n\n{fold}\n\nVisible.")
    [details] = published.html.select(".ed-question details:not([open])")
    assert (details.summary.text, details.strong.text) == ("Hint", "secret")
    assert details.math
    assert "Visible" not in details.text
    assert "Visible" in published.searched
    assert "secret" not in published.searched
    assert published.notebooks["practice"].details.strong.text == "secret"


@pytest.mark.parametrize(
    "item",
    [
        "Clean.\n   <details><summary>How</summary>\n\n   Drop *gaps*.\n\n   </details>",
        "<details><summary>How</summary>Drop *gaps*.</details>",
        "Clean. <details><summary>How</summary>Drop *gaps*.</details>",
        'Clean.\n\n   ??? tip "How"\n       Drop *gaps*.\n',
        "Clean.\n   /// fold | How\n   Drop *gaps*.\n   ///",
    ],
)
def test_a_fold_stays_in_its_list_item(clean, item):
    [steps] = clean(f"1. Load.\n2. {item}\n3. Fit.").html.select("ol")
    _, second, third = steps.select("li")
    assert (second.summary.text, second.details.em.text) == ("How", "gaps")
    assert third.text.strip() == "Fit."


@pytest.mark.parametrize("is_at_the_end", [False, True])
def test_a_footnote_is_folded_with_the_words_that_refer_to_it(clean, is_at_the_end):
    notes = "[^why]: A secret\nproof.\n\n    More.\n"
    published = clean(
        "A claim[^why], again[^Why], and [^a-z].\n\n" + ("" if is_at_the_end else notes),
        question="Why?[^q]",
        after="\n[^q]: In public.\n" + (notes if is_at_the_end else ""),
    )
    solution = published.html.select_one(".ed-fold-solution")
    assert [mark["href"] for mark in solution.select("sup a")] == ["#footnote-2"] * 2
    assert [p.text for p in solution.select("#footnote-2 p")] == ["A secret\nproof.", "More."]
    assert "[^a-z]" in solution.text
    assert "In public" in published.html.select_one(".ed-question #footnote-1").text
    for unfolded in (published.searched, published.notebooks["practice"].text):
        assert "In public" in unfolded
        assert "secret" not in unfolded
    assert "² A secret" in published.notebooks["solution"].text


def test_a_question_cannot_draw_a_footnote_out_of_the_solution(publish):
    published = publish("So[^a].\n\n[^a]: A secret.", question="Why?[^a]")
    [finding] = published.findings
    assert "belongs to the `solution`" in finding
    assert "secret" not in published.html.select_one(".ed-question").text


@pytest.mark.parametrize(
    ("heading", "step"),
    [
        ("# Data", "Data"),
        ("## Data ##", "Data"),
        ("Data\n====", "Data"),
        ("### 2.1 Scaling", "2.1 Scaling"),
    ],
)
def test_a_heading_in_a_solution_is_a_step(clean, heading, step):
    published = clean(f"{heading}\n\nUse Python 3.11 under CC BY 4.0.")
    assert published.html.select_one(".ed-fold-solution .ed-step").text == step
    assert step not in published.searched


def test_a_solution_left_open_is_still_one_finding():
    text = FRONT + PART.format("So.").removesuffix("///\n") + PART.replace("1.1", "1.2")
    page = read_page(PAGE, text, "", KINDS)
    [finding] = page.source.findings
    assert "this `solution` block is not closed" in finding.message
    assert [part.label for part in page.parts] == ["1.1", "1.2"]


ALIGN = r"\begin{align} a_{i} &= b_{i} \\ c &= d \end{align}"


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("Then $ a_i + b_i = c^2 $ holds, and $ a*b*c $ too.", ["a_i + b_i = c^2", "a*b*c"]),
        ("Let $s_i = t_{i}\n$ hold and $u_i +\nv_i$ too.", ["s_i = t_{i}", "u_i + v_i"]),
        ("The $ n $th is $ |x| $ or $`y_1`$.", ["n", "|x|", "y_1"]),
        (r"So $ a \text{ if it is so } b $.", [r"a \text{ if it is so } b"]),
        (ALIGN.replace(" ", "\n"), [ALIGN]),
        ("```math\na^2 + b^2\n```", ["a^2 + b^2"]),
        ("> $$\n> a\n> > b\n> $$\n>\n> ```math\n> c\n> ```", ["a > b", "c"]),
        ("It costs $5, or $6 with tax.", []),
        ("From $5 to $ 6, or 7 $ and 8 $ each.", []),
        ("It is $5 for $x$, and $6 $y$.", ["x", "y"]),
        ("- 5 $\n- 6 $\n\n| a | b |\n|-|-|\n| $ 5 | $ 6 |", []),
        ("Pay 5 $ when the batch_size is small and 6 $ if not.", []),
    ],
)
def test_maths_is_found_and_a_price_stays_text(clean, text, formulas):
    published = clean(text)
    assert published.formulas == formulas
    assert len(published.html("math")) == len(formulas)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[a](javascript:f((1)))", "must start with https://"),
        ("[a](<java&#115;cript:f(1)>)", "must start with https://"),
        ("[a][r]\n\n- [r]: javascript:f(1)", "must start with https://"),
        ("[r]\n\n> [r]:\n> data:text/html,a", "must start with https://"),
        ("![A cat][r]\n\n[r]: https://example.com/a.png", "asks no other host"),
        ('<img alt="A cat" src=//example.com/a.png>', "asks no other host"),
        ("[a][r]\n\n1. [r]: 2-too.md", "did you mean `2-two.md`"),
        ("<table><tr><td>a</td></tr></table>", "write it in Markdown"),
        ("<details>\nA secret.", "`<details>` block is not closed"),
        ("> " * 200 + "a", "nested more than 16 deep"),
        ("</details>", "closes no `<details>`"),
        ("!!! tip\nScale first.", "indent the text"),
        ("[^a]: Alone.", "nothing refers to this footnote"),
        (r"\begin{align} a_{i}", "is not closed"),
        ("### 0.95 Accuracy", "0.95 is not checked"),
        ("When k<n the score is 0.95, and when k>n it is not.", "0.95 is not checked"),
    ],
)
def test_what_cannot_be_published_is_a_finding_on_its_line_and_is_never_live(
    publish, text, message
):
    published = publish(text)
    [finding] = published.findings
    assert finding.startswith("0: ")
    assert message in finding
    for html in (published.html, *published.notebooks.values()):
        assert not html.select("img, [href^=java], [href^=data]")


def test_a_reference_link_to_a_page_is_readdressed(clean):
    published = clean("See [this][r].", after="\n- [r]: 2-two.md#part-1-1\n")
    assert published.html.find("a", string="this")["href"] == "../2-two/#part-1-1"
    link = published.notebooks["solution"].find("a", string="this")
    assert link["href"] == f"https://example.org/{FOLDER}/2-two/#part-1-1"


HOSTILE = st.sampled_from(
    [
        *("<script>", "<img src=x onerror=f()>", "<svg\nonload=f()>", "<b onclick=f()>", "<!--"),
        *("[a]", "[a]: ", "![a]", "(javascript:f())", "javascript:f()", "(//example.com/a.png)"),
        *("`", "``", "\\", "$", "\n", "\n\n", "> ", "- ", "    ", "| a |\n|-|\n", "<", "[", "]"),
    ]
)


@settings(max_examples=150)
@given(st.lists(HOSTILE, max_size=8))
def test_no_typed_html_or_address_is_live_on_the_page_or_in_a_notebook(publish, scraps):
    published = publish("a " + "".join(scraps))
    for html in (published.html, *published.notebooks.values()):
        assert not html.select("script, svg, [onclick], [onerror], [href^=java], [src^='//']")


def test_typed_html_reads_the_same_in_the_notebook(clean):
    published = clean("<center>An <unk>, `<pad>` and H<sub>2</sub>O.<!-- secret --></center>")
    for html in (published.html, published.notebooks["solution"]):
        assert "An <unk>, <pad> and H2O." in html.text
        assert "secret" not in str(html)
        assert html.sub
