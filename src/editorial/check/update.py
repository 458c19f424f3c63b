"""`--update`: rewrites stale numbers and outputs, and changes no other byte."""

import codecs
import re
from bisect import bisect_left

from editorial.check.report import Fix, Report
from editorial.project import Project


def apply_fixes(project: Project, report: Report) -> list[Fix]:
    """The fixes that were made. None are, if the page was saved since it was read."""
    page = report.page
    if not report.fixes or not page.path.endswith(".md"):
        return []
    file = project.root / page.path
    saved = file.read_bytes()
    raw = saved.decode("utf-8-sig", errors="replace")
    if re.sub(r"\r\n?", "\n", raw) != page.typed:
        return []
    # Where each CRLF is in the text as read, which is one character shorter for each.
    pairs = [match.start() - index for index, match in enumerate(re.finditer("\r\n", raw))]
    pieces, done = [], 0
    fixes = sorted(report.fixes, key=lambda fix: fix.start)
    for fix in fixes:
        start, end = (offset + bisect_left(pairs, offset) for offset in (fix.start, fix.end))
        line_end = "\r\n" if raw.endswith("\r\n", 0, start) else "\n"
        pieces += [raw[done:start], fix.text.replace("\n", line_end)]
        done = end
    mark = codecs.BOM_UTF8 if saved.startswith(codecs.BOM_UTF8) else b""
    # To the file itself: replacing a link to it would leave a copy in the link's place.
    project.write(str(file.resolve()), mark + "".join([*pieces, raw[done:]]).encode())
    return fixes
