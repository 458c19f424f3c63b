"""A part's options, its replies to wrong answers and its checklist must fit together."""

from editorial.check.report import Report
from editorial.read.numbers import Number, Written, leaves, read_written
from editorial.read.parts import Part


def check_lists(report: Report) -> None:
    for part in report.page.parts:
        if part.solutions:
            _check_part(report, part)


def _check_part(report: Report, part: Part) -> None:
    letters = [option.title for option in part.options]
    if letters != list("ABCDEFGH"[: len(letters)]):
        report.add(part.options[0].start, "the options must be lettered A, B, C and so on")
    elif part.kind == "choice" and part.answer and part.answer not in (letters or [*"ABCDEFGH"]):
        report.add(part.start_of("answer"), f"the answer `{part.answer}` is not an option")
    elif part.items("wrong") and not part.blanks:
        (_check_wrong_numbers if part.kind == "number" else _check_wrong_options)(report, part)
    for block in (*part.solutions[0].blocks("wrong"), *part.solutions[0].blocks("checklist")):
        if not block.blocks("item"):
            example = "- A. text" if block.name == "wrong" else "- (2) text"
            report.add(block.start, f"a `{block.name}` block holds lines like `{example}`")
    if marks := part.items("checklist"):
        total = round(sum(float(mark.title) for mark in marks), 6)
        if total != part.points:
            message = f"the checklist adds up to {total:g} points, but the part has {part.points}"
            report.add(marks[0].start, message)


def _check_wrong_options(report: Report, part: Part) -> None:
    reasons = part.items("wrong")
    others = [option.title for option in part.options if option.title != part.answer]
    # In a template, any option may be the right one.
    explained = sorted(r.title for r in reasons if not (part.template and r.title == part.answer))
    if explained != others:
        message = f"the wrong options are {', '.join(others) or 'not listed'}, but this explains"
        report.add(reasons[0].start, f"{message} {', '.join(explained)}")


def _check_wrong_numbers(report: Report, part: Part) -> None:
    for reason in part.items("wrong"):
        if (written := read_written(reason.title)) is None:
            report.add(reason.start, "a wrong answer to a number is a line like `- (12) text`")
        elif part.written is not None and _is_accepted(part, written):
            report.add(reason.start, f"{reason.title} would be accepted as the right answer")


def _is_accepted(part: Part, written: Written) -> bool:
    typed, right = leaves(written), leaves(part.written)
    return len(typed) == len(right) and all(
        abs(a.value - b.value) <= part.precision.absolute + part.precision.relative * abs(b.value)
        if isinstance(a, Number) and isinstance(b, Number)
        else a == b
        for a, b in zip(typed, right, strict=True)
    )
