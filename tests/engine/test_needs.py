"""What a part needs from the earlier ones."""

import pytest
from sandbox import FRONT, PAGE

from editorial.kinds import KINDS
from editorial.read.page import read_page

SETTING = "/// setting\nLet $x = 1$.\n///\n\n"
SNIPPET = "# %% one\none = 1\n\n# %% two\ntwo = one + 1\n\n# %% check\n"
SNIPPET += "def check(one=1, two=2):\n    assert one < two\n"
ALONE = "    needs: []\n"


def part(number, question="Why?", solution="Because.", hint="Think."):
    return (
        f"## 1.{number} Title\n\n/// question\n    points: 1\n{question}\n///\n\n"
        f"/// hint\n{hint}\n///\n\n/// solution\n{solution}\n///\n\n"
    )


def read(*pieces, path=PAGE):
    return read_page(path, FRONT + "".join(pieces), SNIPPET, KINDS)


@pytest.mark.parametrize(
    ("path", "setting", "needed"),
    [
        (PAGE, "", ("1.1", "1.2")),
        ("docs/learn/1-one.md", "", ()),
        ("docs/usaaio/2030/mock-1/1-one.md", "", ()),
        ("docs/usaaio/2030/mock-1/1-one.md", SETTING, ("1.1", "1.2")),
    ],
)
def test_a_part_of_a_connected_problem_needs_all_before_it(path, setting, needed):
    needs = read(setting, part(1), part(2), part(3), part(4), path=path).needs["1.3"]
    assert (needs.questions, needs.results) == (needed, ())


@pytest.mark.parametrize(
    ("question", "used"),
    [
        ("Use Part 1.2.", ("1.2",)),
        ("Use parts 1.1, 1.2 and\n1.4.", ("1.1", "1.2", "1.4")),
        ("Use Parts 1.2 to 1.4.", ("1.2", "1.3", "1.4")),
        ("Use the previous part.", ("1.4",)),
        ("Use [Part 1.2](#part-1-2).", ("1.2",)),
        ("Compare [Part 1.2](2-other.md#part-1-2), Part 1.12 and Part 1.5.", ()),
        ("Take 1.2 as the step.", ()),
    ],
)
def test_a_part_that_is_mentioned_is_needed_whatever_the_option_says(question, used):
    earlier = (part(number, ALONE + "Why?") for number in range(1, 5))
    needs = read(*earlier, part(5, ALONE + question)).needs["1.5"]
    assert needs.questions == needs.results == used


@pytest.mark.parametrize("written", ["[1.3]", "1.3", "[ '1.3' ]", "Part 1.3"])
def test_the_option_narrows_the_needs_and_they_carry_on(written):
    page = read(
        part(1),
        part(2),
        part(3, "    needs: [1.1]\nWhy?"),
        part(4, f"    needs: {written}\nWhy?", hint="As in Part 1.2."),
    )
    assert page.source.findings == []
    assert (page.needs["1.4"].questions, page.needs["1.4"].results) == (("1.1", "1.3"), ("1.3",))


def test_a_given_solution_and_a_hint_show_what_is_used():
    page = read(
        part(1, solution="    code: one\n    checker: check"),
        part(2),
        part(3),
        part(4, solution="    code: two\n    checker: check\n    given: [one]", hint="Part 1.3!"),
    )
    assert page.needs["1.4"].results == ("1.1", "1.3")


@pytest.mark.parametrize("label", ["1.2", "1.3", "9"])
def test_only_an_earlier_part_can_be_needed(label):
    page = read(part(1), part(2, f"    needs: [{label}]\nWhy?"), part(3))
    [finding] = page.source.findings
    assert finding.message == f"`needs` lists earlier parts of this page, and `{label}` is not one"
    assert "needs:" in page.source.text.split("\n")[finding.line - 1]
