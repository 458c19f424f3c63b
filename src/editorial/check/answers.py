"""A part's answer. `--update` never touches it."""

from fractions import Fraction
from typing import Any

from editorial.check.claims import shown
from editorial.check.report import Report
from editorial.read.numbers import ZERO_NOISE, Number, Written, agrees
from editorial.read.parts import Part

_FLOAT_NOISE = Fraction(1, 10**9)  # as a share of the value


def check_answer(report: Report, part: Part, value: Any) -> None:
    start = part.start_of("answer")
    if part.kind == "choice":
        _check_choice(report, part, value)
    elif part.kind != "number":
        if value is not True:
            report.add(part.start_of("check"), f"`{part.check}` must be True, not {shown(value)}")
    elif part.written is None:
        return
    elif not _agrees(part, part.written, value):
        report.add(start, f"the answer is {part.answer}, but `{part.check}` is {shown(value)}")
    elif not _is_precise(part, part.written, value):
        asked = f"the precision asked of the reader ({part.precision.words})"
        report.add(start, f"{part.answer} misses {shown(value)} by more than {asked}")


def _agrees(part: Part, written: Written, value: Any) -> bool:
    if isinstance(written, list) and isinstance(value, list) and len(written) == len(value):
        return all(_agrees(part, *pair) for pair in zip(written, value, strict=True))
    if isinstance(written, Number) and written.value == 0 and isinstance(value, float):
        # Asked for three decimals, the right answer for 0.00004 is a written zero.
        return written.holds(value) or abs(value) <= min(
            part.precision.absolute, float(written.slack)
        )
    return agrees(written, value)


def _is_precise(part: Part, written: Written, value: Any) -> bool:
    if isinstance(written, list):
        return all(_is_precise(part, *pair) for pair in zip(written, value, strict=True))
    if not isinstance(written, Number):
        return True
    exact, precision = Fraction(value), part.precision
    allowed = Fraction(precision.absolute) + (Fraction(precision.relative) + _FLOAT_NOISE) * abs(
        exact
    )
    return abs(written.value - exact) <= (allowed if written.value else allowed + ZERO_NOISE)


def _check_choice(report: Report, part: Part, value: Any) -> None:
    if isinstance(value, dict) and all(isinstance(holds, bool) for holds in value.values()):
        found = [letter.upper() for letter, holds in value.items() if holds]
    elif isinstance(value, str):
        found = [value.upper()]
    else:
        message = "`check` must give a letter, or a dictionary from letters to True and False"
        report.add(part.start_of("check"), f"{message}; it gives {shown(value)}")
        return
    if found != [part.answer]:
        message = f"the answer is {part.answer}, but the code finds {' and '.join(found) or 'none'}"
        report.add(part.start_of("answer"), message)
