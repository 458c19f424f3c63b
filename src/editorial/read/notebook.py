"""A notebook, as the page and the snippet that it amounts to."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from editorial.findings import Finding, Refused
from editorial.project import snippet_path
from editorial.read.magics import Translator, cell_magic, is_python, translate
from editorial.read.pictures import detach

_NAME = re.compile(r"\s*#\s?%%[ \t]*([\w-]+)[ \t]*\n")
_MARKER = re.compile(r"(?m)^#\s?%%")
_ALT = re.compile(r"(?im)^[ \t]*#[ \t]*alt:(.*)\n?")
_COLAB_BADGE = re.compile(r"<a href=\"https://colab\.research\.google\.com/[^\n]*</a>")


@dataclass
class CodeCell:
    number: int
    source: str  # as typed, magics and all
    alts: list[str]  # one for each figure; the last serves for any further ones


@dataclass
class Notebook:
    path: str
    page_text: str = ""
    snippet_text: str = ""
    code: dict[str, CodeCell] = field(default_factory=dict)
    attachments: dict[str, bytes] = field(default_factory=dict)  # by the address that links use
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


def read_notebook(path: str, text: str, translator: Translator = translate) -> Notebook:
    """Stored outputs are never read. `translator` may remember its last answer."""
    try:
        content = json.loads(text)
        if "worksheets" in content:
            message = "this notebook is in an old format; `editorial new NAME --from` converts it"
            raise Refused(Finding(path, 1, message))
        cells = [cell | {"source": _source(cell)} for cell in content["cells"]]
        code = (cell["source"] for cell in cells if cell["cell_type"] == "code")
        magical = [source for source in code if not is_python(source)]
        python = dict(zip(magical, translator(magical) if magical else (), strict=True))
        return _convert(Notebook(path), cells, python, _cell_lines(text))
    except json.JSONDecodeError as error:
        raise Refused(Finding(path, error.lineno, f"this is not valid JSON: {error.msg}")) from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise Refused(Finding(path, 1, "this is not a notebook in Jupyter's format 4")) from None


def _source(cell: dict[str, Any]) -> str:
    return re.sub(r"\r\n?", "\n", "".join(cell["source"])).encode(errors="replace").decode()


def _cell_lines(text: str) -> list[int]:
    lines = enumerate(text.split("\n"), 1)
    return [number for number, line in lines if line.lstrip().startswith('"cell_type"')]


def _convert(
    notebook: Notebook, cells: list[dict[str, Any]], python: dict[str, str], file_lines: list[int]
) -> Notebook:
    pages, snippets, page_line, snippet_line = [], [], 1, 1
    for index, cell in enumerate(cells):
        in_file = file_lines[index] if index < len(file_lines) else 1
        notebook.starts.append((in_file, page_line, snippet_line))
        source = cell["source"]
        if cell["cell_type"] == "code":
            page, snippet = _code_cell(notebook, index + 1, cell, python.get(source, source))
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
    notebook: Notebook, number: int, cell: dict[str, Any], python: str
) -> tuple[str, str]:
    source = cell["source"]
    if not source.strip():
        return "", ""
    named = _NAME.match(source)
    # Counted among code cells only, so that a new cell of prose reruns nothing.
    name = named[1] if named else f"code{len(notebook.code) + 1}"
    shown = _ALT.sub("", source[named.end() :] if named else source)
    notebook.code[name] = CodeCell(
        number, shown, [alt.strip() for alt in _ALT.findall(source) if alt.strip()]
    )
    snippet = f"# %% {name}\n{_MARKER.sub('#', python)}\n"
    if "hide" in cell.get("metadata", {}).get("tags", ()) or name.startswith("check_"):
        return "\n", snippet
    # An empty `output` asks for all that the cell shows. The comment keeps a later fence apart.
    outputs = "<!---->" if cell_magic(source) == "capture" else "```output\n```"
    return f'--8<-- "{name}"\n{outputs}\n\n', snippet
