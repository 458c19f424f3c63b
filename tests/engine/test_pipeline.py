import pytest
from sandbox import PAGE, RECORD, SNIPPET

from editorial import limits
from editorial.pipeline import Pipeline
from editorial.project import Project


@pytest.fixture
def pipeline(box):
    with Pipeline(Project(box.root)) as pipeline:
        yield pipeline


def save(pipeline):
    pipeline.memo.refresh()
    return pipeline.start(pipeline.stale([PAGE]))


def findings_after_a_save(pipeline):
    save(pipeline)
    return pipeline.findings(PAGE, pipeline.record(PAGE))


def test_marking_a_page_slow_cures_its_timeout(box, pipeline, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.05)
    box.problem("[1]{= x}", "import time\ntime.sleep(0.5)\nx = 1")
    assert "slow: true" in findings_after_a_save(pipeline)[0].message
    box.edit(PAGE, "title: One", "title: One\nslow: true")
    assert findings_after_a_save(pipeline) == []


def test_an_undone_edit_stores_no_record(box, pipeline, tmp_path):
    box.problem("[1]{= x}").passes()
    before, go = box.files(RECORD), tmp_path / "go"
    box.write(SNIPPET, f"import os\nx = 2\nwhile not os.path.exists({str(go)!r}): pass\n")
    [undone] = save(pipeline)
    box.write(SNIPPET, "x = 1\n")
    assert findings_after_a_save(pipeline) == []
    go.touch()
    undone.result()
    assert box.files(RECORD) == before
