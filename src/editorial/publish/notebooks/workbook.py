"""The practice notebook: the statement, a cell for each answer, and its check."""

import posixpath
import re
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

from editorial.kinds.valued import Ladder
from editorial.publish.addresses import Addresses
from editorial.publish.data.practice import earlier_solutions, works_in_place
from editorial.publish.evidence import Evidence
from editorial.publish.notebooks.cells import Cells
from editorial.publish.notebooks.supplies import Packed, add_unpacking, packed
from editorial.publish.notebooks.writer import Writer, credit
from editorial.read.exercise import Exercise
from editorial.read.nodes import Block
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.snippet import Cell

_HOW = (
    "Run the cells from the top. Write each solution in its own cell, run it, and then run the "
    "check below it. A part may use your solution to an earlier one."
)
_METRIC = (
    "### The metric\n\nCall it on data that you have held out, to choose between your ideas. "
    "The check uses the test data, so keep that for your final choice."
)
_SUBMISSION = "### The submission file\n\nThis writes and checks the file that the contest takes."


@cache
def _tools() -> str:
    judge = Path(__file__).parents[2].joinpath("judge.py").read_text("utf-8")
    tools = Path(__file__).with_name("tools.py").read_text("utf-8")
    return judge + re.sub(r"(?m)^from editorial.*$", "", tools)


class Share(TypedDict):
    """One problem's share of a notebook, so that a paper's can be made without its pages."""

    cells: list[dict[str, Any]]
    checked: dict[str, dict[str, Any]]
    libraries: list[str]
    packed: list[Packed]


def share(evidence: Evidence, source: str, addresses: Addresses, is_for_sitting: bool) -> Share:
    """`source` is the link to the original. A sitting has only the coding parts, and no hints."""
    page, cells = evidence.page, Cells()
    if is_for_sitting:
        cells.write(f"# Problem {page.number}: {page.title}\n\n")
    cells.write(credit(page, source))
    _write_statement(Writer(cells, evidence, addresses, runs_cells=False), is_for_sitting)
    if not is_for_sitting:
        cells.write(f"\n\n{_way_to_editorial(page, addresses)}")
    checked = {
        _check_name(page, part, is_for_sitting): _checked(evidence, part)
        for part in page.parts
        if part.exercise
    }
    return Share(
        cells=cells.finished(),
        checked=checked,
        libraries=sorted(evidence.libraries),
        packed=packed(evidence),
    )


def practice_notebook(title: str, shares: list[Share]) -> bytes:
    cells = Cells()
    checked = {name: check for own in shares for name, check in own["checked"].items()}
    cells.write(f"# {title}\n\n{_HOW if checked else ''}\n\n")
    add_unpacking(cells, [pack for own in shares for pack in own["packed"]])
    if checked:
        cells.install({name for own in shares for name in own["libraries"]})
        tools = _tools() + f"\n\nPARTS.update({checked!r})\n"
        # In a module of its own, no name of the reader's can disturb the judge.
        loader = (
            f"import types\n\ncontest = types.ModuleType('contest')\nexec({tools!r}, vars(contest))"
        )
        cells.hidden_code("Run this once: it loads the checks", loader)
    for own in shares:
        cells.extend(own["cells"])
    if checked:
        cells.write(
            "\n\n## Results\n\nIf you are sitting the paper, paste this cell's output there."
        )
        cells.code("contest.results()")
    return cells.as_json()


def _check_name(page: Page, part: Part, is_whole_paper: bool) -> str:
    """Two problems of a paper may each have a Part 1."""
    return f"{part.label} of Problem {page.number}" if is_whole_paper else part.label


def _checked(evidence: Evidence, part: Part) -> dict[str, Any]:
    exercise = part.exercise
    assert exercise
    ladder = evidence.result(part, Ladder)
    return {
        "key": f"{evidence.page.id}#{part.label}",
        "names": exercise.names,
        "bans": exercise.bans,
        "in_place": works_in_place(part, evidence),
        "setup": exercise.preamble,
        "checker": exercise.checker.code,
        "ladder": ladder["value"] if ladder else {},
    }


def _way_to_editorial(page: Page, addresses: Addresses) -> str:
    name = f"the page “{page.title}”"
    if addresses.site_url:
        address = addresses.link(page.path, posixpath.basename(page.path), absolute=True)
        name = f"[{name}]({address})"
    return f"When you have tried, read the solutions on {name}."


def _write_statement(writer: Writer, is_for_sitting: bool) -> None:
    page, given = writer.page, set[str]()
    tasks = [part.exercise for part in page.parts if part.exercise and part.exercise.is_scored]
    writer.collapsed = {cell.name for task in tasks for cell in task.given if cell != task.metric}
    first_part = min((part.heading.start for part in page.parts), default=0)
    for node in (node for node in page.nodes if isinstance(node, Block)):
        is_about_data = bool(tasks) and node.name in ("note", "warning") and node.start < first_part
        if node.name == "setting" or is_about_data:
            writer.write([node])
        part = writer.parts.get(node) if node.name == "question" else None
        if part and (part.exercise or not is_for_sitting):
            writer.write([part.heading, part.question])
            if not is_for_sitting:
                writer.write_hints(part.hints)
            _write_answer(writer, part, given, _check_name(page, part, is_for_sitting))


def _write_answer(writer: Writer, part: Part, given: set[str], check_name: str) -> None:
    """`given` names the cells that the notebook has already, and grows."""
    cells, exercise = writer.cells, part.exercise
    if not exercise:
        if part.kind == "code":
            cells.code("# Your code")
        else:
            cells.end_text()
            cells.write("*Your answer: double-click here, and write it in Markdown.*")
            cells.end_text()
        return
    skipped = given | earlier_solutions(writer.page, exercise).keys()
    new = [cell for cell in exercise.given if cell.name not in skipped]
    given.update(cell.name for cell in exercise.given)
    if exercise.is_scored:
        _write_task_setup(cells, exercise, new)
    else:
        cells.code("\n\n".join([exercise.preamble, *(cell.code for cell in new)]).strip())
    cells.code(exercise.starter, tags=["starter"])
    cells.code(f"contest.check({check_name!r}, globals())")
    if exercise.submission:
        cells.write(_SUBMISSION)
        cells.code(exercise.submission)


def _write_task_setup(cells: Cells, task: Exercise, new: list[Cell]) -> None:
    """How the data is made, and the test labels, would give the task away."""
    cells.code(task.preamble)
    if hidden := [cell.code for cell in new if cell != task.metric]:
        cells.hidden_code("Run this without reading it: it sets the task up", "\n\n\n".join(hidden))
    if task.plot:
        cells.write("### The data")
        cells.code(task.plot)
    if task.metric and task.metric in new:
        cells.write(_METRIC)
        cells.code(task.metric.code)
    cells.write("### Your solution")
