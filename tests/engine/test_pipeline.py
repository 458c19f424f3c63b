import pytest
from sandbox import PAGE, RECORD, SNIPPET

from editorial import limits
from editorial.pipeline import Pipeline
from editorial.project import Project


@pytest.fixture
def pipeline(box):
    pipeline = Pipeline(Project(box.root))
    with pipeline.runner:
        yield pipeline


def findings_after_a_save(pipeline):
    page = pipeline.refresh(with_drafts=True).pages[PAGE]
    return pipeline.findings(page, pipeline.record(page, wait=True))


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
    pipeline.refresh(with_drafts=True)
    undone = pipeline._states[PAGE].outcome
    box.write(SNIPPET, "x = 1\n")
    assert findings_after_a_save(pipeline) == []
    go.touch()
    undone.result()
    assert box.files(RECORD) == before
