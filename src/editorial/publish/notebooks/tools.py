"""The checking code of a practice notebook. It is pasted there after `judge.py`."""

import ast
import json
from itertools import pairwise
from typing import Any

from editorial.judge import review_bans, run_checker

PARTS: dict[str, dict[str, Any]] = {}
RESULTS: dict[str, bool | float] = {}


def last_cell_defining(name: str, history: list[str]) -> str:
    for cell in reversed(history):
        try:
            nodes = list(ast.walk(ast.parse(cell)))
        except SyntaxError:
            continue
        stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        if name in stored or any(getattr(node, "name", "") == name for node in nodes):
            return cell
    return ""


def check(label: str, namespace: dict[str, Any]) -> None:
    part = PARTS[label]
    if not isinstance(RESULTS.get(part["key"]), float):  # a failed try keeps an earlier score
        RESULTS[part["key"]] = False
    remarks = []
    cells = (last_cell_defining(name, namespace["In"]) for name in part["names"])
    for cell in dict.fromkeys(cells):
        broken, excused = review_bans(cell, part["setup"], part["bans"], part["names"])
        if broken:
            print("Not yet.", *broken, sep="\n")
            return
        remarks += excused
    verdict = run_checker(part["checker"], namespace, part["in_place"])
    if verdict.status != "passed":
        print("Not yet.", verdict.message, sep="\n")
    elif verdict.score is None:
        RESULTS[part["key"]] = True
        print(f"Part {label} passes.", *remarks, sep="\n")
    else:
        print(f"Your score is {verdict.score:.4g}.", rung_reached(verdict.score, part["ladder"]))
        best = best_score(verdict.score, RESULTS[part["key"]], part["ladder"])
        RESULTS[part["key"]] = best
        if best != verdict.score:
            print(f"Your best so far is {best:.4g}, and that one is kept.")


def direction(ladder: dict[str, float]) -> int:
    """1 if a higher score is better, and -1 if a lower one is."""
    scores = list(ladder.values())
    return 1 if scores[-1] >= scores[0] else -1


def best_score(score: float, earlier: bool | float, ladder: dict[str, float]) -> float:
    """Without a ladder, nothing says which way is better."""
    if earlier is False or not ladder:
        return score
    return max(score, earlier, key=lambda own: direction(ladder) * own)


def rung_reached(score: float, ladder: dict[str, float]) -> str:
    if not ladder:
        return ""
    scores, sign = list(ladder.values()), direction(ladder)
    # Another processor moves a score a little, so a near miss counts.
    slacks = [0.1 * abs(rung - below) for below, rung in pairwise([scores[1], *scores])]
    near = [min(slack, 0.01 * abs(rung)) for slack, rung in zip(slacks, scores, strict=True)]
    reached = [n + 1 for n, rung in enumerate(scores) if sign * (score - rung) >= -near[n]]
    if not reached:
        return f"The first rung of the editorial's ladder is {scores[0]:.4g}."
    name = list(ladder)[reached[-1] - 1]
    above = f" The next is {scores[reached[-1]]:.4g}." if reached[-1] < len(scores) else ""
    return f"That reaches rung {reached[-1]} of {len(scores)} ({name}).{above}"


def results() -> None:
    print(json.dumps(RESULTS))
