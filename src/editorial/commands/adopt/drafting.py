"""Writes the draft, and lists what is left to do. Nothing of the original is run or changed."""

import json
import posixpath
import re
from pathlib import Path
from typing import Any

import yaml

from editorial import limits
from editorial.commands import UsageError
from editorial.commands.adopt import requisites
from editorial.commands.adopt.belongings import Belongings
from editorial.commands.adopt.originals import NotebookCell, read_cells, split_at_code
from editorial.commands.adopt.rewording import Rewording, python_blocks
from editorial.commands.adopt.shrinking import publishable
from editorial.commands.new import create, paper_files, place
from editorial.findings import counted
from editorial.pipeline import Pipeline
from editorial.project import Project, problem_number
from editorial.publish.notebooks.cells import METADATA
from editorial.read.front_matter import PROBLEM_KEYS
from editorial.read.magics import cell_magic, split_comments

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|\Z)")
_PART = "## {} {}\n\n/// question\n    points: 1\n    kind: open\n\n///\n\n/// solution"
_IS_PAGE = re.compile(r"(?im)^/// *question")
_DRAWS = re.compile(r"\b(?:plt|sns)\.(?!rc|style|set|color_p|close)|\.(?:plot|hist|imshow)\(")
_IS_DESCRIBED = re.compile(r"(?i)#\s*alt:|(?:plt\.|set_|sup)title\(|\btitle=")
_COLAB_ONLY = re.compile(
    r"(?m)^(?=from google\.colab import (?:drive|files)\b|%cd +/(?:content|kaggle)"
    r"|(?:drive\.mount|files\.download|(?:\w+ *= *)?files\.upload)\(.*\) *(?:#.*)?$)"
)
_TOPICS = {
    "torch": "pytorch",
    "sklearn": "scikit-learn",
    "pandas": "pandas",
    "numpy": "numpy",
}
_FINDINGS_LISTED = 20


def new_from(project: Project, name: str, original: Path) -> int:
    cells = read_cells(original)
    is_notebook = original.suffix.lower() == ".ipynb"
    page = place(project.root, name) + (".ipynb" if is_notebook else ".md")
    with Pipeline(project) as pipeline:
        paper = pipeline.pages.get(f"{posixpath.dirname(page)}/index.md")
        draft = _Draft(original.resolve().parent, page, cells)
        content = draft.text(paper.meta.provenance if paper else "")
        page = draft.page
        limit = limits.NOTEBOOK_BYTES if page.endswith(".ipynb") else limits.PAGE_BYTES
        if len(content.encode()) > limit:
            raise UsageError(f"without outputs, {original} is still over {limit // limits.MB} MB")
        files = {path: new for path, new in draft.files().items() if not _holds(project, path, new)}
        create(project.root, {page: content, **files, **paper_files(project.root, page)})
        pipeline.memo.refresh()
        findings = [str(finding) for finding in pipeline.findings(page, None)]
    if (more := len(findings) - _FINDINGS_LISTED) > 0:
        findings[_FINDINGS_LISTED:] = [f"and {counted(more, 'more finding')}"]
    last = f"Run `editorial build {page}`. Remove `draft: true` when the page is ready."
    print("\nLeft to do:", *(f"- {task}" for task in (*draft.tasks, *findings, last)), sep="\n")
    return 0


def _holds(project: Project, path: str, content: bytes) -> bool:
    """Two problems of a paper may share a helper."""
    return (project.root / path).is_file() and (project.root / path).read_bytes() == content


class _Draft:
    def __init__(self, folder: Path, page: str, cells: list[NotebookCell]) -> None:
        self.tasks: list[str] = []
        self.page = page
        self._cells = cells
        self._all_text = "\n".join(cell["source"] for cell in cells)
        self._undescribed: list[int] = []  # the cells that draw
        self._is_notebook = page.endswith(".ipynb")
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        if not self._is_notebook:
            code = [block.content for block in python_blocks(self._all_text)]
        self._belongings = Belongings(folder, page, code)
        self._supplied = self._belongings.supplied()
        blocks = requisites.Blocks(self._supplied)
        # Jupyter never ran the blocks in a cell of text.
        why_not_run = (lambda _: "an illustration") if self._is_notebook else blocks.why_not_run
        self._rewording = Rewording(folder, problem_number(page), why_not_run)

    def files(self) -> dict[str, bytes]:
        folder, linked = posixpath.dirname(self.page), self._rewording.pictures
        pictures = {
            f"{folder}/{address}": publishable(file.read_bytes())
            for address, file in linked.items()
        }
        return pictures | self._belongings.files(self.page)

    def text(self, provenance: str) -> str:
        keys = self._take_front_matter()
        self._rewording.title = str(keys.get("title", ""))
        prose = [cell for cell in self._cells if cell["cell_type"] == "markdown"]
        is_page = any(_IS_PAGE.search(cell["source"]) for cell in prose)
        self._move_files()
        for cell in prose:
            fit = self._rewording.with_pictures if is_page else self._rewording.fit
            cell["source"] = fit(cell["source"])
        opening = self._front_matter(keys, provenance)
        if not self._is_notebook:
            self._place_blocks(may_split=not is_page)
        if not is_page:
            opening += "\n" + _PART.format(problem_number(self.page), "The task")
            task = "State the task in the `question` block. Its numbers count as given there."
            self.tasks.insert(0, f"{task} Set its `points`.")
        cells = [{"cell_type": "markdown", "source": opening}, *self._cells]
        cells += [] if is_page else [{"cell_type": "markdown", "source": "///"}]
        cells = [cell for cell in cells if cell["source"].strip()]
        if self._is_notebook:
            return self._notebook(cells)
        return "\n\n".join(cell["source"].strip("\n") for cell in cells) + "\n"

    def _move_files(self) -> None:
        moved = self._belongings.with_new_paths
        for cell in self._cells:
            if cell["cell_type"] == "code":
                cell["source"] = moved(cell["source"])
            elif not self._is_notebook:
                lines = cell["source"].split("\n")
                for start, end in filter(None, (b.map for b in python_blocks(cell["source"]))):
                    lines[start:end] = map(moved, lines[start:end])
                cell["source"] = "\n".join(lines)
        if copied := ", ".join(f"`{name}`" for name in self._belongings.sources()):
            self.tasks.append(
                f"Copied for the code: {copied}. Readers get these with the page, "
                "so delete any that is not yours to share."
            )

    def _place_blocks(self, may_split: bool) -> None:
        text = self._cells[0]["source"]
        if skipped := text.count(' skip="'):
            self.tasks.append(f"{counted(skipped, 'code block')} cannot run, and got a `skip`.")
        if may_split and any(_DRAWS.search(block.content) for block in python_blocks(text)):
            self.page, self._is_notebook = self.page.removesuffix(".md") + ".ipynb", True
            self._cells = split_at_code(text)
            self.tasks.append("Its code draws, so the draft is a notebook, which shows the plots.")

    def _take_front_matter(self) -> dict[str, Any]:
        first = next((cell for cell in self._cells if cell["source"].strip()), None)
        if not first:
            raise UsageError("the notebook is empty")
        match = _FRONT_MATTER.match(first["source"])
        try:
            found = yaml.load(match[1], yaml.BaseLoader) if match else None
        except (yaml.YAMLError, RecursionError):
            found = None
        if not (match and isinstance(found, dict)):  # only text between two rules
            return {}
        first["source"] = first["source"][match.end() :]
        renamed = {"author": "authors", "description": "summary"}
        keys = {renamed.get(key.lower(), key.lower()): value for key, value in found.items()}
        if others := [f"`{key}`" for key in keys if key not in PROBLEM_KEYS]:
            self.tasks.append(f"A page has no use for {', '.join(others)}, which the draft omits.")
        return {key: value for key, value in keys.items() if key in PROBLEM_KEYS}

    def _front_matter(self, given: dict[str, Any], provenance: str) -> str:
        code = self._all_text
        topics = [t for name, t in _TOPICS.items() if re.search(rf"(import|from) {name}\b", code)]
        stem = Path(self.page).stem.partition("-")[2]
        guessed = {
            "title": self._rewording.title or stem.replace("-", " ").capitalize(),
            "provenance": provenance or "practice",
            "topics": topics[:2] or ["python"],
        }
        if unsure := [f"`{key}`" for key in guessed if key not in given]:
            advice = "Add `authors`, and `data` if it uses any"
            self.tasks.append(f"Check the guessed {', '.join(unsure)}. {advice}.")
        keys = guessed | given | {"draft": True}
        written = yaml.safe_dump(
            keys, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000
        )
        return f"---\n{written}---\n"

    def _notebook(self, cells: list[NotebookCell]) -> str:
        written = []
        for number, cell in enumerate(cells, 1):
            new = {"cell_type": cell["cell_type"], "id": f"cell-{number}", "metadata": {}}
            if cell.get("tags"):
                new["metadata"] = {"tags": cell["tags"]}
            if cell["cell_type"] == "code":
                new |= {"execution_count": None, "outputs": []}
                cell["source"] = self._code(number, cell)
            elif cell.get("attachments"):
                new["attachments"] = cell["attachments"]
            written.append(new | {"source": cell["source"].splitlines(keepends=True)})
        if numbers := ", ".join(map(str, self._undescribed)):
            task = f"After `# alt:`, say what the figure shows. Cells: {numbers}."
            self.tasks.append(f"{task} Until then, its labels describe it.")
        notebook = {"cells": written, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"

    def _code(self, number: int, cell: NotebookCell) -> str:
        code, removed = _COLAB_ONLY.subn("# ", cell["source"])
        tasks = ["the lines that only work in Colab are now comments."] if removed else []
        tasks += requisites.obstacles(code, self._supplied)
        if cell["raised"]:
            tasks.append(f"it was saved with a {cell['raised']}; if it fails again, mend it.")
        if (cell["draws"] or _DRAWS.search(code)) and not _IS_DESCRIBED.search(code):
            self._undescribed.append(number)
            code = _with_place_for_alt(code)
        self.tasks += [f"Cell {number}: {task}" for task in tasks]
        return code


def _with_place_for_alt(code: str) -> str:
    """Where Jupyter can still run the cell: below a `%%` line, and as far in as the code."""
    if cell_magic(code):
        return re.sub(r"%%.*\n", r"\g<0># alt:\n", code, count=1)
    comments, rest = split_comments(code)
    return f"{comments}{rest[: len(rest) - len(rest.lstrip())]}# alt:\n{rest}"
