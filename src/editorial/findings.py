"""What is wrong, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}".replace("\n", "\n    ")


class Refused(Exception):
    """A file that cannot be read any further."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(str(finding))
        self.finding = finding


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or a few choices."""
    by_lower_case = {name.lower(): name for name in known}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"; did you mean `{by_lower_case[nearest[0]]}`?"
    if 0 < len(by_lower_case) <= 8:
        return "; choose from " + ", ".join(f"`{name}`" for name in by_lower_case.values())
    return ""


def counted(count: float, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
