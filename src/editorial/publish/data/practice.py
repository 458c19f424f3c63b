"""What the reader's tools need to know about each part. `types.d.ts` describes it for them."""

import json
import posixpath
from typing import Any

from editorial import limits
from editorial.kinds.coding import Coding
from editorial.kinds.identity import Identity
from editorial.kinds.valued import Answer
from editorial.publish.evidence import Evidence
from editorial.read.exercise import Exercise
from editorial.read.numbers import Number, Written, read_written
from editorial.read.page import Page
from editorial.read.parts import Part


def practice_json(page: Page, evidence: Evidence) -> str:
    parts = {part.label: part_spec(page, part, evidence) for part in page.parts if part.solutions}
    # With no `<` in it, nothing in the data can close the script element that holds it.
    return json.dumps({"id": page.id, "parts": parts}).replace("<", "\\u003c")


def part_spec(page: Page, part: Part, evidence: Evidence) -> dict[str, Any]:
    data: dict[str, Any] = {"mode": "self", "points": part.points, "graded": part.graded}
    if part.template:
        data["variants"] = limits.VARIANTS
    if part.options:
        data |= {"mode": "choice", "answer": part.answer}
    elif part.written is not None and part.kind == "number":
        precision, answer = part.precision, _plain(part.written)
        is_rounded = precision.absolute or precision.relative
        if is_rounded and (found := evidence.result(part, Answer)):
            answer = found["value"]
        elif is_rounded and part.found is not None:
            answer = part.found
        data |= {
            "mode": "number",
            "answer": answer,
            "absolute": precision.absolute,
            "relative": precision.relative,
            "wrong": [
                {"label": item.title, "answer": _plain(read_written(item.title) or item.title)}
                for item in part.items("wrong")
            ],
        }
        if part.names:
            data["names"] = part.names
    elif (drawn := evidence.result(part, Identity)) and drawn["samples"]:
        data |= {
            "mode": "formula",
            "variables": [v.name for v in part.variables],
            "samples": drawn["samples"],
            "constants": drawn.get("constants", {}),
        }
    elif (exercise := part.exercise) and _runs_in_page(exercise, evidence):
        data |= {
            "mode": "code",
            "inPlace": works_in_place(part, evidence),
            **_exercise(page, exercise),
        }
    elif exercise:
        data["mode"] = "notebook"
    return data


def works_in_place(part: Part, evidence: Evidence) -> bool:
    judged = evidence.result(part, Coding)
    return bool(judged and judged.get("in_place"))


def _runs_in_page(exercise: Exercise, evidence: Evidence) -> bool:
    """The browser's Python has none of the project's files."""
    code = exercise.setup + exercise.solution.code + exercise.checker.code
    needs_file = any(posixpath.basename(path) in code for path in evidence.supplies)
    return exercise.runs_in_browser and not exercise.is_scored and not needs_file


def _plain(written: Written) -> Any:
    if isinstance(written, list):
        return [_plain(item) for item in written]
    return float(written.value) if isinstance(written, Number) else written


def earlier_solutions(page: Page, exercise: Exercise) -> dict[str, str]:
    """The given cells that solve other parts, and those parts' labels. They must not be shown."""
    solved = {p.exercise.solution.name: p.label for p in page.parts if p.exercise}
    return {cell.name: solved[cell.name] for cell in exercise.given if cell.name in solved}


def _exercise(page: Page, exercise: Exercise) -> dict[str, Any]:
    hidden = earlier_solutions(page, exercise)
    given = [
        f"# Our solution to Part {hidden[cell.name]} is loaded."
        if cell.name in hidden
        else cell.code
        for cell in exercise.given
    ]
    return {
        "starter": exercise.starter,
        "given": "\n\n".join(filter(None, [exercise.preamble, *given])),
        "setup": exercise.setup,
        "checker": exercise.checker.code,
        "bans": exercise.bans,
    }
