"""Printed text, as a reader would see it."""

import re

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}(?=[^<\n]{0,200}[<>])")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def as_shown(text: str) -> str:
    """As a terminal would leave it, and without the memory addresses of objects."""
    lines = _COLOUR.sub("", text).replace("\r\n", "\n").split("\n")
    return _ADDRESS.sub("0x...", "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))
