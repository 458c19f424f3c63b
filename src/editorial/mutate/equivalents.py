"""The author's list of mutants that are right solutions too, in a file beside the snippet."""

import re
import tomllib
from typing import NamedTuple

from editorial.findings import Finding, Refused
from editorial.project import Project, page_stem


class Equivalent(NamedTuple):
    cell: str
    text: str  # the mutant's line
    line: int  # in the list


def equivalents_path(page: str) -> str:
    return f"snippets/{page_stem(page)}.mutants.toml"


def read_equivalents(project: Project, page: str) -> list[Equivalent]:
    path = equivalents_path(page)
    if not (project.root / path).is_file():
        return []
    try:
        text = (project.root / path).read_text("utf-8-sig")
        tables = tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"at line ([0-9]+)", str(error))
        raise Refused(Finding(path, int(place[1]) if place else 1, f"not TOML: {error}")) from None
    listed = []
    for cell, reasons in tables.items():
        if not isinstance(reasons, dict):
            message = "put the solution's cell above this line, as `[name]`"
            raise Refused(Finding(path, _line_of(cell, text), message))
        for mutant, reason in reasons.items():
            line = _line_of(mutant, text, after=f"[{cell}]")
            if not (isinstance(reason, str) and reason.strip()):
                raise Refused(Finding(path, line, "say, in quotes, why this mutant is right too"))
            listed.append(Equivalent(cell, mutant.strip(), line))
    return listed


def _line_of(key: str, text: str, after: str = "") -> int:
    start = max(text.find(after), 0)
    return text.count("\n", 0, max(text.find(key, start), start)) + 1
