"""Carries out each kind of step that a page can ask for."""

import ast
import traceback
from pathlib import Path
from types import CodeType
from typing import Any

from editorial import limits
from editorial.judge import judge
from editorial.run.worker.capture import Capture
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.figures import Figures
from editorial.run.worker.values import plain


def show_last(tree: ast.Module) -> ast.Module:
    """The same code, printing the value of its last line as a notebook does."""
    if not tree.body or not isinstance(last := tree.body[-1], ast.Expr):
        return tree
    hook = ast.parse("__import__('sys').displayhook", mode="eval").body
    shown = ast.copy_location(ast.Expr(ast.Call(hook, [last.value], [])), last)
    for node in ast.walk(hook):
        ast.copy_location(node, last)
    return ast.fix_missing_locations(ast.Module([*tree.body[:-1], shown], []))


class Steps:
    def __init__(self, page: Path, capture: Capture, figures: Figures) -> None:
        self._page = page
        self._capture = capture
        self._figures = figures
        # The page's own code binds its names here, out of the snippet's sight.
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self._followed: dict[str, Any] = {}

    def follow(self, namespace: dict[str, Any]) -> None:
        """Take over what the last cell bound or deleted."""
        for name in self._followed.keys() - namespace.keys():
            self.names.pop(name, None)
        for name, value in namespace.items():
            if name not in self._followed or self._followed[name] is not value:
                self.names[name] = value
        self._followed = dict(namespace)

    def run(self, step: dict[str, Any], printed: str) -> dict[str, Any]:
        match step["kind"]:
            case "value" | "ladder":
                return self._value(step)
            case "output":
                return _quoted(printed)
            case "block":
                exec(self._compile(step, "exec"), self.names)
                return _quoted(self._capture.take()) if step.get("quoted") else {}
            case "example":
                return self._example(step)
            case "figure":
                return self._figure(step)
            case "formula":
                from editorial.run.worker.formulas import compare_formula  # needs NumPy

                return compare_formula(step, self._compile(step, "eval"), self.names)
            case _:
                return _exercise(step)

    def _compile(self, step: dict[str, Any], mode: str) -> CodeType:
        """Under the page's path and lines, so that an error points there."""
        try:
            tree = ast.parse(step["code"], "<page>", mode)
        except SyntaxError as error:
            error.filename, error.lineno = str(self._page), step["line"] + (error.lineno or 1) - 1
            raise
        code: CodeType = compile(ast.increment_lineno(tree, step["line"] - 1), self._page, mode)  # type: ignore[call-overload]
        return code

    def _value(self, step: dict[str, Any]) -> dict[str, Any]:
        value = eval(self._compile(step, "eval"), dict(self.names))
        try:
            return {"value": plain(value)}
        except StepFailed as error:
            raise StepFailed(str(error).replace("the value", f"`{step['code']}`", 1)) from None

    def _example(self, step: dict[str, Any]) -> dict[str, Any]:
        try:
            exec(self._compile(step, "single"), self.names)
        except Exception as error:
            return {"raised": traceback.format_exception_only(type(error), error)[-1]}
        return _quoted(self._capture.take())

    def _figure(self, step: dict[str, Any]) -> dict[str, Any]:
        svg = self._figures.rendered.get(step["code"])
        if svg is None:
            count = self._figures.drawn[step["cell"]]
            cause = f"starts only {count}" if count > 1 else "starts no such figure, or clears it"
            raise StepFailed(f"there is no figure `{step['code']}`: `{step['cell']}` {cause}")
        if len(svg) > limits.FIGURE_BYTES:
            limit = limits.FIGURE_BYTES // limits.MB
            raise StepFailed(f"the figure is over {limit} MB; draw it with `rasterized=True`")
        return {}


def _quoted(printed: str) -> dict[str, Any]:
    if len(printed) > limits.QUOTED_CHARACTERS:
        raise StepFailed(
            f"this prints over {limits.QUOTED_CHARACTERS} characters, too many to quote"
        )
    return {"output": printed}


def _exercise(step: dict[str, Any]) -> dict[str, Any]:
    setup, checker, bans = step["setup"], step["checker"], step["bans"]
    verdict = judge(step["code"], setup, checker, bans)
    if verdict.status != "passed":
        advice = "\nIt runs alone: list the cells that it needs in `given`."
        message = verdict.message + advice * (verdict.status == "broken")
        raise StepFailed(f"the part's own solution does not pass:\n{message}")
    wrong = [judge(code, setup, checker, bans).status for code in step["wrong"]]
    return {"score": verdict.score, "wrong": wrong}
