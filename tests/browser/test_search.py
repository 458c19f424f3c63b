"""Search, as readers type."""

import re
import shutil
import string
import unicodedata

import pytest
from playwright.sync_api import expect

from editorial.publish.data import search

from .conftest import serve

FIRST = "usaaio/2026/round-1/1-ml-concepts/"
RESULT = ".md-search-result__link"


def find(page, query):
    """The results' addresses, in order."""
    box = page.get_by_role("textbox", name="Search")
    box.fill("")
    status = page.locator(".md-search-result__meta")
    expect(status).to_contain_text("Type a topic")
    box.fill(query)
    expect(status).to_contain_text("page")
    return page.locator(RESULT).evaluate_all("(links) => links.map((link) => link.pathname)")


def index_text(box):
    return " ".join(file.read_text() for file in (box.root / "site/search").rglob("*.js"))


@pytest.fixture
def made_up(club, tmp_path):
    """The small site, with an index of pages that have these titles and nothing else."""
    site = shutil.copytree(
        club.root / "site", tmp_path / "site", ignore=shutil.ignore_patterns("runtime")
    )

    def publish(titles):
        entries = [
            search.entry(f"{n}-of-{len(titles)}/", t, "", None) for n, t in enumerate(titles)
        ]
        for place, content in search.files(entries).items():
            (site / place).parent.mkdir(exist_ok=True)
            (site / place).write_bytes(content)

    for publish.address in serve(site):
        yield publish


SAME_WORDS = [
    ("optimisation", "optimization"),
    ("normalised", "normalized"),
    ("analyse", "analyze"),
    ("colours", "color"),
    ("neighbourhood", "neighborhood"),
    ("centred", "centered"),
    ("kilometres", "kilometer"),
    ("labelling", "labeling"),
    ("greyscale", "grayscale"),
    ("probabilities", "probability"),
    ("k-means", "KMeans"),
    ("train_test", "train-test"),
    ("Erdős", "erdos"),
    ("Łódź", "lodz"),
    (unicodedata.normalize("NFD", "Élève"), "eleve"),
    ("Gauß", "gauss"),
    ("aeroplane", "airplane"),
    ("Bézier", "bezier"),
    ("Ёлка", "елка"),
]


def test_either_spelling_finds_both_and_nothing_else(visit, made_up):
    titles = [*(word for pair in SAME_WORDS for word in pair), "filed", "filled", "constructor"]
    made_up(titles)
    page = visit(made_up.address)
    for group in [*SAME_WORDS, ["filed"], ["filled"], ["constructor"]]:
        for typed in group:
            find(page, typed)
            assert set(page.locator(f"{RESULT} h1").all_text_contents()) == set(group), typed
            expect(page.locator(f"{RESULT}:not(:has(mark))")).to_have_count(0)


def test_a_word_is_found_whatever_its_second_letter_and_by_its_first_alone(visit, made_up):
    titles = [f"z{second}z" for second in f"7{string.ascii_lowercase}"]
    made_up([*titles, "other", "zaz again"])
    page = visit(made_up.address)
    for number, title in enumerate(titles):
        assert find(page, title)[0] == f"/site/{number}-of-29/", title
    assert find(page, "zaz") == ["/site/1-of-29/", "/site/28-of-29/"]
    find(page, "z")
    expect(page.get_by_role("status")).to_have_text("28 pages")


def test_two_words_find_the_one_that_joins_them(visit, made_up):
    made_up(["back again", "backpropagation", "propagation"])
    assert find(visit(made_up.address), "back propagation") == ["/site/1-of-3/"]


def test_what_is_typed_or_indexed_stays_text(visit, made_up):
    made_up(["<img src=x> & </script>"])
    page = visit(made_up.address)
    find(page, "<img (")
    expect(page.locator(f"{RESULT} h1")).to_have_text("<img src=x> & </script>")
    assert find(page, "zebra") == []


def test_an_open_tab_outlives_a_new_edition(visit, made_up):
    made_up(["apple", "pear"])
    page = visit(made_up.address)
    find(page, "apple")
    made_up(["pear", "apple", "fig"])
    assert find(page, "pear") == ["/site/0-of-3/"]
    expect(page.locator(f"{RESULT} h1")).to_have_text("pear")


def test_a_paper_or_a_problem_comes_first_by_its_name(visit, real):
    page = visit(real)
    for query, address in {
        "USAAIO 2026 Round 1 Problem 2": "usaaio/2026/round-1/2-[^/]*/",
        "USAAIO 2026 Round 2 Problem 1": "usaaio/2026/round-2/1-[^/]*/",
        "usaaio2025 r1p2": "usaaio/2025/round-1/2-[^/]*/",
        "2026 round 2 problem 2 usaaio": "usaaio/2026/round-2/2-[^/]*/",
        "usaaio 2024 round 1": "usaaio/2024/round-1/",
        "IOAI 2026": "ioai/2026/",
        "ioai 2025 task 10": "ioai/2025/10-[^/]*/",
        "machine learning concepts": FIRST,
    }.items():
        assert re.fullmatch(f"/club/{address}", find(page, query)[0]), query
    for word in ("optimization", "normalization", "kmeans"):
        assert find(page, word), word
    for word in ("attention", "embeddings", "Titanic", "Fibonac"):
        find(page, word)
        best = page.locator(RESULT).first
        expect(best.locator("h1 mark").first).to_contain_text(word[:-1], ignore_case=True)
        assert len(best.inner_text()) < 500


def test_a_result_says_why_and_names_no_method_that_was_not_typed(visit, small):
    page = visit(small)
    result = page.locator(RESULT).first
    find(page, "chai")
    expect(result).to_contain_text("Among its topics and methods: chai")
    expect(result).not_to_contain_text(re.compile("chain|rule"))
    find(page, "slope")
    expect(result.locator("mark")).to_have_text("slope")
    expect(result).to_contain_text("1.3 A formula What is the slope")
    find(page, "slope zebra")
    expect(page.get_by_role("status")).to_contain_text("No page has all of these words")


def test_search_by_keyboard_alone(visit, small):
    page = visit(small)
    page.keyboard.press("/")
    page.keyboard.type("slope")
    expect(page.locator(f"{RESULT} mark")).to_have_text("slope")
    page.keyboard.press("ArrowDown")
    expect(page.locator(RESULT)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#__search")).not_to_be_checked()
    page.keyboard.press("s")
    page.keyboard.type("negative\n")
    expect(page.locator(":target")).to_contain_text("1.4 A proof")
    page.keyboard.type("/slope\n")
    expect(page.locator(":target")).to_contain_text("1.3 A formula")
    expect(page.locator("#__search")).not_to_be_checked()


def test_search_stays_open_on_an_address_with_an_anchor(visit, real):
    page = visit(real + FIRST + "?q=matrix#part-1-1")
    page.wait_for_timeout(500)  # Material's timer has run by then
    expect(page.locator("#__search")).to_be_checked(timeout=1000)


def test_search_opens_from_a_link_and_on_a_phone(visit, real):
    page = visit(real + "?q=matrix")
    expect(page.locator(RESULT)).to_have_count(8)
    page.get_by_role("button", name="More results").click()
    expect(page.locator(RESULT).nth(8)).to_be_focused()
    page = visit(real, viewport={"width": 360, "height": 740})
    page.locator("[data-button=Search] button").click()
    page.keyboard.type("lasso")
    expect(page.locator(RESULT).first).to_be_in_viewport()


def test_search_works_if_it_was_opened_before_our_script_ran(visit, small):
    early = """document.addEventListener("readystatechange", () => {
      document.querySelector(".md-search__input").focus();
      document.getElementById("__search").checked = true;
    }, {once: true})"""
    page = visit(small, early)
    page.keyboard.type("slope")
    expect(page.locator(RESULT).first).to_be_visible()


def test_search_says_when_it_cannot_load_and_tries_again(visit, small):
    page = visit(small)
    page.context.set_offline(True)
    page.get_by_role("textbox", name="Search").fill("slope")
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    page.context.set_offline(False)
    assert find(page, "slope")
    visit.problems[:] = [line for line in visit.problems if "DISCONNECTED" not in line]


def test_search_reads_a_small_heading_unless_it_is_folded(box):
    box.problem("### Wombat").write("docs/rules.md", "# Rules\n\n### Calculators\n\nNone.\n")
    box.html()
    index = index_text(box).lower()
    assert "calculators" in index and "wombat" not in index


def test_nothing_folded_reaches_search_and_neither_does_a_mock(club):
    index = index_text(club).lower()
    assert "which is even" in index
    assert not [word for word in ("wombat", "aardvark", "crowd", "platypus") if word in index]


def test_the_offline_copy_reads_and_searches_from_disk(visit, club, tmp_path):
    assert club.editorial("offline", str(tmp_path / "copy.zip")).status == 0
    shutil.unpack_archive(tmp_path / "copy.zip", tmp_path)
    page = visit((tmp_path / "copy/index.html").as_uri())
    page.get_by_role("textbox", name="Search").press_sequentially("chain rule")
    page.locator(RESULT).first.click()
    expect(page.locator("h1")).to_contain_text("Short answers")
