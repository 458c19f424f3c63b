"""A page's text as the cells of a notebook."""

import json
import re
from base64 import b64encode
from html import escape
from typing import Any

from editorial.publish.addresses import Addresses, readdressed
from editorial.read.latex import notebook_maths
from editorial.read.links import is_external
from editorial.read.nodes import Address, Claim, Embed, Fence, Maths, Node, Text, Verbatim
from editorial.read.page import Page

_IN_COLAB = {"numpy", "scipy", "scikit-learn", "pandas", "matplotlib", "seaborn", "sympy", "torch"}
_IN_COLAB |= {"transformers", "pillow", "scikit-image", "mlxtend", "huggingface_hub"}
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


class Cells:
    def __init__(self) -> None:
        self._cells: list[dict[str, Any]] = []
        self._text = ""

    def write(self, markdown: str) -> None:
        self._text += markdown

    def end_text(self) -> None:
        text, self._text = re.sub(r"\n{3,}", "\n\n", self._text).strip(), ""
        if text:
            self._cells.append({"cell_type": "markdown", "metadata": {}, "source": text})

    def code(self, code: str, **metadata: Any) -> None:
        self.end_text()
        if code.strip():
            cell = {"cell_type": "code", "metadata": metadata, "source": code}
            self._cells.append(cell | {"execution_count": None, "outputs": []})

    def hidden_code(self, title: str, code: str) -> None:
        self.code(f"# @title {title}\n{code}", cellView="form", jupyter={"source_hidden": True})

    def picture(self, svg: bytes, alt: str) -> None:
        """A stored output, since Colab's text cells show neither SVG nor attachments."""
        alt = " ".join(alt.split())
        source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
        html = f'<img alt="{escape(alt)}" src="{source}">'
        self.hidden_code("Figure", f"import IPython.display\n\nIPython.display.HTML({html!r})")
        shown = {"text/html": html, "text/plain": alt}
        self._cells[-1]["outputs"] = [
            {"output_type": "display_data", "data": shown, "metadata": {}}
        ]

    def install(self, libraries: set[str]) -> None:
        """Only what a run saw installed: on PyPI, the name of a helper is a stranger's package."""
        if missing := sorted(libraries - _IN_COLAB):
            self.code(f"%pip install -q {' '.join(missing)}")

    def as_json(self) -> bytes:
        self.end_text()
        cells = [{"id": f"cell-{n}", **cell} for n, cell in enumerate(self._cells, 1)]
        notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook, ensure_ascii=False).encode()


def portable(page: Page, addresses: Addresses, nodes: list[Node]) -> str:
    """Markdown that needs nothing of ours. Without the site's address, a link is only words."""
    markdown = ""
    for node in nodes:
        match node:
            case Address() if addresses.site_url or is_external(node.target):
                markdown += readdressed(node, addresses.link(page.path, node.target, absolute=True))
            case Address():
                markdown = "".join(markdown.rpartition("[")[::2])
            case Text(text=text) | Verbatim(text=text):
                markdown += text
            case Maths():
                markdown += notebook_maths(node)
            case Claim():
                markdown += portable(page, addresses, node.children)
            case Embed(cell=name) if name in page.snippet.named:
                markdown += f"\n````python\n{page.snippet.named[name].code}\n````\n"
            case Fence(language=language, code=code):
                markdown += f"\n````{language.replace('output', 'text')}\n{code}````\n"
    return markdown
