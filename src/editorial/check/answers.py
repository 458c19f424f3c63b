"""A part's answer. `--update` never touches it."""

from typing import Any

from editorial.check.claims import shown
from editorial.check.report import Report
from editorial.read.numbers import Number, Written, agrees
from editorial.read.parts import Part

_FLOAT_NOISE = 1e-9


def check_answer(report: Report, part: Part, value: Any) -> None:
    start = part.start_of("answer")
    if part.kind == "choice":
        _check_choice(report, part, value)
    elif part.kind != "number":
        if value is not True:
            report.add(part.start_of("check"), f"`{part.check}` must be True, not {shown(value)}")
    elif part.written is None:
        return
    elif not agrees(part.written, value):
        report.add(start, f"the answer is {part.answer}, but `{part.check}` is {shown(value)}")
    elif not _is_precise(part, part.written, value):
        asked = f"the precision asked of the reader ({part.precision.words})"
        report.add(start, f"{part.answer} misses {shown(value)} by more than {asked}")


def _is_precise(part: Part, written: Written, value: Any) -> bool:
    if isinstance(written, list):
        return all(_is_precise(part, *pair) for pair in zip(written, value, strict=True))
    if not isinstance(written, Number):
        return True
    allowed = part.precision.absolute + (part.precision.relative + _FLOAT_NOISE) * abs(value)
    return bool(abs(float(written.value) - value) <= allowed + _FLOAT_NOISE)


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
