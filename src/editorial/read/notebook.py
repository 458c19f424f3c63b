"""A notebook, as the page and the snippet that it amounts to."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from editorial.findings import Finding, Refused
from editorial.project import snippet_path
from editorial.read.magics import to_python
from editorial.read.pictures import detach
from editorial.read.printed import as_shown, without_timings

_NAME = re.compile(r"\s*#\s?%%[ \t]*([\w-]+)[ \t]*\n")
_MARKER = re.compile(r"(?m)^#\s?%%")
_ALT = re.compile(r"(?im)^#\s*alt:(.*)")
_COLAB_BADGE = re.compile(r"<a href=\"https://colab\.research\.google\.com/[^\n]*</a>")


@dataclass
class CodeCell:
    number: int
    source: str  # as typed, magics and all
    stored: str | None  # what it printed when it was saved; None if that cannot be compared


@dataclass
class Notebook:
    path: str
    page_text: str = ""
    snippet_text: str = ""
    code: dict[str, CodeCell] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)  # by the address that links use
    findings: list[Finding] = field(default_factory=list)
    # For each cell, the line at which it starts: in the file, in the page and in the snippet.
    starts: list[tuple[int, int, int]] = field(default_factory=list)

    def locate(self, finding: Finding) -> Finding:
        """A finding in the page or the snippet, as one that names the notebook's cell."""
        script = snippet_path(self.path)
        if finding.path not in (self.path, script) or not self.starts:
            return finding
        index, place = self._place(finding.line, in_code=finding.path == script)
        message = re.sub(
            rf"{re.escape(script)}:([0-9]+)",
            lambda match: self._place(int(match[1]), in_code=True)[1],
            finding.message,
        )
        return Finding(self.path, self.starts[index][0], f"{place}: {message}")

    def _place(self, line: int, in_code: bool) -> tuple[int, str]:
        column = 2 if in_code else 1
        index = max(bisect_right(self.starts, line, key=lambda start: start[column]) - 1, 0)
        is_output = not in_code and any(cell.number == index + 1 for cell in self.code.values())
        within = "" if is_output else f", line {line - self.starts[index][column] + 1 - in_code}"
        return index, f"cell {index + 1}{within}"


def read_notebook(path: str, text: str) -> Notebook:
    try:
        cells = json.loads(text)["cells"]
        return _convert(Notebook(path), cells, _cell_lines(text))
    except json.JSONDecodeError as error:
        raise Refused(Finding(path, error.lineno, f"this is not valid JSON: {error.msg}")) from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise Refused(Finding(path, 1, "this is not a notebook in Jupyter's format 4")) from None


def _cell_lines(text: str) -> list[int]:
    lines = enumerate(text.split("\n"), 1)
    return [number for number, line in lines if line.lstrip().startswith('"cell_type"')]


def _convert(notebook: Notebook, cells: list[dict[str, Any]], file_lines: list[int]) -> Notebook:
    pages, snippets, page_line, snippet_line = [], [], 1, 1
    for index, cell in enumerate(cells):
        in_file = file_lines[index] if index < len(file_lines) else 1
        notebook.starts.append((in_file, page_line, snippet_line))
        source = re.sub(r"\r\n?", "\n", "".join(cell["source"])).encode(errors="replace").decode()
        if cell["cell_type"] == "code":
            page, snippet = _code_cell(notebook, index + 1, cell, source, page_line)
        else:
            source = detach(source, cell.get("attachments") or {}, notebook.attachments)
            page, snippet = f"{_COLAB_BADGE.sub('', source)}\n\n", ""
        pages.append(page)
        snippets.append(snippet)
        page_line += page.count("\n")
        snippet_line += snippet.count("\n")
    notebook.page_text, notebook.snippet_text = "".join(pages), "".join(snippets)
    return notebook


def _code_cell(
    notebook: Notebook, number: int, cell: dict[str, Any], source: str, line: int
) -> tuple[str, str]:
    if not source.strip():
        return "", ""
    named = _NAME.match(source)
    # Counted among code cells only, so that a new cell of prose reruns nothing.
    name = named[1] if named else f"code{len(notebook.code) + 1}"
    python, is_faithful = to_python(source)
    outputs = cell.get("outputs", [])
    was_run = outputs or cell.get("execution_count")
    stored = without_timings(as_shown("".join(map(_text, outputs))))
    shown = source[named.end() :] if named else source
    notebook.code[name] = CodeCell(number, shown, stored if was_run and is_faithful else None)
    snippet = f"# %% {name}\n{_MARKER.sub('#', python)}\n"
    if "hide" in cell.get("metadata", {}).get("tags", ()) or name.startswith("check_"):
        return "\n", snippet
    page = f'--8<-- "{name}"\n```output\n```\n\n'
    pictures = sum(any(kind.startswith("image/") for kind in o.get("data", ())) for o in outputs)
    alts = _ALT.findall(source)
    if alts and not stored.strip():  # it only draws, so its code is folded under the figure
        page = ""
    if pictures > len(alts):
        message = "say what each figure shows, in a comment that starts with `# alt:`"
        notebook.findings.append(Finding(notebook.path, line, message))
    for count, alt in enumerate(alts, 1):
        figure = f"{name}-{count}" if count > 1 else name
        page += f"/// figure | {figure}\n    alt: {alt.strip()}\n///\n\n"
    return page, snippet


def _text(output: dict[str, Any]) -> str:
    if output["output_type"] == "stream":
        return "".join(output["text"]) if output["name"] == "stdout" else ""
    data = output.get("data", {})
    if any(kind.startswith("image/") or "widget" in kind for kind in data):
        return ""
    return "".join(data["text/plain"]) + "\n" if "text/plain" in data else ""
