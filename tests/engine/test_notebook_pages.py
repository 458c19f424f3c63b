"""Notebooks as write-ups, as Colab, Kaggle and VS Code save them."""

import json

import pytest
from sandbox import FOLDER, FRONT, PART, URL

NOTEBOOK = f"docs/{FOLDER}/1-one.ipynb"
OPENING, CLOSING = (FRONT + PART).split("{}")


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def code(source, *outputs):
    cell = {"cell_type": "code", "execution_count": 1, "outputs": list(outputs)}
    return text(source) | cell


def stream(printed, name="stdout"):
    return {"output_type": "stream", "name": name, "text": printed}


def shown(**data):
    data = {kind.replace("_", "/", 1): value for kind, value in data.items()}
    return {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": 1}


def save(box, *cells, **metadata):
    cells = [text(OPENING), *cells, text(CLOSING)]
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 0}
    box.write(NOTEBOOK, json.dumps(notebook, indent=1))
    return box


def test_a_notebook_from_colab_passes(box):
    bar = "100%|██████████| 3/3 [00:00<00:00, 91.2it/s]\n"
    save(
        box,
        code("%pip install -q tqdm\n!nvidia-smi", stream("Requirement already satisfied\n")),
        code("%matplotlib inline\nx = 6 * 7\nx", shown(text_plain=["42"])),
        code("%%time\nprint(x)", stream("42\nCPU times: user 3 µs\nWall time: 7.15 µs\n")),
        code("from tqdm import tqdm\nfor _ in tqdm(range(3)): pass", stream(bar, "stderr")),
        code("print('epoch took', 0.01, 's')", stream("epoch took 12.53 s\n")),
        text("It is [42]{= x}, and $x^2$ is more."),
        colab={"provenance": []},
        widgets={"application/vnd.jupyter.widget-state+json": {"abc": {"model_name": "HBox"}}},
    ).passes()


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (code("print(x)", stream("2\n")), "cell 3: the stored output is not what the code prints"),
        (code("y = 1\n1 / 0"), "cell 3, line 2: ZeroDivisionError"),
        (text("Well,\nit is [2]{= x}."), "cell 3, line 2: the page says 2, but `x` is 1"),
        (text("It is 0.75."), "cell 3, line 1: 0.75 is not checked"),
        (text("$\\frac{$"), "cell 3, line 1: the formula"),
        (code("pass", shown(image_png="AAAA")), "# alt:"),
        (code("from google.colab import drive"), "see the manual's page on notebooks"),
        (code("open('/kaggle/input/train.csv')"), "see the manual's page on notebooks"),
    ],
)
def test_a_finding_names_the_cell(box, cell, message):
    [finding] = save(box, code("x = 1"), cell).build().findings
    assert finding.startswith(f"{NOTEBOOK}:")
    assert message in finding


def test_the_contest_notebook_as_the_manual_adapts_it(box):
    box.write("data/national/sample.csv", "1\n2\n3\n6\n")
    load = "EPOCHS = 2\nrows = [*map(int, open('../../../../data/national/sample.csv'))]"
    prose = "Here [3]{= sum(rows) / len(rows)}; in the contest [0.912]{cite: my submission}."
    save(box, code(load), text(prose)).passes()
    box.write("data/national/sample.csv", "1\n")
    assert "the page says 3" in box.build().out


@pytest.mark.parametrize(("content", "cause"), [("{", "not valid JSON"), ("[]", "not a notebook")])
def test_a_damaged_notebook_is_refused(box, content, cause):
    box.write(NOTEBOOK, content)
    assert cause in box.build().out


def test_it_weighs_about_the_same_as_markdown(box):
    save(box, code("print('<b>', 42)", stream("<b> 42\n")), text("So $x^2$."))
    twin = '--8<-- "a"\n\n```output\n<b> 42\n```\n\nSo $x^2$.'
    box.problem(twin, "# %% a\nprint('<b>', 42)", "2-two")
    html = box.html(URL)
    assert "<math" in html
    assert "&lt;b&gt; 42" in html
    assert len(html) - len(box.read(f"site/{FOLDER}/2-two/index.html")) < 50_000
