"""Quoted outputs and doctests."""

import doctest
import re
from difflib import ndiff

from editorial.check.report import Report
from editorial.read.nodes import Fence

_CHECKER = doctest.OutputChecker()


def _tidy(text: str) -> str:
    """Editors strip spaces from the ends of lines, and so must we."""
    text = re.sub(r"[ \t]+$", "", text.expandtabs(), flags=re.MULTILINE).strip("\n")
    return f"{text}\n" if text else ""


def _difference(quoted: str, printed: str) -> str:
    if not quoted:
        return f"the page quotes no output, but the code prints:\n{printed[:400].rstrip()}"
    lines = ndiff(quoted.splitlines()[:200], printed.splitlines()[:200], charjunk=None)
    names = {"-": "page:", "+": "code:"}
    changed = [f"{names[line[0]]}{line[1:]}" for line in lines if line[0] in names]
    return "\n".join(["the quoted output is not what the code prints", *changed[:8]])


def _in_fence(fence: Fence, text: str, indent: int = 0) -> str | None:
    """`text` with the fence's margin, or None if it would close the fence."""
    if re.search(r"^[ \t>]*(```|~~~)|[\ue000-\ue003]", text, re.MULTILINE):
        return None
    margin = re.sub(r"[^>\t]", " ", fence.prefix) + " " * indent
    return "".join(f"{margin}{line}".rstrip() + "\n" for line in text.split("\n")[:-1])


def check_quote(report: Report, fence: Fence, printed: str) -> None:
    quoted, printed = _tidy(fence.code), _tidy(printed)
    if quoted != printed:
        text = _in_fence(fence, printed)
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
        text = None if ">>>" in marked else _in_fence(fence, marked, example.indent)
        report.add_fixable(start, end, text, _difference(quoted, printed))
