"""Quoted outputs and doctests."""

import doctest
import re
from difflib import SequenceMatcher

from editorial.check.report import Report
from editorial.read.nodes import Fence
from editorial.read.numbers import read_number

_CHECKER = doctest.OutputChecker()
_VERDICT = re.compile(r"\b(?:true|false|yes|no|nan|inf|traceback)(?:\b|_)", re.IGNORECASE)
_COMPARED_LINES = 40
_SHOWN_CHARACTERS = 160


def _tidy(text: str) -> str:
    """Editors strip spaces from the ends of lines, and so must we."""
    text = "\n".join(line.rstrip(" ") for line in text.expandtabs().split("\n")).strip("\n")
    return f"{text}\n" if text else ""


def _difference(quoted: str, printed: str) -> str:
    if not quoted:
        return f"the page quotes no output, but the code prints:\n{printed[:400].rstrip()}"
    # Only a few lines from the first change on are compared, so a long output takes no longer.
    start = quoted.rfind("\n", 0, _same_until(quoted, printed)) + 1
    old, new = (text[start:].splitlines()[:_COMPARED_LINES] for text in (quoted, printed))
    changed = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new
    ).get_opcodes():
        if tag != "equal":
            changed += _sides(old[old_start:old_end][:4], new[new_start:new_end][:4])
    return "\n".join(["the quoted output is not what the code prints", *changed[:8]])


def _same_until(old: str, new: str) -> int:
    changes = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(changes, min(len(old), len(new)))


def _sides(old: list[str], new: list[str]) -> list[str]:
    """Long lines are shown from just before the place where they differ."""
    same = _same_until(old[0], new[0]) if old and new else 0
    start = same - 20 if same > _SHOWN_CHARACTERS - 20 else 0
    return [
        f"{side}: {'...' if start else ''}{line[start : start + _SHOWN_CHARACTERS]}"
        for side, lines in (("page", old), ("code", new))
        for line in lines
    ]


def _keeps_conclusion(quoted: str, printed: str) -> bool:
    """Whether `--update` may replace a quote. It may always fill an empty one."""
    old, new = read_number(quoted.strip()), read_number(printed.strip())
    if old and new and not old.has_sign_of(new):
        return False
    return not quoted or _VERDICT.findall(quoted) == _VERDICT.findall(printed)


def _in_fence(fence: Fence, text: str, indent: int = 0) -> str | None:
    """`text` with the fence's margin, or None if it would close the fence."""
    if re.search(r"^[ \t>]*(```|~~~)|[\ue000-\ue003]", text, re.MULTILINE):
        return None
    margin = re.sub(r"[^>\t]", " ", fence.prefix) + " " * indent
    return "".join(f"{margin}{line}".rstrip() + "\n" for line in text.split("\n")[:-1])


def check_quote(report: Report, fence: Fence, printed: str) -> None:
    quoted, printed = _tidy(fence.code), _tidy(printed)
    if quoted != printed:
        text = _in_fence(fence, printed) if _keeps_conclusion(quoted, printed) else None
        report.add_fixable(fence.code_start, fence.code_end, text, _difference(quoted, printed))


def check_example(
    report: Report, fence: Fence, line: int, example: doctest.Example, printed: str, raised: str
) -> None:
    source = report.page.source
    flags = sum(flag for flag, is_on in example.options.items() if is_on)
    first = line + example.source.count("\n")
    start, end = source.offset(first), source.offset(first + example.want.count("\n"))
    if raised:
        if not (example.exc_msg and _CHECKER.check_output(example.exc_msg, raised, flags)):
            report.add(source.offset(line), raised.strip())
        return
    quoted, printed = _tidy(example.want), _tidy(printed)
    # The standard comparison would take 1 for True.
    if not _CHECKER.check_output(quoted, printed, flags | doctest.DONT_ACCEPT_TRUE_FOR_1):
        marked = re.sub(r"(?m)^(?=\n)", doctest.BLANKLINE_MARKER, printed)
        is_safe = ">>>" not in marked and _keeps_conclusion(quoted, printed)
        text = _in_fence(fence, marked, example.indent) if is_safe else None
        report.add_fixable(start, end, text, _difference(quoted, printed))
