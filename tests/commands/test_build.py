import pytest
from sandbox import FOLDER, FRONT, PAGE, PART, RECORD, SNIPPET


@pytest.mark.parametrize("path", [PAGE, SNIPPET, f"./{PAGE}"])
def test_a_path_chooses_its_page(box, path):
    box.problem().problem("[2]{= x}", name="2-two")
    assert box.passes(path).runs == 1
    assert box.build(f"snippets/{FOLDER}").status == 1


@pytest.mark.parametrize(
    "arguments",
    [["docs/nowhere"], [".."], ["--timeout", "0"], ["--shard", "3/2"], ["--update", "--verify"]],
)
def test_wrong_usage_is_status_2(box, arguments):
    assert box.problem().build(*arguments).status == 2


def test_a_finding_fails_mkdocs_without_strict(box):
    result = box.problem("[2]{= x}").mkdocs()
    assert result.status == 1
    assert f"{PAGE}:15: the page says 2, but `x` is 1" in result.err


def test_shards_cover_every_page_once(box):
    for number in range(1, 8):
        box.problem("[2]{= x}", name=f"{number}-page")
    shards = [box.build("--shard", f"{k}/3").findings for k in (1, 2, 3)]
    assert sorted(map(len, shards)) == [2, 2, 3]
    assert sorted(finding for shard in shards for finding in shard) == box.build().findings


@pytest.fixture
def pull_request(box):
    box.problem("[1]{= x}").problem(name="2-two").passes()
    box.write(".gitignore", ".cache\n")
    for command in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        box.git(*command)
    return box


def test_a_pull_request_reruns_only_what_it_touches(pull_request):
    pull_request.edit(PAGE, "Why?", "How?")
    assert pull_request.passes("--verify", "--since", "HEAD").runs == 1


def test_a_stale_record_fails_as_an_annotation(pull_request, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    pull_request.edit(SNIPPET, "x = 1", "x = 2 - 1")
    [finding] = pull_request.build("--verify", "--since", "HEAD").findings
    assert finding.startswith(f"::error file={PAGE},line=1::{PAGE}:1: its record was stale")


def test_a_committed_record_is_not_trusted(pull_request, monkeypatch):
    pull_request.problem("[2]{= x}", "import os\nx = int(os.environ['FORGED'])")
    monkeypatch.setenv("FORGED", "2")
    pull_request.passes()
    monkeypatch.setenv("FORGED", "1")
    assert pull_request.passes().runs == 0
    assert "the page says 2" in pull_request.build("--verify", "--since", "HEAD").out
    assert '"value": 1' in pull_request.read(f"{RECORD}/record.json")


def test_printed_text_cannot_become_a_workflow_command(box, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    out = box.problem(code="raise ValueError('a\\n::warning::b')").build().out
    assert out.count("\n") == 1


def test_shards_are_balanced_by_cost(pull_request):
    pull_request.problem(name="3-three").problem(name="4-four").passes()
    pull_request.edit(f"{RECORD}/record.json", '"cost": 1', '"cost": 64')
    pull_request.git("add", ".")
    pull_request.git("commit", "-m", "More")
    assert [pull_request.passes("--force", "--shard", k).runs for k in ("1/2", "2/2")] == [1, 3]


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("docs/national/a/1-far.md", "## 1.1", "## 1.2", "has no anchor"),
        ("docs/national/a/index.md", "title: A", "draft: true", "leads to a draft"),
        ("docs/usaaio/index.md", "[Logic]", "[Sets]", "`logic` is not known"),
        (f"docs/{FOLDER}/1-again.md", "draft: true", "", "has this number already"),
    ],
)
def test_a_page_that_passed_fails_when_another_page_breaks_it(box, path, old, new, message):
    box.problem("[far](../../../national/a/1-far.md#part-1-1)").edit(PAGE, "numpy", "logic")
    box.write("docs/national/a/1-far.md", FRONT + PART)
    box.write("docs/national/a/index.md", "---\ntitle: A\n---\n")
    box.write("docs/usaaio/index.md", "---\nnew_topics: [Logic]\n---\n")
    box.write(f"docs/{FOLDER}/1-again.md", FRONT.replace("title", "draft: true\ntitle") + PART)
    box.passes()
    box.edit(path, old, new)
    assert message in box.build(PAGE).out
    assert message in box.build().out
