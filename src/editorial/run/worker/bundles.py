"""From the forms in which IPython offers a value, the one that a page can show."""

import base64
import io
import re
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag
from PIL import Image

from editorial.run.worker.displayed import Output, TableCell

_DATA_FRAME = re.compile(r"<table[^>]*\bdataframe\b")
_OPAQUE = re.compile(r"<[\w.]+(?: object)?(?: at 0x[0-9a-fA-F]+)?>|")
_VIEW = re.compile(r"""viewBox=["'][-\d.]+[ ,]+[-\d.]+[ ,]+([\d.]+)[ ,]+([\d.]+)""")
_RASTERS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_LONGEST_SIDE = 1280
_LOSSLESS_BYTES = 300_000
_POINTS_PER_PIXEL = 3 / 4


def picture(bundle: dict[str, Any]) -> str | None:
    """As an SVG, so that it travels as a figure does."""
    if "text/latex" in bundle:  # SymPy offers a picture of its formula too
        return None
    if kind := next((kind for kind in _RASTERS if kind in bundle), None):
        content = bundle[kind]
        return raster(content if isinstance(content, bytes) else base64.b64decode(content))
    if svg := bundle.get("image/svg+xml"):
        view = _VIEW.search(svg)
        width, height = map(float, view.groups()) if view else (480, 360)
        return _framed(svg.encode(), "svg+xml", width, height)  # in which its scripts cannot run
    return None


def raster(content: bytes) -> str:
    image = Image.open(io.BytesIO(content)).convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    for kind in ("png", "jpeg"):
        flat.save(encoded := io.BytesIO(), kind, quality=80)
        if encoded.tell() <= _LOSSLESS_BYTES:
            break
    return _framed(encoded.getvalue(), kind, *flat.size)


def _framed(content: bytes, kind: str, width: float, height: float) -> str:
    size = f'width="{width * _POINTS_PER_PIXEL}pt" height="{height * _POINTS_PER_PIXEL}pt"'
    address = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
        f'<image width="{width}" height="{height}" href="{address}"/></svg>\n'
    )


def outputs(bundle: dict[str, Any]) -> list[Output]:
    plain, html = bundle.get("text/plain", ""), bundle.get("text/html", "")
    text = "" if _OPAQUE.fullmatch(plain) else f"{plain}\n"
    # A model's diagram has tables too, but there the plain text says it better.
    if html and (not text or _DATA_FRAME.search(html) or html.lstrip().startswith("<table")):
        return list(_from_html(html))
    if "text/markdown" in bundle:
        return [{"markdown": bundle["text/markdown"]}]
    if "text/latex" in bundle:
        return [{"latex": bundle["text/latex"], "text": text}]
    if text or bundle.keys() == {"text/plain"}:
        return [{"text": f"{plain}\n"}]
    return [{"unshown": "An interactive output"}] if bundle else []


def _from_html(html: str) -> Iterator[Output]:
    """Its tables and its words. All other markup is dropped."""
    soup = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    has_media = soup.select_one("audio, video, iframe, img, svg, canvas, script")
    for hidden in soup.select("script, style, audio, video, iframe, svg"):
        hidden.extract()
    for block in soup.select("p, div, br, li, h1, h2, h3, h4, h5, h6"):
        block.append("\n")
    tables = soup.select("table:not(table table)")
    for table in tables:
        table.replace_with("\0")
    for index, words in enumerate(soup.get_text().split("\0")):
        if 0 < index <= len(tables):
            yield from _table(tables[index - 1])
        if words.strip():
            yield {"text": re.sub(r"\s*\n\s*", "\n", words.strip()) + "\n"}
    if has_media:
        yield {"unshown": "A player, a picture or a script"}


def _table(table: Tag) -> Iterator[Output]:
    if table.caption:
        yield {"text": f"{table.caption.get_text().strip()}\n"}
    rows = [row for row in table.find_all("tr") if row.find_parent("table") is table]
    yield {"table": [list(map(_cell, row.find_all(["th", "td"], recursive=False))) for row in rows]}


def _cell(cell: Tag) -> TableCell:
    spans = (str(cell.get(name, "")) for name in ("colspan", "rowspan"))
    columns, rows = (int(span) if span.isdecimal() else 1 for span in spans)
    return cell.get_text().strip(), cell.name == "th", columns, rows
