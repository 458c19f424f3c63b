"""The names of the entries of an answer, each of which gets its own box."""

import re

from editorial.read.nodes import Block
from editorial.read.numbers import Written
from editorial.read.source import Source

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")


def read_names(source: Source, solution: Block, answer: "Written | None") -> tuple[str, ...]:
    option = solution.options.get("names")
    if not option or answer is None:
        return ()
    names = tuple(name.strip() for name in option.value.strip().strip("[]").split(","))
    entries = answer if isinstance(answer, list) else [answer]
    count = len(entries)
    if odd := [name for name in names if not _NAME.fullmatch(name)]:
        message = f"`{odd[0]}` is not a name like `mean`, `F_2` or `lam_0`"
    elif len(set(names)) < len(names):
        message = "two entries have the same name"
    elif count < 2:
        message = "`names` is for an answer with several entries"
    elif len(names) != count:
        message = f"the answer has {count} entries, but `names` has {len(names)}"
    elif any(isinstance(entry, list) for entry in entries):
        message = "`names` is for a list of numbers, and this is a matrix"
    else:
        return names
    source.report(option.start, message)
    return ()
