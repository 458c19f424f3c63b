"""The sites that readers.py visits: ours, ours at ten times the size, and stock Material."""

import json
import random
import shutil
import string
import subprocess
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import Any

from timing import ENVIRONMENT

from editorial.publish.data import search

COPIES = 10
STOCK_MATHS = """site_name: Stock
theme: {name: material, font: false}
plugins: []
markdown_extensions: [pymdownx.superfences, {pymdownx.arithmatex: {generic: true}}]
extra_javascript: [es5/tex-mml-chtml.js]
"""
STOCK_SEARCH = """site_name: Stock
theme: {name: material, font: false}
nav: [index.md]
"""


def build(project: Path, site: Path) -> None:
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", str(site)]
    subprocess.run(command, cwd=project, env=ENVIRONMENT, check=True)


def catalog_of(site: Path) -> Any:
    return json.loads((site / "catalog.json").read_bytes())


def search_entries(site: Path) -> list[search.Entry]:
    """The index of a built site, read back."""

    def data(file: Path) -> Any:
        return json.loads(file.read_text("utf-8").partition("=")[2])["data"]

    entries = [
        search.Entry(address, title, place, data(site / f"search/text/{number}.js"), {})
        for number, (address, title, place) in enumerate(data(site / "search/pages.js"))
    ]
    for shelf in sorted((site / "search/words").iterdir()):
        for word, postings in data(shelf).items():
            for number, weight in zip(accumulate(postings[::2]), postings[1::2], strict=True):
                entries[number].weights[word] = weight
    return entries


def build_stock_maths(notebook: Path, site: Path) -> None:
    """The same words, formulas and code, taken from the page's solution notebook."""
    project = site.with_suffix(".source")
    (project / "docs").mkdir(parents=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", project, "mathjax@3.2.2"], check=True)
    (project / "node_modules/mathjax/es5").rename(project / "docs/es5")
    pieces = [
        f"```python\n{cell['source']}\n```" if cell["cell_type"] == "code" else cell["source"]
        for cell in json.loads(notebook.read_bytes())["cells"]
    ]
    (project / "docs/index.md").write_text("\n\n".join(pieces), "utf-8")
    (project / "mkdocs.yml").write_text(STOCK_MATHS)
    build(project, site)


def build_stock_search(ours: Path, site: Path) -> None:
    """Material's own search, over only the words that ours shows. Its home page is bare."""
    project = site.with_suffix(".source")
    (project / "docs").mkdir(parents=True)
    for number, entry in enumerate(search_entries(ours)):
        pieces = [f"# {entry.title}", entry.place]
        for _, heading, words in entry.sections:
            pieces += [heading and f"## {heading}", words]
        (project / f"docs/{number}.md").write_text("\n\n".join(pieces), "utf-8")
    (project / "docs/index.md").write_text("# Home")
    (project / "mkdocs.yml").write_text(STOCK_SEARCH)
    build(project, site)


def grow_tenfold(ours: Path, site: Path) -> None:
    """Every paper, problem and template ten times. A copy has its own ID and its own address."""
    shutil.copytree(ours, site, ignore=shutil.ignore_patterns("runtime"))
    catalog, entries = catalog_of(ours), search_entries(ours)
    for key in ("problems", "papers"):
        catalog[key] += [_copied(item, n) for n in range(1, COPIES) for item in catalog[key]]
    for n in range(1, COPIES):
        (site / f"copy-{n}").symlink_to(ours)
    (site / "catalog.json").write_text(json.dumps(catalog))
    pages_with = Counter(word for entry in entries for word in entry.weights)
    copies = [_disguised(entry, n, pages_with) for n in range(1, COPIES) for entry in entries]
    random.Random(0).shuffle(copies)  # or a word's list of pages would repeat, and compress
    for place, content in search.files(entries + copies).items():
        (site / place).write_bytes(content)


def _copied(item: dict[str, Any], n: int) -> dict[str, Any]:
    """The tools read the contest from the start of an ID, and the round from its end."""
    copy = item | {"url": f"copy-{n}/{item['url']}"}
    for key in item.keys() & {"id", "paper"}:
        contest, *rest = item[key].split("/")
        copy[key] = "/".join([contest, f"copy-{n}", *rest])
    return copy


def _disguised(entry: search.Entry, n: int, pages_with: Counter[str]) -> search.Entry:
    """A real new page has a new name and some new words, which compression cannot fold away."""
    letters = string.ascii_lowercase
    shift = str.maketrans(letters, letters[n:] + letters[:n])
    weights = {
        word.translate(shift) if pages_with[word] == 1 else word: weight
        for word, weight in entry.weights.items()
    }
    address, title = entry.address.translate(shift), entry.title.translate(shift)
    return entry._replace(address=address, title=title, weights=weights)
