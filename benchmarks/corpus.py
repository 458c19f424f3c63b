"""One seeded corpus, written out in each tool's own format."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Files = Iterator[tuple[str, str]]
PROSE_MARK = "PROSEMARK"  # an edit appends to these
CODE_MARK = "CODEMARK"
_WORDS = "the model fits a line to each noisy sample and then we measure its error on new data"
_FORMULAS = (
    r"\sum_{i=1}^n (y_i - w^\top x_i)^K",
    r"\frac{\partial L}{\partial w_K}",
    r"\lVert X w - y \rVert^K + \lambda",
    r"\sigma(z) = \frac{1}{1 + e^{-Kz}}",
    r"\mathbb{E}[x^K] \le \sqrt{\alpha}",
)
_CELLS = (
    """import matplotlib.pyplot as plt
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng({seed})
X = rng.normal(size=(400, 10))
y = X @ rng.normal(size=10) + rng.normal(size=400) > 0
mark = "CODEMARK"
print(X.shape)""",
    """linear = cross_val_score(LogisticRegression(), X, y, cv=5)
print(linear.shape)""",
    """forest = cross_val_score(RandomForestClassifier(25, random_state=0), X, y, cv=5)
print(forest.shape)""",
    """fig, ax = plt.subplots()
ax.plot(linear, label="linear")
ax.plot(forest, label="forest")
ax.legend();""",
)
_OUTPUTS = ("(400, 10)", "(5,)", "(5,)")
MATERIAL = """site_name: Corpus
theme: {name: material, font: false}
markdown_extensions: [pymdownx.superfences, {pymdownx.arithmatex: {generic: true}}]
plugins: [search%s]
"""


@dataclass
class Page:
    paper: int
    number: int
    prose: list[str]  # one section before each cell
    cells: list[str]

    @property
    def name(self) -> str:
        return f"national/paper-{self.paper}/{self.number}-page"

    def text(self, fence: Callable[[int, str], str]) -> str:
        pairs = enumerate(zip(self.prose, self.cells, strict=True))
        return "".join(f"{prose}\n\n{fence(index, cell)}\n\n" for index, (prose, cell) in pairs)


def generate(count: int, seed: int) -> list[Page]:
    """Each page has 60 lines of prose, 30 formulas, three cells and a figure."""
    rng = random.Random(seed)

    def line(index: int) -> str:
        formula = rng.choice(_FORMULAS).replace("K", str(rng.randint(2, 9)))
        words = " ".join(rng.choices(_WORDS.split(), k=12))
        return words + f" ${formula}$" * (index % 2) + ".\n" + "\n" * (index % 5 == 4)

    pages = []
    for index in range(count):
        prose = ["".join(map(line, range(start, start + 15))) for start in range(0, 60, 15)]
        prose[0] = f"{PROSE_MARK} {prose[0]}"
        cells = [cell.format(seed=rng.randrange(10**6)) for cell in _CELLS]
        pages.append(Page(index // 8 + 1, index % 8 + 1, prose, cells))
    return pages


def editorial(pages: list[Page]) -> Files:
    def fence(index: int, _: str) -> str:
        if index == len(_OUTPUTS):
            return f"/// figure | c{index}\n    alt: Two lines.\n///"
        claim = f"There are [400]{{= len(X)}} rows, and [{index + 10}]{{= X.shape[1] + {index}}}."
        return f'--8<-- "c{index}"\n\n```output\n{_OUTPUTS[index]}\n```\n\n{claim}'

    yield "mkdocs.yml", "site_name: Corpus\ntheme: {name: editorial}\nplugins: [editorial]\n"
    for page in pages:
        front = "---\ntitle: A page\nprovenance: practice\ntopics: [numpy]\n---\n\n"
        question = f"## {page.number} Task\n\n/// question\n    points: 1\nWhy?\n///\n\n"
        yield f"docs/{page.name}.md", f"{front}{question}/// solution\n{page.text(fence)}///\n"
        script = "".join(f"# %% c{index}\n{cell}\n\n" for index, cell in enumerate(page.cells))
        yield f"snippets/{page.name}.py", script


def material(pages: list[Page]) -> Files:
    yield "mkdocs.yml", MATERIAL % ""
    for page in pages:
        yield (
            f"docs/{page.name}.md",
            "# A page\n\n" + page.text(lambda _, c: f"```python\n{c}\n```"),
        )


def markdown_exec(pages: list[Page]) -> Files:
    to_svg = "import io; s = io.StringIO(); fig.savefig(s, format='svg'); plt.close(fig)"

    yield "mkdocs.yml", MATERIAL % ", markdown-exec"
    for page in pages:

        def fence(index: int, cell: str, session: str = page.name) -> str:
            options = f'exec="on" source="above" session="{session}"'
            if index == len(_OUTPUTS):
                options, cell = f'{options} html="on"', f"{cell}\n{to_svg}\nprint(s.getvalue())"
            return f"```python {options}\n{cell}\n```"

        yield f"docs/{page.name}.md", "# A page\n\n" + page.text(fence)


def _notebook(page: Page) -> str:
    cells: list[dict[str, object]] = []
    for prose, code in zip(
        ["# A page\n\n" + page.prose[0], *page.prose[1:]], page.cells, strict=True
    ):
        blank: dict[str, object] = {"metadata": {}, "outputs": [], "execution_count": None}
        cells.append({"cell_type": "markdown", "metadata": {}, "source": prose})
        cells.append({"cell_type": "code", "source": code, **blank})
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})


def mkdocs_jupyter(pages: list[Page]) -> Files:
    yield "mkdocs.yml", MATERIAL % ', {mkdocs-jupyter: {execute: true, include: ["*.ipynb"]}}'
    yield from ((f"docs/{page.name}.ipynb", _notebook(page)) for page in pages)


def myst_nb(pages: list[Page]) -> Files:
    settings = 'nb_execution_mode = "cache"\nmyst_enable_extensions = ["dollarmath"]\n'
    # Two jobs would race to create the cache's database, so it is made first.
    cache = 'from jupyter_cache import get_cache\nget_cache("../.jupyter_cache").db\n'
    yield "docs/conf.py", f'extensions = ["myst_nb"]\n{settings}{cache}'
    yield "docs/index.md", "# Corpus\n\n```{toctree}\n:glob:\nnational/*/*\n```\n"
    yield from ((f"docs/{page.name}.ipynb", _notebook(page)) for page in pages)
