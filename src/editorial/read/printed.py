"""Printed text, without what differs from one run to the next."""

import re

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_PASSING = re.compile(r"%\||it/s|s/it|━━|\[=[=>.]*\]|^CPU times:|^Wall time:| per loop \(")
_DURATION = re.compile(
    r"(?<![0-9.])[0-9]+(?:\.[0-9]+)?(?:e-[0-9]+)?(?= ?(?:[mµμun]?s|secs?|seconds?|min|minutes?)\b)"
    r"|\b[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?"
)


def as_shown(text: str) -> str:
    """As a terminal would leave it, and without memory addresses."""
    lines = _COLOUR.sub("", text).replace("\r\n", "\n").split("\n")
    return _ADDRESS.sub("0x...", "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))


def without_timings(text: str) -> str:
    """For notebooks, which are full of progress bars and durations."""
    lines = (line for line in text.split("\n") if not _PASSING.search(line))
    return _DURATION.sub("…", "\n".join(lines))
