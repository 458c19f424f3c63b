"""A reader sees what the run gave, and a ± only where repeats were measured."""

import pytest
from sandbox import FOLDER, FRONT, PAGE, PART

from editorial.check.checks import check_alone
from editorial.kinds import KINDS
from editorial.publish.addresses import Addresses
from editorial.publish.evidence import Evidence
from editorial.publish.given_marks import Given, split_givens
from editorial.publish.measured import show_measured
from editorial.publish.notebooks.cells import portable
from editorial.read.nodes import walk
from editorial.read.page import read_page
from editorial.run.record import Record

SCORES = [0.66, 0.69, 0.72]
LEGEND = "*Each ± gives the mean and the standard deviation over 3 seeds.*"


@pytest.mark.parametrize(
    ("text", "value", "seen"),
    [
        ("It is [65 ± 8 %]{= x}.", 0.693, "It is ≈ 69 %."),
        ("About [0.65 ± 0.08]{= x}", 0.693, "About 0.69"),
        ("[1 ± 0.05]{= x}", 1.034, "≈ 1.03"),
        ("[-1,200 ± 100]{= x}", -1234.4, "≈ −1,234"),
        ("[(3, 10 ± 2)]{= x}", [3, 11.2], "≈ (3, 11)"),
        ("$s = [0.020 \\pm 0.002]{= x}$", 0.0213, "$s \\approx {0.021}$"),
        ("$[65 \\pm 8\\%]{= x}$", 0.693, "${{\\approx}\\,69\\%}$"),
        (
            "[65 ± 8 %]{= x over seeds}.",
            SCORES,
            "69 ± 3 % (mean ± standard deviation over 3 seeds).",
        ),
        ("~[0.65 ± 0.08]{= x}, so", 0.693, "~0.69, so"),
        ("m == [0.65 ± 0.08]{= x}", 0.693, "m == ≈ 0.69"),
        ("| [0.5 ± 0.1]{= x over seeds} |", [0.52, 0.53, 0.54], f"| 0.53 ± 0.01 | {LEGEND}"),
        ("| [0.69]{= x over seeds} |\n\nSo.", SCORES, f"| 0.69 ± 0.03 | {LEGEND} So."),
    ],
)
def test_the_reader_sees_the_latest_run(text, value, seen):
    page = read_page(PAGE, FRONT + PART.format(text), "x = compute()", KINDS)
    for record in (None, Record("", [{"value": [1, 2, 4]}]), Record("", [{"value": value}])):
        show_measured(Evidence(page, record))
    markdown = portable(page, Addresses("", True), page.parts[0].solutions[0].children)
    assert " ".join(markdown.split()) == seen


def test_showing_a_page_changes_neither_its_findings_nor_its_givens():
    text = "| [0.7 ± 0.1]{= x over seeds} |\n\nOf 0.25, $2 \\cdot 9 = [20 \\pm 1]{= y}$ and 0.3."
    code = "RATE = 0.25\nx, y = compute(RATE)"
    record = Record("", [{"value": SCORES}, {"value": 20}])
    typed, shown = (read_page(PAGE, FRONT + PART.format(text), code, KINDS) for _ in range(2))
    check_alone(typed, record)
    for page in (typed, shown):
        show_measured(Evidence(page, record))
        pieces = [piece for node in walk(page.nodes) for piece in split_givens(page, node)]
        assert [piece.text for piece in pieces if isinstance(piece, Given)] == ["0.25"]
    assert check_alone(shown, record).findings == check_alone(typed, record).findings != []


def test_a_ladder_shows_measured_spreads_everywhere_and_is_reseeded(box):
    code = "SEED = 0\nscores = [0.66 + 0.03 * (SEED * 5 + n) for n in range(3)]"
    table = "| Method | Score |\n|---|---|\n| Ridge | [0.65 ± 0.08]{= scores over data sets} |"
    box.problem(f"{table}\n\nSo $m = [0.60 \\pm 0.10]{{= min(scores)}}$.", code)
    box.edit(PAGE, "Why?", "The best has [0.75 ± 0.05]{= max(scores)}.")
    html = box.html().replace("\u00a0", " ")
    assert ">0.69 ± 0.03</span>" in html
    assert "<mn>0.66</mn>" in html
    assert "<p><em>Each ± gives the mean and the standard deviation over 3 data sets." in html
    assert "The build accepts a mean from 0.57 to 0.73." in html
    searched = b"".join(box.files("site/search").values()).decode("unicode_escape")
    assert "≈ 0.72" in searched.replace("\u00a0", " ")
    [notebook] = (box.root / "site" / FOLDER).rglob("*-solution.ipynb")
    assert "0.69\u00a0±\u00a00.03" in notebook.read_text("utf-8")
    assert "but the mean of `scores` is 0.84" in box.build("--reseed", "1").out
