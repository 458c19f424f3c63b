"""Notebooks as write-ups, as Colab, Kaggle and VS Code save them."""

import base64
import io
import json
import re
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from PIL import Image
from sandbox import FOLDER, FRONT, PART, RECORD, URL, Sandbox

from editorial.read.magics import to_python

NOTEBOOK = f"docs/{FOLDER}/1-one.ipynb"
OPENING, CLOSING = (FRONT + PART).split("{}")


def text(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def code(source):
    return text(source) | {"cell_type": "code", "execution_count": None, "outputs": []}


def save(box, *cells, **metadata):
    cells = [text(OPENING), *cells, text(CLOSING)]
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 0}
    box.write(NOTEBOOK, json.dumps(notebook, indent=1))
    return box


# Each is run by a real kernel, and saved with what that showed.
AS_JUPYTER = {
    "waits": "import asyncio\nawait asyncio.sleep(0)\nprint(1)",
    "indented": " 1 + 1",
    "last": "_ + 1",
    "set": 'set("abcde")',
    "type": "type(1)",
    "nested": "{f'key {n}': list(range(n)) for n in range(12)}",
    "silenced": "1 + 1;  # not shown",
    "assigned": "%matplotlib inline\nx = %time 6 * 7\nx",
    "duration": "print('mean trip: 12.5 min, from 08:15:00, flag at 0x12345678')",
    "bar": "print('50%|█████     | acc 0.5\\r100%|██████████| 9.1it/s, acc 0.93')",
    "cleared": "import IPython.display as d\nprint(1)\nd.clear_output(wait=True)\nprint(2)",
    "updated": "handle = display('first', display_id=True)\nhandle.update('second')",
}
OTHERS = {
    "unordered": 'print({"cat", "dog", "owl", "ant", "bee"})',
    "timed": "%%time\nprint(x)",
    "captured": "%%capture\nprint('noise')",
    "written": "%%writefile helper.py\nANSWER = 41",
    "appended": "%%writefile -a helper.py\nANSWER += 1",
    "helped": "from helper import ANSWER\n%env DEPTH=3\nimport os\nANSWER, os.getenv('DEPTH')",
    "frame": 'import pandas as pd\npd.DataFrame({"a": [1, 2], "<b>": ["<script>x</script>", ""]})',
    "wide": 'pd.DataFrame({f"feature_{i}": [1.5] for i in range(12)})',
    "grouped": "pd.DataFrame({'k': ['a', 'a'], 'j': [1, 2], 'v': [3, 4]}).set_index(['k', 'j'])",
    "long": "pd.DataFrame({'n': range(100)})",
    "styled": "pd.DataFrame({'p': [0.123]}).style.format('{:.1%}').set_caption('Shares')",
    "formula": 'import sympy as sp\nsp.sqrt(sp.Symbol("x")) / 2',
    "marked": 'display(d.Markdown("**bold** $y$"))\ndisplay(d.Math("x^2"))\nd.Latex("So $z$.")',
    "undrawable": r"d.Math(r'\nosuchcommand<b>')",
    "markup": (
        "d.display(d.Markdown('<img src=x onerror=y> [a](javascript:b) ![c](//example.org/c)'))\n"
        "d.HTML('<h3 onclick=x>Score</h3><script>y</script><table><tr><td onclick=z><i>7')"
    ),
    "sound": "d.Audio([0, 1, 0], rate=8000)",
    "pil": '# alt: A red square.\nfrom PIL import Image\nImage.new("RGB", (9, 9), "red")',
    "colorbar": (
        "# alt: A grid.\nimport matplotlib.pyplot as plt\n"
        "plt.imshow([[0, 1]])\nplt.colorbar()\nplt.tight_layout()\nplt.show()"
    ),
    "two": "# alt: A line.\nfor i in range(2):\n    print(i)\n    plt.plot([0, i])\n    plt.show()",
    "plotted": "plt.title('Loss')\nplt.xlabel('epoch')\nplt.ylabel('error')\nplt.plot([1, 0])",
    "itself": "# alt: Empty axes.\nfig, ax = plt.subplots()\nfig",
    "labelled": "# alt: A heat map.\nplt.imshow([[0]])\nplt.text(0, 0, 'a', color='white');",
    "dense": "# alt: Dots.\nplt.scatter(range(20_000), range(20_000));",
    "progress": (
        "from tqdm.auto import tqdm\nfor _ in tqdm(range(3)): pass\n"
        "for _ in (bar := tqdm(range(3))): bar.set_postfix(acc=0.93)"
    ),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    cells = [nbformat.v4.new_code_cell(source) for source in (AS_JUPYTER | OTHERS).values()]
    notebook = nbformat.v4.new_notebook(cells=cells)
    folder = str(tmp_path_factory.mktemp("kernel"))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    return dict(zip(AS_JUPYTER | OTHERS, notebook.cells, strict=True))


@pytest.fixture(scope="module")
def published(saved, tmp_path_factory):
    cells = [cell | {"source": f"# %% {name}\n{cell.source}"} for name, cell in saved.items()]
    box = save(Sandbox(tmp_path_factory.mktemp("site")), *cells, text("It is [42]{= x}."))
    box.passes()
    box.page = BeautifulSoup(box.html(), "html.parser")
    return box


def after(box, name):
    """What the page shows for a cell, apart from its code."""
    listing = box.page.find(id=f"cell-{name}")
    if "ed-fold-code" in listing.parent["class"]:
        return [listing.parent.find_previous_sibling()]
    shown = []
    for tag in listing.find_next_siblings():
        is_folded = tag.name == "figure" and tag.find_next_sibling().name == "details"
        if is_folded or "highlight" in tag.get("class", ()):
            break
        shown.append(tag)
    return shown


def words(box, name):
    return "\n".join(tag.get_text().strip("\n") for tag in after(box, name))


def rows(box, name):
    found = (row for tag in after(box, name) for row in tag.select("tr"))
    return [[cell.get_text() for cell in row] for row in found]


@pytest.mark.parametrize("name", AS_JUPYTER)
def test_text_is_shown_as_the_kernel_showed_it(saved, published, name):
    texts = (output.get("text") or output.data["text/plain"] for output in saved[name].outputs)
    expected = re.sub(r"CPU times.*\nWall time.*\n|.*\r", "", "".join(texts))
    assert words(published, name) == expected.rstrip()


def test_magics_do_their_work(published):
    shown = [words(published, name) for name in ("timed", "captured", "helped")]
    assert shown == ["42", "", "(42, '3')"]


def test_a_stored_output_need_not_match(published):
    assert eval(words(published, "unordered")) == {"cat", "dog", "owl", "ant", "bee"}


def test_tables_are_tables(published):
    assert rows(published, "frame")[:2] == [["", "a", "<b>"], ["0", "1", "<script>x</script>"]]
    assert rows(published, "wide")[1] == ["0", *["1.5"] * 12]
    assert after(published, "grouped")[0].select_one("th[rowspan='2']").get_text() == "a"
    assert words(published, "long").endswith("100 rows × 1 columns")
    assert rows(published, "styled")[1] == ["0", "12.3%"]
    assert "Shares" in words(published, "styled")


def test_maths_and_markdown_are_drawn(published):
    assert after(published, "formula")[0].select_one("math mfrac msqrt")
    bold, square, sentence = after(published, "marked")
    assert (bold.strong.get_text(), bool(bold.math), bool(square.msup)) == ("bold", True, True)
    assert sentence.get_text().startswith("So ") and sentence.math
    assert r"\nosuchcommand<b>" in words(published, "undrawable")


def test_no_markup_is_taken_on_trust(published):
    tags = [tag for shown in after(published, "markup") for tag in shown.find_all()]
    assert not {tag.name for tag in tags} & {"img", "script", "h3", "i"}
    assert not [tag for tag in tags if "onclick" in tag.attrs or "script" in tag.get("href", "")]
    assert "Score" in words(published, "markup")
    assert rows(published, "markup") == [["7"]]
    assert "only in the notebook" in words(published, "sound")


def test_figures_keep_their_place_and_get_their_words(published):
    def sequence(name):
        return [tag.img["alt"] if tag.img else tag.get_text() for tag in after(published, name)]

    assert sequence("colorbar") == ["A grid."]
    assert sequence("two") == ["0", "A line. (1 of 2)", "1", "A line. (2 of 2)"]
    assert sequence("plotted") == [
        "[<matplotlib.lines.Line2D at 0x...>]",
        "Loss: error against epoch",
    ]
    assert sequence("itself") == ["Empty axes."]
    assert "itself-2" not in published.read(f"{RECORD}/record.json")


def test_a_pil_picture_is_published(published):
    image = after(published, "pil")[0].img
    svg = published.read(f"site/{URL}{image['src']}")
    picture = Image.open(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', svg)[1])))
    assert (image["alt"], image["width"]) == ("A red square.", "9")
    assert picture.getpixel((4, 4)) == (255, 0, 0)


def test_numbers_on_a_heat_map_stay_readable_in_the_dark_theme(published):
    def themes(name):
        images = after(published, name)[0].select("img")
        return {published.read(f"site/{URL}{image['src']}") for image in images}

    assert (len(themes("labelled")), len(themes("colorbar"))) == (1, 2)


def test_a_figure_too_large_for_svg_becomes_a_picture(published):
    assert "data:image/png" in published.read(f"{RECORD}/dense.svg")


def test_a_picture_is_shown_by_its_own_method(box):
    save(box, code("# alt: Grey.\nfrom PIL import Image\nImage.new('L', (2, 2)).show()")).passes()
    assert "data:image/png" in box.read(f"{RECORD}/code1.svg")


def test_a_bar_is_shown_when_it_ends_on_a_result(published):
    assert words(published, "progress").startswith("100%|██████████| 3/3, acc=0.93")


def test_a_second_run_gives_the_same_record(published):
    before = published.files("records")
    published.passes("--force")
    assert published.files("records") == before


def test_an_unchanged_notebook_is_published_without_ipython(published):
    build = "from mkdocs.__main__ import cli; cli(['build'], standalone_mode=False)"
    script = f"import sys; {build}; sys.exit('IPython' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=published.root).returncode == 0


def test_a_snippet_needs_no_ipython_and_may_tighten_a_colorbar(box):
    drawing = f"# %% a\nimport sys\n{OTHERS['colorbar']}"
    claim = "[No IPython]{= 'IPython' not in sys.modules}."
    box.problem(claim, drawing)
    box.problem(f"/// figure | a\n    alt: A grid.\n///\n\n{claim}", drawing, "2-two").passes()


def test_no_command_is_run(box):
    touch = f"touch {box.root / 'ran'}"
    save(
        box,
        code(f"%pip --version\n!{touch}\nif True:\n    !{touch} \\\n  more\nlines = !{touch}"),
        code(f"%%bash\n{touch}"),
        code(f"get_ipython().system('{touch}')\nget_ipython().run_line_magic('sx', '{touch}')"),
        code("pip show numpy"),
        text("[Nothing came back]{= lines == []}."),
    ).passes()
    assert not (box.root / "ran").exists()


@pytest.mark.parametrize("python", ["x = (7\n% 4\n!= 1)", "x = '''\n!a\n%b\n'''", "\n\n# a\nx = 1"])
def test_only_magics_are_changed(python):
    assert to_python(f"{python}\n%time x") == f"{python}\nx"


def test_a_finding_names_the_cell(box):
    cases = [
        (code("y = 1\n1 / 0"), "cell 3, line 2: ZeroDivisionError"),
        (code("\n!a \\\n b\n1 / 0"), "cell 3, line 4: ZeroDivisionError"),
        (code("%%time\n!a\ny = )"), "cell 3, line 3: SyntaxError"),
        (text("Well,\nit is [2]{= x}."), "cell 3, line 2: the page says 2, but `x` is 1"),
        (text("It is 0.75."), "cell 3, line 1: 0.75 is not checked"),
        (text("$\\frac{$"), "cell 3, line 1: the formula"),
        (code("import matplotlib.pyplot as plt\nplt.plot([1]);"), "cell 3: say what each figure"),
        (code("print('x' * 60_000)"), "cell 3: this shows over 50000 characters"),
        (code("from google.colab import drive"), "see the manual's page on notebooks"),
        (code("open('/kaggle/input/train.csv')"), "see the manual's page on notebooks"),
    ]
    for number, (cell, _) in enumerate(cases, 10):
        save(box, code("x = 1"), cell)
        (box.root / NOTEBOOK).rename(box.root / f"docs/{FOLDER}/{number}-case.ipynb")
    for number, (finding, case) in enumerate(zip(box.build().findings, cases, strict=True), 10):
        assert finding.startswith(f"docs/{FOLDER}/{number}-case.ipynb:")
        assert case[1] in finding


def test_a_figure_of_the_statement_reaches_practice_without_its_code(box):
    drawing = code("# alt: A line.\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    cells = [text(f"{FRONT}/// setting"), drawing, text(f"///\n\n{PART.format('So.')}")]
    box.write(NOTEBOOK, json.dumps({"cells": cells}))
    box.html()
    [practice] = (box.root / "site").rglob("1-one*practice.ipynb")
    assert "A line." in practice.read_text() and "plt.plot" not in practice.read_text()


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
    save(box, code("print('<b>', 42)"), text("So $x^2$."))
    twin = '--8<-- "a"\n\n```output\n<b> 42\n```\n\nSo $x^2$.'
    box.problem(twin, "# %% a\nprint('<b>', 42)", "2-two")
    html = box.html(URL)
    assert "<math" in html
    assert "&lt;b&gt; 42" in html
    assert len(html) - len(box.read(f"site/{FOLDER}/2-two/index.html")) < 50_000
