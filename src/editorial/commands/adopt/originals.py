"""Opens a write-up as it was saved. A Markdown file comes out as a notebook of one cell."""

import json
import warnings
from pathlib import Path
from typing import Any

import nbformat

from editorial import limits
from editorial.commands import UsageError
from editorial.commands.adopt.rewording import python_blocks

NotebookCell = dict[str, Any]


def read_cells(file: Path) -> list[NotebookCell]:
    ending = file.suffix.lower()
    if ending not in (".ipynb", ".md", ".markdown"):
        raise UsageError(f"{file} is neither a notebook (.ipynb) nor a Markdown file (.md)")
    text = _read(file)
    if ending != ".ipynb":
        return [{"cell_type": "markdown", "source": text}]
    try:
        return _notebook_cells(file, json.loads(text))
    except json.JSONDecodeError as error:
        cause = "a web page; download the raw file" if text.lstrip()[0] == "<" else "not valid JSON"
        raise UsageError(f"{file}:{error.lineno}: this is {cause}") from None
    except (
        KeyError,
        TypeError,
        AttributeError,
        ValueError,
        RecursionError,
        nbformat.ValidationError,
    ):
        raise UsageError(f"{file} is not a Jupyter notebook") from None


def split_at_code(markdown: str) -> list[NotebookCell]:
    """A Markdown file as cells, with one of code for each block that runs."""
    lines, cells, start = markdown.split("\n"), [], 0
    for block in python_blocks(markdown):
        if block.map and not block.content.lstrip().startswith(">>>"):
            prose = "\n".join(lines[start : block.map[0]])
            cells.append({"cell_type": "markdown", "source": prose})
            cells.append({"cell_type": "code", "source": block.content.rstrip()})
            start = block.map[1]
    cells.append({"cell_type": "markdown", "source": "\n".join(lines[start:])})
    return list(map(_plain_cell, cells))


def _read(file: Path) -> str:
    if not file.is_file():
        raise UsageError(f"there is no file {file}")
    if file.stat().st_size > limits.ORIGINAL_BYTES:
        raise UsageError(f"{file} is over the limit of {limits.ORIGINAL_BYTES // limits.MB} MB")
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{file}:{line}: the file is not UTF-8; save it as UTF-8") from None
    if not text.strip():
        raise UsageError(f"{file} is empty")
    return text


def _notebook_cells(file: Path, notebook: dict[str, Any]) -> list[NotebookCell]:
    metadata = notebook.get("metadata", {})
    language = metadata.get("language_info", {}).get("name")
    language = language or metadata.get("kernelspec", {}).get("language") or "python"
    if "python" not in language.lower():
        raise UsageError(f"{file} is a notebook in {language}, and only Python runs here")
    if "worksheets" in notebook:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(json.dumps(notebook), as_version=4)  # type: ignore[no-untyped-call]
    return list(map(_plain_cell, notebook["cells"]))


def _plain_cell(cell: NotebookCell) -> NotebookCell:
    """Of its outputs, only what the draft needs to know."""
    outputs = cell.get("outputs") or ()
    kinds = (output.get("data", ()) for output in outputs)
    source = "".join(cell["source"]).replace("\r\n", "\n").replace("\r", "\n")
    return {
        "cell_type": "code" if cell["cell_type"] == "code" else "markdown",
        "source": source.encode(errors="replace").decode(),
        "tags": list(cell.get("metadata", {}).get("tags") or ()),
        "attachments": dict(cell.get("attachments") or {}),
        "draws": any(kind.startswith("image/") for offered in kinds for kind in offered),
        "raised": next((output["ename"] for output in outputs if "ename" in output), ""),
    }
