"""What a contributed picture must be."""

import io
import posixpath
import re

from editorial import limits
from editorial.read.nodes import Address
from editorial.read.pictures import KINDS, alt_text

_PLACEHOLDER = re.compile(
    r"(?i)|(?:image|img|picture|screenshot|alt(?:.?text)?)[\d\W_]*|.*\.(?:png|jpe?g|gif|webp|svg)"
)
_ACTIVE_SVG = re.compile(rb"(?i)<(?:\w+:)?script|\son[a-z]+\s*=|javascript:")
_GPS = 0x8825  # the EXIF tag


def picture_fault(picture: Address, content: bytes) -> str:
    ending = posixpath.splitext(picture.target)[1].lower()
    if _PLACEHOLDER.fullmatch(alt_text(picture.children)):
        return "say what the picture shows, as in `![Two layers and a skip link](sketch.png)`"
    if ending not in KINDS:
        return f"the name of a picture ends in one of {', '.join(KINDS)}"
    if len(content) > limits.PICTURE_BYTES:
        limit = f"{limits.PICTURE_BYTES // limits.MB} MB"
        return f"the picture is over the limit of {limit}; save it as a JPEG about 1200 pixels wide"
    return _drawing_fault(content) if ending == ".svg" else _photograph_fault(content)


def _drawing_fault(content: bytes) -> str:
    if b"<svg" not in content:
        return "the file is not a picture that a browser can show"
    return "the picture holds a script; save it as a PNG" if _ACTIVE_SVG.search(content) else ""


def _photograph_fault(content: bytes) -> str:
    from PIL import Image  # slow to import, and seldom needed

    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
            is_located = bool(image.getexif().get_ifd(_GPS))
    except (OSError, ValueError, Image.DecompressionBombError):
        return "the file is not a picture that a browser can show"
    return "the photograph says where it was taken; save it with no location" if is_located else ""
