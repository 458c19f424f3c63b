"""What a step may use in the snippet's process."""

import ast
from pathlib import Path
from types import CodeType
from typing import Any

from editorial.run.worker.capture import Capture
from editorial.run.worker.displayed import Output
from editorial.run.worker.figures import Figures


class Session:
    def __init__(self, root: Path, page: str, capture: Capture, scratch: Path) -> None:
        self.scratch = scratch  # removed after the run
        self.capture = capture
        self.figures = Figures()
        self.printed = ""  # by the cell that has just run
        self.outputs: list[Output] = []  # all that it showed, if it is a notebook's
        self.line = 1  # of the step that is running
        # The page's own code binds its names here, out of the snippet's sight.
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self._followed: dict[str, Any] = {}
        self.root = root  # of the copy of the project
        self._page = root / page

    def follow(self, namespace: dict[str, Any]) -> None:
        """Take over what the last cell bound or deleted."""
        for name in self._followed.keys() - namespace.keys():
            self.names.pop(name, None)
        for name, value in namespace.items():
            if name not in self._followed or self._followed[name] is not value:
                self.names[name] = value
        self._followed = dict(namespace)

    def compile(self, code: str, mode: str) -> CodeType:
        """Under the page's path and lines, so that an error points there."""
        try:
            tree = ast.parse(code, "<page>", mode)
        except SyntaxError as error:
            error.filename, error.lineno = str(self._page), self.line + (error.lineno or 1) - 1
            raise
        compiled: CodeType = compile(ast.increment_lineno(tree, self.line - 1), self._page, mode)  # type: ignore[call-overload]
        return compiled
