"""A notebook's code cells, rendered by mkdocs-jupyter with what the fresh run printed."""

import json
import logging
import tempfile
import warnings
from pathlib import Path

from editorial.kinds.printing import CellOutput
from editorial.memo import Memo
from editorial.publish.evidence import Evidence
from editorial.publish.html.code import without_plain_spans
from editorial.publish.notebooks.cells import METADATA


def rendered_cells(evidence: Evidence, memo: Memo) -> dict[str, str]:
    notebook = evidence.page.notebook
    if not notebook:
        return {}
    printed = {
        s.cell: result["output"]
        for s, result in evidence.results.items()
        if isinstance(s, CellOutput)
    }
    cells = [
        {
            "cell_type": "code",
            "metadata": {},
            "execution_count": count,
            "source": cell.source,
            "outputs": [{"output_type": "stream", "name": "stdout", "text": text}] if text else [],
        }
        for count, (name, cell) in enumerate(notebook.code.items(), 1)
        for text in [printed.get(name, "").rstrip()]
    ]
    content = json.dumps({"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 4})
    # Importing the converter takes longer than all the rest of a build.
    html = memo.stored(f"cells {notebook.path}", _convert, content)
    return dict(zip(notebook.code, html, strict=True))


def _convert(content: str) -> list[str]:
    """Only each cell's code and output: the converter's own styles and scripts weigh 600 KB."""
    from bs4 import BeautifulSoup

    logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        from mkdocs_jupyter.nbconvert2 import nb2html

        file = Path(folder, "cells.ipynb")
        file.write_text(content)
        soup = BeautifulSoup(nb2html(str(file)), "html.parser")
    html = []
    for cell in soup.select(".jp-CodeCell:not(.jp-CodeCell *)"):
        code, output = (
            cell.select_one(".highlight-ipynb pre"),
            cell.select_one(".jp-OutputArea pre"),
        )
        listing = without_plain_spans(code.decode_contents().strip()) if code else ""
        printed = (
            f'<pre class="ed-output"><samp>{output.decode_contents()}</samp></pre>'
            if output
            else ""
        )
        html.append(f'<div class="highlight"><pre><code>{listing}</code></pre></div>{printed}')
    return html
