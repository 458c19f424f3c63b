"""A notebook's code cells, rendered by mkdocs-jupyter, with what the fresh run showed."""

import json
import logging
import tempfile
import warnings
from pathlib import Path

from editorial.kinds.showing import Showing
from editorial.memo import Memo
from editorial.publish.addresses import Addresses, asset
from editorial.publish.evidence import Evidence
from editorial.publish.html.code import without_plain_spans
from editorial.publish.html.displays import display_html
from editorial.publish.html.images import figure_images
from editorial.publish.notebooks.cells import METADATA
from editorial.run.record import figure_file
from editorial.run.worker.displayed import Output

_FOLD = '<details class="ed-fold ed-fold-code"><summary>The code that draws this</summary>'


def rendered_cells(evidence: Evidence, addresses: Addresses, memo: Memo) -> dict[str, str]:
    page = evidence.page
    if not page.notebook:
        return {}
    outputs: dict[str, list[Output]] = {name: [] for name in page.notebook.code}
    figures = {}
    for step, result in evidence.results.items():
        if isinstance(step, Showing):
            outputs[step.cell] = [
                output for output in result["outputs"] if not _is_text(output) or _text(output)
            ]
            for name, alt in step.figures(page, result).items():
                address = addresses.between(page.path, asset(page, figure_file(name)))
                figures[name] = figure_images(evidence.figures[name], address, alt)
    cells = [
        (cell.source, [_text(output) for output in outputs[name] if _is_text(output)])
        for name, cell in page.notebook.code.items()
    ]
    # Importing the converter takes longer than all the rest of a build.
    converted = memo.stored(f"cells {page.path}", _convert, cells)
    return {
        name: _cell_html(code, texts, outputs[name], figures)
        for name, (code, *texts) in zip(outputs, converted, strict=True)
    }


def _is_text(output: Output) -> bool:
    return output.keys() == {"text"}


def _text(output: Output) -> str:
    return output["text"].rstrip()


def _cell_html(code: str, texts: list[str], outputs: list[Output], figures: dict[str, str]) -> str:
    shown, waiting = "", iter(texts)
    for output in outputs:
        if _is_text(output):
            shown += f'<pre class="ed-output"><samp>{next(waiting)}</samp></pre>'
        elif "figure" not in output:
            shown += display_html(output)
        elif images := figures.get(output["figure"]):
            shown += f'<figure class="ed-drawn">{images}</figure>'
    listing = f'<div class="highlight"><pre><code>{code}</code></pre></div>'
    if shown and all("figure" in output for output in outputs):
        return f"{shown}{_FOLD}{listing}</details>"
    return listing + shown


def _convert(cells: list[tuple[str, list[str]]]) -> list[list[str]]:
    """Only each cell's code and texts: the converter's own styles and scripts weigh 600 KB."""
    from bs4 import BeautifulSoup

    logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        from mkdocs_jupyter.nbconvert2 import nb2html

        file = Path(folder, "cells.ipynb")
        file.write_text(_as_notebook(cells))
        soup = BeautifulSoup(nb2html(str(file)), "html.parser")
    html = []
    for cell in soup.select(".jp-CodeCell:not(.jp-CodeCell *)"):
        code = cell.select_one(".highlight-ipynb pre")
        listing = without_plain_spans(code.decode_contents().strip()) if code else ""
        html.append(
            [listing, *(pre.decode_contents() for pre in cell.select(".jp-OutputArea pre"))]
        )
    return html


def _as_notebook(cells: list[tuple[str, list[str]]]) -> str:
    written = [
        {
            "cell_type": "code",
            "metadata": {},
            "execution_count": count,
            "source": source,
            "outputs": [
                {"output_type": "display_data", "data": {"text/plain": text}, "metadata": {}}
                for text in texts
            ],
        }
        for count, (source, texts) in enumerate(cells, 1)
    ]
    return json.dumps({"cells": written, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 4})
