"""Runs one snippet as `python FILE` would, pausing after each cell for the page's steps."""

import __future__

import ast
import faulthandler
import json
import os
import random
import signal
import sys
import time
import types
from collections import defaultdict
from pathlib import Path
from typing import Any, NoReturn

from editorial.read.printed import without_timings
from editorial.read.snippet import Cell, modules_imported, names_defined, read_snippet
from editorial.read.steps import END
from editorial.run.worker import effects
from editorial.run.worker.capture import Capture
from editorial.run.worker.failures import Failure, describe
from editorial.run.worker.figures import Figures
from editorial.run.worker.inputs import Inputs
from editorial.run.worker.steps import Steps, show_last

exit_now = os._exit


class Worker:
    def __init__(self, folder: Path) -> None:
        self.job = json.loads((folder / "job.json").read_bytes())
        self.root = Path(self.job["root"])
        self.file = self.root / self.job["snippet"]
        self.snippet = read_snippet(self.job["snippet"], self.job["text"])
        self.is_notebook = self.job["page"].endswith(".ipynb")
        self.trace = (folder / "trace").open("ab", buffering=0)
        self.capture = Capture(folder, self.root)
        self.figures = Figures([s["code"] for s in self.job["steps"] if s["kind"] == "figure"])
        self.module = types.ModuleType("__main__")
        self.steps = Steps(self.root / self.job["page"], self.capture, self.figures)
        self.results: list[dict[str, Any] | None] = [None] * len(self.job["steps"])
        self.failures: list[Failure] = []
        self.waiting: dict[str, list[int]] = defaultdict(list)
        for index, step in enumerate(self.job["steps"]):
            self.waiting[END if step["kind"] == "figure" else step["cell"]].append(index)

    def run(self) -> dict[str, Any]:
        self._become_script()
        inputs = Inputs(self.root)
        self._reseed()
        try:
            self.figures.watch()
            for index, cell in enumerate(self.snippet.cells):
                printed = self._run_cell(cell)
                if cell.name:
                    self._run_steps(cell.name, printed, self.snippet.cells[index + 1 :])
            self.figures.render_open()
        except BaseException as error:
            self.failures.append(describe(error, self.root, self.job["snippet"], 1))
        else:
            self._run_steps(END, "", [])
        return {
            "results": self.results,
            "figures": self.figures.rendered,
            "inputs": inputs.paths(),
            "failures": self.failures,
            "seconds": time.process_time(),
        }

    def _become_script(self) -> None:
        faulthandler.enable(self.trace)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self.trace)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(self.job["text"], "utf-8")
        os.chdir(self.file.parent)
        sys.argv[:] = [self.file.name]
        sys.path.insert(0, str(self.file.parent))
        sys.dont_write_bytecode = True
        self.module.__file__ = str(self.file)
        sys.modules["__main__"] = self.module
        if self.is_notebook:
            vars(self.module)["display"] = lambda *values: print(*map(repr, values), sep="\n")
        for name in modules_imported(ast.Module(self.snippet.statements, [])):
            if Path(f"{name}.py").exists():  # a helper hides a preloaded module of its name
                sys.modules.pop(name, None)
        own_pid = os.getpid()

        def refuse_exit(status: int) -> NoReturn:
            if os.getpid() != own_pid:
                exit_now(status)
            raise SystemExit(status)

        os._exit = refuse_exit

    def _reseed(self) -> None:
        """Unseeded code must differ from run to run here as anywhere, not inherit one state."""
        random.seed()
        if generator := sys.modules.get("numpy.random"):
            generator.seed()
        if torch := sys.modules.get("torch"):
            torch.default_generator.seed()
        for statement in self.snippet.statements if self.job["reseed"] else ():
            is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
            if is_assignment and names_defined(statement) == {"SEED"}:
                seed = statement.value  # type: ignore[attr-defined]
                statement.value = ast.BinOp(seed, ast.Add(), ast.Constant(self.job["reseed"]))  # type: ignore[attr-defined]
                ast.fix_missing_locations(statement)

    def _run_cell(self, cell: Cell) -> str:
        self.trace.write(f"at {self.job['snippet']}:{cell.line}\n".encode())
        self.figures.cell = cell.name
        namespace = vars(self.module)
        is_lazy = namespace.get("annotations") is __future__.annotations
        flags = __future__.annotations.compiler_flag if is_lazy else 0
        tree = ast.Module(cell.statements, [])
        if self.is_notebook and not cell.code.endswith(";"):
            tree = show_last(tree)
        exec(compile(tree, self.file, "exec", flags, dont_inherit=True), namespace)
        self.figures.cell = ""
        self.steps.follow(namespace)
        if not self.is_notebook:
            return self.capture.take()
        self.figures.show()
        return without_timings(self.capture.take())

    def _run_steps(self, cell: str, printed: str, later: list[Cell]) -> None:
        steps = [self.job["steps"][index] for index in self.waiting[cell]]
        guard = effects.Guard(self.snippet, vars(self.module), later, steps)
        for index, step in zip(self.waiting[cell], steps, strict=True):
            page, line = self.job["page"], step["line"]
            self.trace.write(f"at {page}:{line}\n".encode())
            try:
                self.results[index] = self.steps.run(step, printed)
            except BaseException as error:
                self.failures.append(describe(error, self.root, page, line, self.steps.names))
            self.capture.take()
        if change := guard.finish():
            self.failures.append((self.job["page"], *change))


def main(folder: str) -> NoReturn:
    own_pid = os.getpid()
    result = Worker(Path(folder)).run()
    if os.getpid() == own_pid:
        Path(folder, "result.tmp").write_text(json.dumps(result))
        Path(folder, "result.tmp").replace(Path(folder, "result.json"))
    exit_now(0)


if __name__ == "__main__":
    main(sys.argv[1])
