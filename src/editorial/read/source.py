"""A file's text, and the findings made while reading it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from editorial import limits
from editorial.findings import Finding, Refused
from editorial.project import Project
from editorial.read.blanks import Blank


@dataclass
class Source:
    path: str
    text: str
    findings: list[Finding] = field(default_factory=list)
    blanks: list[Blank] = field(default_factory=list, kw_only=True)  # masked in `text`
    # What `[label]: address "title"` defines. A footnote's label starts with `^`.
    references: dict[str, tuple[str, str]] = field(default_factory=dict)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def offset(self, line: int) -> int:
        return self._line_starts[line - 1]

    def finding(self, offset: int, message: str) -> Finding:
        return Finding(self.path, self.line(offset), message)

    def report(self, offset: int, message: str) -> None:
        self.findings.append(self.finding(offset, message))


def own_file(project: Project, path: str) -> Path:
    """MkDocs follows a link, and would publish whatever it leads to."""
    file = project.root / path
    if not file.resolve().is_relative_to(project.root):
        raise Refused(Finding(path, 1, "this is a link to a file outside the project"))
    if file.is_dir():
        raise Refused(Finding(path, 1, "this is a link to a folder; move the folder here"))
    return file


def read_text(project: Project, path: str, limit: int = limits.PAGE_BYTES) -> str:
    """The text with no BOM and with `\\n` line ends."""
    file = own_file(project, path)
    try:
        if file.stat().st_size > limit:
            raise Refused(
                Finding(path, 1, f"the file is over the limit of {limit // limits.MB} MB")
            )
        return file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refused(Finding(path, line, "the file is not UTF-8; save it as UTF-8")) from None
    except OSError as error:
        raise Refused(Finding(path, 1, f"the file cannot be read: {error.strerror}")) from None
