"""What a statement becomes in the practice notebook."""

import nbformat
from sandbox import FRONT, PAGE, PART

FOLD = "/// fold | Slips & gaps\nIt has a slip.\n///"


def notebook(box, kind):
    (file,) = box.root.glob(f"site/**/*-{kind}.ipynb")
    found = nbformat.read(file, as_version=4)
    nbformat.validate(found)
    return found


def test_a_fold_in_a_question_stays_folded(box):
    box.problem()
    box.write(PAGE, FRONT + PART.format("Because.").replace("Why?", f"Why?\n\n{FOLD}"))
    box.passes()
    box.html()
    text = notebook(box, "practice").cells[1].source
    summary = "<summary>Slips &amp; gaps</summary>"
    assert text.endswith(f"Why?\n\n<details>{summary}\n\nIt has a slip.\n\n</details>")
