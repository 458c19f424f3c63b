"""What a statement becomes in the practice notebook."""

import re
from base64 import b64decode

import nbformat
from sandbox import FRONT, PAGE, PART, RECORD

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
    text = notebook(box, "practice").cells[2].source
    summary = "<summary>Slips &amp; gaps</summary>"
    assert text.endswith(f"Why?\n\n<details>{summary}\n\nIt has a slip.\n\n</details>")


def test_a_statements_figures_are_pictures_without_their_code(box):
    def figure(name):
        return f'\n/// figure | {name}\n    alt: A "{name}" line.\nLook at {name}.\n///'

    names = ["shared", "asked", "solved"]
    drawing = "# %% {}\nplt.figure()\nplt.plot([0, secret * {}])\n"
    cells = [drawing.format(name, n) for n, name in enumerate(names)]
    box.problem(code="# %% setup\nimport matplotlib.pyplot as plt\nsecret = 7\n" + "".join(cells))
    part = PART.format(figure("solved")).replace("Why?", f"Why?\n{figure('asked')}")
    box.write(PAGE, f"{FRONT}/// setting{figure('shared')}\n///\n\n{part}")
    box.passes()
    box.html()

    practice = notebook(box, "practice")
    pictures = [n for n, cell in enumerate(practice.cells) if cell.get("outputs")]
    for n, name in zip(pictures, names[:2], strict=True):
        cell = practice.cells[n]
        html = cell.outputs[0].data["text/html"]
        stored = (box.root / RECORD / f"{name}.svg").read_bytes()
        assert b64decode(re.search(r'base64,([^"]+)', html)[1]) == stored
        assert f'alt="A &quot;{name}&quot; line."' in html
        assert practice.cells[n + 1].source.startswith(f"Look at {name}.")
        assert cell.metadata.jupyter.source_hidden
        *imports, last = cell.source.splitlines()
        exec("\n".join(imports), namespace := {})
        assert eval(last, namespace).data == html, "running the cell must keep the picture"
    assert "secret" not in nbformat.writes(practice)
    assert not any(cell.get("outputs") for cell in notebook(box, "solution").cells)
