"""A kept result follows whatever its stage read, with nobody keeping a list."""

from sandbox import PAGE

from editorial.check import checks
from editorial.memo import Memo
from editorial.project import Project


def test_a_stage_is_made_again_only_when_what_it_read_changes(tmp_path):
    inputs, made = {"which": "a", "a": 1, "b": 2}, []

    def build(engine=1):
        memo = Memo(Project(tmp_path), inputs.get, engine)
        memo.call("inner", memo.read, "which")  # a kept inner stage still counts as read

        def stage():
            made.append(memo.read(memo.call("inner", memo.read, "which")))
            return made[-1]

        return memo.stored("outer", stage)

    assert [build(), build()] == [1, 1]
    for change, value in [({"b": 3}, 1), ({"which": "b"}, 3), ({"a": 4}, 3), ({"b": 5}, 5)]:
        inputs |= change
        assert build() == value
    assert made == [1, 3, 5]
    build(engine=2)
    assert made == [1, 3, 5, 5]


def test_a_save_in_the_middle_of_a_round_waits_for_the_next(tmp_path):
    inputs = {"a": 1}
    memo = Memo(Project(tmp_path), inputs.get, 1)
    memo.read("a")
    inputs["a"] = 2
    assert memo.stored("stage", memo.read, "a") == 1
    memo.refresh()
    assert memo.stored("stage", memo.read, "a") == 2


def test_a_new_check_that_reads_another_page_is_followed(box, monkeypatch):
    def check_rules(report, pages):
        if report.page.path == PAGE and "Closed" in pages.get("docs/rules.md").source.text:
            report.add(0, "the contest is closed")

    monkeypatch.setattr(checks, "AMONG", (*checks.AMONG, check_rules))
    box.problem().write("docs/rules.md", "Open.")
    box.passes()
    box.write("docs/rules.md", "Closed.")
    assert box.build().findings == [f"{PAGE}:1: the contest is closed"]
