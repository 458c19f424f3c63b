"""What a page or a paper still lacks. None of it stops a page from being published."""

from editorial.findings import counted
from editorial.read.nodes import Block
from editorial.read.page import Page
from editorial.read.parts import Part
from editorial.read.site import Paper


def paper_lacks(paper: Paper) -> list[str]:
    if not paper.problems:
        return []
    missing = (paper.meta.problems or 0) - len(
        {page.number.rstrip("abcdefgh") for page in paper.problems}
    )
    # Without a count, a paper that is only partly written up would look complete.
    was_set = paper.meta.provenance == "official" or (
        paper.meta.provenance == "reconstructed" and paper.meta.organiser
    )
    is_uncounted = was_set and not paper.meta.problems
    lacks = {
        "a page of its own, `index.md`": paper.index is None,
        "a count of the problems that the contest set": is_uncounted,
        f"an editorial for {counted(missing, 'more problem')}": missing > 0,
    }
    return [lack for lack, applies in lacks.items() if applies]


def page_lacks(page: Page, source: str) -> list[str]:
    blocks = [node.name for node in page.all_nodes if isinstance(node, Block)]
    lacks = {
        "a link to the original": page.meta.provenance == "official" and not source,
        "a summary": not page.meta.summary,
        "a difficulty": not page.meta.difficulty,
        "takeaways": "takeaways" not in blocks,
    }
    own = [lack for lack, applies in lacks.items() if applies]
    return own + [
        f"{lack} for Part {part.label}" for part in page.parts for lack in _part_lacks(part)
    ]


def _part_lacks(part: Part) -> list[str]:
    exercise, is_choice = part.exercise, part.kind == "choice"
    is_self_marked = part.kind in ("proof", "open") and not exercise
    lacks = {
        "two hints": len(part.hints) < 2,
        "code that finds the answer": is_choice and not part.check,
        "reasons against the wrong options": is_choice and not part.items("wrong"),
        "a checker": part.kind == "code" and not exercise,
        "two wrong solutions": exercise and not exercise.is_scored and len(exercise.mistakes) < 2,
        "a `plot` cell": exercise and exercise.is_scored and not exercise.plot,
        "a `metric` cell": exercise and exercise.is_scored and not exercise.metric,
        "a checklist": is_self_marked and not part.items("checklist"),
    }
    return [lack for lack, applies in lacks.items() if applies]
