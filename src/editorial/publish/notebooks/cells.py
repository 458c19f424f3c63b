"""A page's text as the cells of a notebook."""

import json
import posixpath
import re
from base64 import b64encode
from html import escape
from typing import Any
from urllib.parse import quote

from editorial.publish.addresses import Addresses
from editorial.publish.html.sketches import CONTRIBUTED
from editorial.publish.notebooks.inert import inert
from editorial.read.latex import notebook_maths
from editorial.read.links import is_external, resolve
from editorial.read.nodes import (
    Address,
    Claim,
    Embed,
    Fence,
    FootnoteMark,
    Maths,
    Node,
    Text,
    Verbatim,
)
from editorial.read.page import Page
from editorial.read.pictures import KINDS, alt_text

_IN_COLAB = {"numpy", "scipy", "scikit-learn", "pandas", "matplotlib", "seaborn", "sympy", "torch"}
_IN_COLAB |= {"transformers", "pillow", "scikit-image", "mlxtend", "huggingface-hub"}
_IN_COLAB |= {"ipython", "tqdm"}
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ALERT = re.compile(r"(?im)^([ >]*>) ?\[!(note|tip|important|warning|caution)\] *$")
_TAG_LIKE = re.compile(r"<(?=[A-Za-z/!?])")  # in maths, where a space changes nothing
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
            self._cells.append({"cell_type": "markdown", "metadata": {}, "source": inert(text)})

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

    def finished(self) -> list[dict[str, Any]]:
        self.end_text()
        return self._cells

    def extend(self, cells: list[dict[str, Any]]) -> None:
        self.finished().extend(cells)

    def as_json(self) -> bytes:
        cells = [{"id": f"cell-{n}", **cell} for n, cell in enumerate(self.finished(), 1)]
        notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook, ensure_ascii=False).encode()


def portable(page: Page, addresses: Addresses, nodes: list[Node]) -> str:
    """Markdown that needs nothing of ours. Without the site's address, a link is only words."""
    markdown = ""
    for node in nodes:
        match node:
            case Address(is_image=True):
                markdown += _picture(page, node)
            case Address() if addresses.site_url or is_external(node.target):
                address = addresses.link(page.path, node.target, absolute=True)
                words = portable(page, addresses, node.children)
                markdown += f"[{words}]({quote(address, safe='%/:?#@!&*+,;=')})"
            case Address() | Claim():
                markdown += portable(page, addresses, node.children)
            case FootnoteMark():
                markdown += superscript(str(node.number))
            case Text(text=text) if "[!" in text:
                markdown += _ALERT.sub(lambda m: f"{m[1]} **{m[2].capitalize()}**\n{m[1]}", text)
            case Text(text=text) | Verbatim(text=text):
                markdown += text
            case Maths():
                markdown += _TAG_LIKE.sub("< ", notebook_maths(node))
            case Embed(cell=name) if name in page.snippet.named:
                markdown += _fence(node.prefix, "python", f"{page.snippet.named[name].code}\n")
            case Fence(language=language, code=code):
                markdown += _fence(node.prefix, language.replace("output", "text"), code)
    return markdown


def superscript(number: str) -> str:
    return number.translate(_SUPERSCRIPT)


def code_span(code: str) -> str:
    marks = _backticks(code, at_least=1)
    return f"{marks} {code} {marks}" if "`" in code else f"`{code}`"


def _backticks(code: str, at_least: int) -> str:
    return "`" * max(at_least, *(len(run) + 1 for run in re.findall("`*", code)))


def _fence(prefix: str, language: str, code: str) -> str:
    marks = _backticks(code, at_least=4)
    margin = re.sub(r"[^>\s]", " ", prefix)
    fence = prefix + f"{marks}{language}\n{code}{marks}".replace("\n", f"\n{margin}")
    return f"{fence}\n" if prefix else f"\n{fence}\n"


def _picture(page: Page, picture: Address) -> str:
    """In the text itself, since Colab shows no attachments and a notebook may be read offline."""
    alt = re.sub(r"[\\\[\]$]", "", alt_text(picture.children))
    file = resolve(page.path, picture.target)[0]
    content = page.attachments.get(picture.target) or page.pictures.get(file)
    kind = KINDS.get(posixpath.splitext(file)[1].lower())
    if not content or not kind:
        return alt
    return f"![{alt}](data:{kind};base64,{b64encode(content).decode()}) *({CONTRIBUTED})*"
