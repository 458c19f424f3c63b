"""A stored figure, as an image for each theme."""

import math
import re
from html import escape

_DARK = {
    b"#fffffe": b"#171c26",  # paper
    b"#1b2230": b"#e4e8f0",  # ink
    b"#5b6474": b"#9aa4b6",  # axes
    b"#dfe3ea": b"#363e4e",  # grid
    b"#0072b2": b"#3d9fe0",
    b"#d55e00": b"#f07f2e",
    b"#009e73": b"#22b98f",
    b"#808080": b"#939aa6",
}
_COLOUR = re.compile(b"|".join(_DARK))
_SIZE = re.compile(rb'width="([0-9.]+)pt" height="([0-9.]+)pt"')
_PIXELS_PER_POINT = 4 / 3
# Matplotlib draws a label as outlines 100 units high, which it scales and turns the right way up.
_LABEL_SCALE = re.compile(rb"scale\(([0-9.]+) -\1\)")
_LEGIBLE_PIXELS = 10


def dark_name(file: str) -> str:
    return file.removesuffix(".svg") + ".dark.svg"


def darkened(svg: bytes) -> bytes:
    return _COLOUR.sub(lambda match: _DARK[match[0]], svg)


def legible_width(svg: bytes, width: int) -> int:
    """The least width, in pixels, at which each label of a figure of this width can be read."""
    points = min((100 * float(scale) for scale in _LABEL_SCALE.findall(svg)), default=math.inf)
    return math.ceil((width + 1) * _LEGIBLE_PIXELS / (points * _PIXELS_PER_POINT))


def figure_images(svg: bytes, address: str, alt: str) -> str:
    """Both images are lazy, so the browser fetches only the one that its theme shows."""
    size = _SIZE.search(svg)
    width, height = (round(float(n) * _PIXELS_PER_POINT) for n in size.groups()) if size else (0, 0)
    shared = (
        f'alt="{escape(" ".join(alt.split()))}" width="{width}" height="{height}" loading="lazy"'
    )
    links = "".join(
        f'<a class="ed-only-{theme}" href="{source}"><img src="{source}" {shared}></a>'
        for theme, source in (("light", address), ("dark", dark_name(address)))
    )
    legible = legible_width(svg, width)
    style = f' style="--ed-legible: {legible}px"' if legible else ""
    return f'<div class="ed-scrolls ed-plot"{style}>{links}</div>'
