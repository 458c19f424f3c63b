"""What checking one page gives."""

from dataclasses import dataclass, field

from editorial.findings import Finding
from editorial.read.page import Page


@dataclass(frozen=True)
class Fix:
    """A stretch of the page's text that `--update` may replace."""

    start: int
    end: int
    text: str
    finding: Finding


@dataclass
class Report:
    page: Page
    findings: list[Finding] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)

    def add(self, offset: int, message: str) -> Finding:
        self.findings.append(self.page.source.finding(offset, message))
        return self.findings[-1]

    def add_fixable(self, start: int, end: int, text: str | None, message: str) -> None:
        finding = self.add(start, message)
        if text is not None:
            self.fixes.append(Fix(start, end, text, finding))
