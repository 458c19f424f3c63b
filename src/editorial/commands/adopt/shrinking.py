"""A linked picture, made fit to publish: small enough, and with no place of capture in it."""

import io
from contextlib import suppress

from PIL import ExifTags, Image, ImageOps

from editorial import limits

_SIDES = (2400, 1600, 1200, 800, 500)


def publishable(content: bytes) -> bytes:
    """What is no still picture stays as it is, for the checks to judge."""
    with suppress(OSError, ValueError, Image.DecompressionBombError):
        original = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
        is_located = original.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        if len(content) > limits.PICTURE_BYTES or is_located:
            image = ImageOps.exif_transpose(original)
            for side in _SIDES:
                image.thumbnail((side, side))
                image.save(saved := io.BytesIO(), original.format, exif=b"")
                if saved.tell() <= limits.PICTURE_BYTES:
                    return saved.getvalue()
    return content
