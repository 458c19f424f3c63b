"""`[0.93 ± 0.02]{= scores over data sets}`: a binding whose value is one result for each repeat."""

import re
import statistics
from dataclasses import dataclass

from editorial.read.snippet import parse

FEWEST = 3
_OVER = re.compile(r"\sover\s")


@dataclass(frozen=True)
class Spread:
    mean: float
    deviation: float
    count: int


def split_repeats(argument: str) -> tuple[str, str]:
    """The expression, and the words for what was repeated. `over` may also stand in a string."""
    if _OVER.search(argument) and not _is_python(argument):
        for match in _OVER.finditer(argument):
            if _is_python(expression := argument[: match.start()].strip()):
                return expression, argument[match.end() :].strip()
    return argument, ""


def _is_python(code: str) -> bool:
    try:
        parse(code, "eval")
    except SyntaxError:
        return False
    return True


def spread_of(value: object) -> Spread | None:
    """None unless `value` is a flat list of enough numbers, none of them beyond a float."""
    if not isinstance(value, list) or len(value) < FEWEST:
        return None
    if not all(type(entry) in (int, float) and abs(entry) < 1e300 for entry in value):
        return None
    return Spread(float(statistics.mean(value)), statistics.stdev(value), len(value))
