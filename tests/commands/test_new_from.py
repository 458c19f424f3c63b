"""`editorial new NAME --from FILE`, on write-ups as people save them."""

import io
import json
import random

import nbformat
import pytest
from PIL import Image
from sandbox import FOLDER, FRONT, PART

from editorial import limits

NAME = f"{FOLDER}/3-digits"
README = """\
---
layout: post
author: A. Student
---
[![Colab](https://colab.research.google.com/assets/colab-badge.svg)](https://example.org)

Digits: *my* way
================

See [the model](#the-model) and <a href="https://example.org">the task</a>, not `<hr>`.

## The model

![Two layers](../img/net%20work.png) <img src="/img/net work.png" alt="The same">

```python
# not a heading
total = sum([1, 2])
```

<h2 align="center">Training</h2>

```py
print(total)
```

```python
model.fit(X, y)
```

```python
import no_such_library
```

```python
rows = open("train.csv")
"""


def adopt(box, name, content):
    box.write(f"mine/{name}", content)
    before = box.files("mine")
    result = box.editorial("new", NAME, "--from", f"mine/{name}")
    assert box.files("mine") == before
    return result


@pytest.mark.parametrize(
    "saved", [README, "\ufeff" + README.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_a_readme_becomes_a_page_with_two_edits(box, saved):
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "png")
    box.write("mine/img/net work.png", picture.getvalue())
    result = adopt(box, "notes/README.MD", saved)
    assert "`layout`" in result.out and "the question is empty" in result.out
    assert [*box.files(f"docs/{FOLDER}/pictures").values()] == [picture.getvalue()]
    page = box.read(f"docs/{NAME}.md")
    assert "title: 'Digits: my way'\n" in page and "authors: A. Student\n" in page
    assert "See the model and [the task](https://example.org), not `<hr>`." in page
    assert [line for line in page.split("\n") if line.startswith(("#", "```p"))] == [
        "## 3 The task",
        "### The model",
        "```python",
        "# not a heading",
        "### Training",
        "```py",
        '```python skip="an excerpt of a longer program"',
        '```python skip="it needs no_such_library"',
        '```python skip="it needs a data file"',
    ]
    box.edit(f"docs/{NAME}.md", "kind: open\n", "kind: open\nTell the digits apart.")
    box.edit(f"docs/{NAME}.md", "draft: true\n", "")
    box.passes()


def test_a_notebook_from_colab_becomes_a_page_with_three_edits(box):
    new = nbformat.v4
    drawn = new.new_output("display_data", {"image/png": "A" * limits.NOTEBOOK_BYTES})
    cells = [
        new.new_markdown_cell("# Digits\n\n# Data\n```python\nmodel.fit()"),
        new.new_code_cell("from google.colab import drive\ndrive.mount('/content/drive')"),
        new.new_code_cell("!pip install -q tqdm\nfrom tqdm.notebook import tqdm\nlist(tqdm('ab'))"),
        new.new_code_cell("%%time\nimport pandas as pd\npd.Series([1]).plot()", outputs=[drawn]),
    ]
    metadata = {"colab": {"authorship_tag": "private"}, "kaggle": {"accelerator": "gpu"}}
    result = adopt(box, "a.ipynb", json.dumps(new.new_notebook(cells=cells, metadata=metadata)))
    page = f"docs/{NAME}.ipynb"
    assert "Cell 3: the lines that only work in Colab" in result.out
    assert "say what the figure shows. Cells: 5." in result.out
    assert "private" not in box.read(page) and len(box.read(page)) < 3000
    nbformat.validate(draft := nbformat.reads(box.read(page), as_version=4))
    assert "title: Digits\nprovenance: practice\ntopics: [pandas]" in draft.cells[0].source
    assert draft.cells[4].source.startswith("%%time\n# alt:\n")
    box.edit(page, "kind: open\\n", "kind: open\\nTell the digits apart.")
    box.edit(page, "draft: true\\n", "")
    box.edit(page, "# alt:", "# alt: One point.")
    box.passes()


def test_an_old_notebook_is_converted_and_its_needs_are_listed(box):
    code = "import no_such_library\nopen('/kaggle/input/a.csv')\nopen('out.csv', 'w')"
    error = {"output_type": "pyerr", "ename": "NameError", "evalue": "", "traceback": []}
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Old"], "metadata": {}},
        {"cell_type": "code", "input": [code], "language": "python", "outputs": [error]},
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    listed = adopt(box, "a.ipynb", json.dumps(old)).out
    assert "title: Old" in box.read(f"docs/{NAME}.ipynb")
    for need in ("imports no_such_library", "needs `/kaggle/input/a.csv`;", "with a NameError"):
        assert need in listed


def test_what_would_go_wrong_in_a_run_is_listed(box):
    box.write("mine/my_tools.py", "")
    sources = [
        "import my_tools, pandas as pd",
        "df.to_csv('out.csv')\npd.read_csv('out.csv')\ndf.plot(title='Described')",
        "requests.post(address)",
        "df['a'].fillna(0, inplace=True)",
        "df['a'].dtype == 'object'",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    listed = adopt(box, "a.ipynb", json.dumps(notebook)).out
    assert [line[:36] for line in listed.split("\n") if "Cell" in line] == [
        "- Cell 4: it would contact another c",
        "- Cell 5: in pandas 3, `inplace=True",
        "- Cell 6: in pandas 3, text has the ",
    ]


def test_data_and_helpers_come_along_but_nothing_private_large_or_unused(box):
    mine = {
        "Train.csv": "1",
        "input/test.csv": "2",
        "input/extra.txt": "3",
        "tools/__init__.py": "import units",
        "units.py": "GRAM = 4",
        "out.csv": "old",
        "unused.csv": "",
        "kaggle.json": "{}",
        "large.csv": "0" * (limits.ADOPTED_BYTES + 1),
    }
    for name, content in mine.items():
        box.write(f"mine/{name}", content)
    code = """\
import os, tools
ROOT = "/kaggle/input/contest"
paths = ["train.csv", os.path.join(ROOT, "test.csv"), f"{ROOT}/extra.txt"]
assert [open(path).read() for path in paths] == ["1", "2", "3"] and tools.units.GRAM == 4
open("out.csv", "w")
if not paths:
    open("kaggle.json"), open("large.csv")
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    listed = adopt(box, "a.ipynb", json.dumps(notebook)).out
    assert sorted(box.files("data").values()) == [b"1", b"2", b"3"]
    assert "`Train.csv`" in listed and "`tools`, `units.py`. Readers" in listed
    assert "needs `kaggle.json`, `large.csv`;" in listed
    box.edit(f"docs/{NAME}.ipynb", "kind: open\\n", "kind: open\\nAdd them.")
    box.edit(f"docs/{NAME}.ipynb", "draft: true\\n", "")
    box.passes()


def test_markdown_that_draws_shows_its_plots_and_labels_describe_them(box):
    box.write("mine/heights.txt", "2 3")
    blocks = [
        "import numpy as np, matplotlib.pyplot as plt\nheights = np.loadtxt('heights.txt')",
        "plt.bar(['oak', 'elm'], heights)\nplt.ylabel('height')\nplt.xlabel('tree')",
        "plt.bar(['oak', 'elm'], heights)",
    ]
    adopt(box, "a.md", "".join(f"Next:\n\n```python\n{block}\n```\n" for block in blocks))
    box.edit(f"docs/{NAME}.ipynb", "kind: open\\n", "kind: open\\nDraw them.")
    box.edit(f"docs/{NAME}.ipynb", "draft: true\\n", "")
    box.passes()
    recorded = b"".join(box.files("records").values())
    assert b"A bar chart of height against tree" in recorded
    assert b"A bar chart of oak, elm" in recorded


def test_html_tables_and_lists_become_markdown_and_github_pictures_local(box):
    box.write("mine/img/a b.svg", "<svg/>")
    html = """\
<TABLE border=1>
  <thead><tr><th>Model<th colspan="2">Score</tr></thead>
  <tr><td rowspan=2><b>Tree</b></td><td>a|b</td><td>
     $|x|$
  </td></tr>
  <tr><td>c</td><td>d</td></tr>
</TABLE>
<ol><li>Load<ul><li>rows</li></ul></li><li>Fit</li></ol>

`<table>` ![A net](https://github.com/me/mine/blob/main/img/a%20b.svg?raw=true)
"""
    adopt(box, "a.md", html)
    page = box.read(f"docs/{NAME}.md")
    rows = (
        "| Model | Score |  |\n| --- | --- | --- |\n| <b>Tree</b> | a\\|b | $|x|$ |\n|  | c | d |"
    )
    assert rows in page and "1. Load\n   - rows\n2. Fit" in page
    assert "`<table>` ![A net](pictures/3-a-b.svg)" in page


def test_a_large_or_located_picture_is_made_fit_to_publish(box):
    noise = Image.frombytes("RGB", (900, 900), random.Random(0).randbytes(3 * 900 * 900))
    noise.save(large := io.BytesIO(), "png")
    (exif := Image.Exif())[0x8825] = {1: "N"}
    Image.new("RGB", (4, 4)).save(located := io.BytesIO(), "jpeg", exif=exif)
    box.write("mine/a.png", large.getvalue())
    box.write("mine/b.jpg", located.getvalue())
    adopt(box, "a.md", "![Noise](a.png) ![A desk](b.jpg)")
    box.edit(f"docs/{NAME}.md", "kind: open\n", "kind: open\nLook.")
    box.edit(f"docs/{NAME}.md", "draft: true\n", "")
    box.passes()


def test_a_file_that_is_already_a_page_keeps_its_text(box):
    adopt(box, "a.md", page := FRONT + PART.format("Because."))
    assert box.read(f"docs/{NAME}.md") == page.replace("]\n---", "]\ndraft: true\n---")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", "%PDF", "neither a notebook"),
        ("a.md", " \n", "is empty"),
        ("a.md", b"a\n\xff", "a.md:2: the file is not UTF-8"),
        ("a.md", "word " * (limits.PAGE_BYTES // 4), "over 1 MB"),
        ("a.ipynb", "{\n", "a.ipynb:2: this is not valid JSON"),
        ("a.ipynb", "<!DOCTYPE html>", "download the raw file"),
        ("a.ipynb", "[]", "not a Jupyter notebook"),
        ("a.ipynb", '{"cells": [{"source": 1}]}', "not a Jupyter notebook"),
        ("a.ipynb", '{"cells": []}', "is empty"),
        ("a.ipynb", '{"metadata": {"kernelspec": {"language": "R"}}}', "only Python"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_and_nothing_is_written(box, name, content, cause):
    result = adopt(box, name, content)
    assert (result.status, box.files("docs")) == (2, {})
    assert cause in result.err


def test_it_never_overwrites(box):
    assert adopt(box, "a.md", "First.").status == 0
    before = box.files("docs")
    assert adopt(box, "b.md", "Second.").status == 2
    assert box.files("docs") == before
