"""A paper's `sequence` orders its problems apart from their numbers."""

import json

from bs4 import BeautifulSoup
from sandbox import FRONT, PAGE, PART, URL

INDEX = "docs/learn/index.md"


def course(box, sequence):
    box.write(INDEX, f"---\ntitle: Learn\nsequence: {sequence}\n---\n")
    for number, title in {0: "Arrays", 2: "Slopes", 10: "Layers", 11: "Sums"}.items():
        text = FRONT.replace("One", title) + PART.format("Because.").replace("1.1", f"{number}.1")
        box.write(f"docs/learn/{number}-{title.lower()}.md", text)


def texts(html, selector):
    return [
        " ".join(tag.text.split()) for tag in BeautifulSoup(html, "html.parser").select(selector)
    ]


def test_every_list_follows_the_sequence_and_then_the_numbers(box):
    course(box.problem(), "[11, 00]")
    titles = ["Sums", "Arrays", "Slopes", "Layers"]
    problem = box.html(URL)
    assert texts(problem, ".ed-fold-primers a") == titles
    assert texts(problem, ".ed-eyebrow")[0].endswith("· Problem 1")

    index = box.read("site/learn/index.html")
    assert texts(index, "table.ed-plain a") == titles
    assert texts(index, "table.ed-plain td")[0] == "Sums (Primer 11)"

    page = box.read("site/learn/0-arrays/index.html")
    assert [name for name in texts(page, ".md-nav--primary a") if name in titles] == titles
    assert texts(page, ".md-footer__title .md-ellipsis") == ["Sums", "Slopes"]
    assert texts(page, ".ed-eyebrow") == ["Learn · Primer 0, the 2nd of 4 lessons"]

    ids = [entry["id"] for entry in json.loads(box.read("site/catalog.json"))["problems"]]
    assert ids[:4] == ["learn/11", "learn/0", "learn/2", "learn/10"]


def test_a_number_with_no_problem_is_a_finding(box):
    course(box, "[11, 7]")
    assert box.build().findings == [
        f"{INDEX}:3: sequence: `7` is not the number of a problem in this folder"
    ]


def test_chapters_divide_the_table_the_menu_and_the_home_page(box):
    course(box, "[11, 0]\nchapters: [0 Tools, 10 Deep learning]")
    index = box.html("learn/")
    assert texts(index, "table.ed-plain :is(a, .ed-chapter)") == [
        *("Sums", "Tools", "Arrays", "Slopes", "Deep learning", "Layers")
    ]
    assert texts(box.read("site/index.html"), ".ed-card-title") == [
        "Learn",
        "Tools",
        "Deep learning",
    ]
    assert "Tools" in texts(box.read("site/learn/2-slopes/index.html"), ".md-nav__title")


def test_a_chapter_keeps_its_title_while_its_first_lesson_is_a_draft(box):
    course(box, "[11, 0]\nchapters: [11 Maths, 0 Tools]")
    box.edit("docs/learn/0-arrays.md", "title:", "draft: true\ntitle:")
    listed = texts(box.html("learn/"), "table.ed-plain :is(a, .ed-chapter)")
    assert listed == ["Maths", "Sums", "Tools", "Slopes", "Layers"]


def test_a_part_on_round_1_topics_is_sent_to_no_later_lesson(box):
    course(box.problem(), "[11]")
    box.edit("docs/learn/10-layers.md", "topics:", "level: round-2\ntopics:")
    assert texts(box.html(URL), ".ed-fold-primers a") == ["Sums", "Arrays", "Slopes"]
    box.edit(PAGE, "[numpy]", "[numpy, attention]")
    assert "Layers" in texts(box.html(URL), ".ed-fold-primers a")
