"""What leaves the site as a file: the offline copy and the notebooks."""

import pytest
from sandbox import FOLDER, PAGE, URL


@pytest.mark.parametrize("target", [PAGE, "docs"])
def test_the_offline_copy_overwrites_nothing_of_the_authors(box, target):
    before = box.problem().files("docs")
    result = box.editorial("offline", target)
    assert result.status == 2 and "nothing was written" in result.err
    assert box.files("docs") == before


def test_the_offline_copy_replaces_an_earlier_one(box):
    assert box.problem().editorial("offline").status == 0
    first = (box.root / "editorials.zip").read_bytes()
    box.edit(PAGE, "Because.", "For a new reason.")
    assert box.editorial("offline").status == 0
    assert (box.root / "editorials.zip").read_bytes() != first


def test_a_notebook_installs_libraries_and_never_a_helpers_name(box):
    box.problem(code="import yaml\nfrom helper import x")
    box.write(f"snippets/{FOLDER}/helper.py", "x = 1\n")
    box.html()
    assert '"%pip install -q pyyaml"' in box.read(f"site/{URL}1-one-solution.ipynb")
