"""Runs one snippet as `python FILE` would, pausing after each cell for the page's steps."""

import __future__

import ast
import faulthandler
import json
import os
import pickle
import random
import signal
import sys
import time
import types
from pathlib import Path
from typing import Any, NoReturn

from editorial.read.snippet import Cell, read_snippet
from editorial.run.worker import effects
from editorial.run.worker.capture import Capture
from editorial.run.worker.failures import Failure, describe
from editorial.run.worker.inputs import Inputs
from editorial.run.worker.order import Order, Outcome
from editorial.run.worker.seeds import with_shifted_seed
from editorial.run.worker.session import Session
from editorial.step import END

exit_now = os._exit


class Worker:
    def __init__(self, folder: Path) -> None:
        self.order: Order = pickle.loads((folder / "order.pickle").read_bytes())
        self.root = self.order.root
        self.file = self.root / self.order.snippet
        self.snippet = read_snippet(self.order.snippet, self.order.text)
        self.trace = (folder / "trace").open("ab", buffering=0)
        self.capture = Capture(folder, self.root)
        self.module = types.ModuleType("__main__")
        self.session = Session(self.root, self.order.page, self.capture, folder)
        self.figures = self.session.figures
        self.shell = None
        if self.order.page.endswith(".ipynb"):
            from editorial.run.worker.shell import Shell  # a plain snippet never loads IPython

            self.shell = Shell(self.module, self.session)
        self.results: list[Any] = [None] * len(self.order.tasks)
        self.failures: list[Failure] = []

    def run(self) -> Outcome:
        self._become_script()
        inputs = Inputs(self.root, self.order.original)
        self._reseed()
        try:
            for task in self.order.tasks:
                task.request.prepare(self.session)
            (self.shell or self.figures).watch(self.snippet.imported)
            for index, cell in enumerate(self.snippet.cells):
                self.session.printed = self._run_cell(cell)
                if cell.name:
                    self._run_steps(cell.name, self.snippet.cells[index + 1 :])
            self.figures.render_open()
        except BaseException as error:
            self.failures.append(describe(error, self.root, self.order.snippet, 1))
        else:
            self._run_steps(END, [])
        return {
            "results": self.results,
            "figures": self.figures.rendered,
            "touched": inputs.finish(),
            "failures": self.failures,
            "seconds": time.process_time(),
        }

    def _become_script(self) -> None:
        faulthandler.enable(self.trace)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self.trace)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text(self.order.text, "utf-8")
        os.chdir(self.file.parent)
        sys.argv[:] = [self.file.name]
        sys.path.insert(0, str(self.file.parent))
        sys.dont_write_bytecode = True
        self.module.__file__ = str(self.file)
        sys.modules["__main__"] = self.module
        for name in self.snippet.imported:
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
        for cell in self.snippet.cells if self.order.reseed else ():
            cell.statements = with_shifted_seed(cell.statements, self.order.reseed)

    def _run_cell(self, cell: Cell) -> str:
        self.trace.write(f"at {self.order.snippet}:{cell.line}\n".encode())
        self.figures.start_cell(cell.name)
        namespace = vars(self.module)
        is_lazy = namespace.get("annotations") is __future__.annotations
        flags = __future__.annotations.compiler_flag if is_lazy else 0
        if self.shell:
            printed = self.shell.run(cell, self.file, flags)
        else:
            tree = ast.Module(cell.statements, [])
            exec(compile(tree, self.file, "exec", flags, dont_inherit=True), namespace)
            printed = self.capture.take()
        self.figures.end_cell()
        self.session.follow(namespace)
        return printed

    def _run_steps(self, cell: str, later: list[Cell]) -> None:
        page, session = self.order.page, self.session
        due = {index: task for index, task in enumerate(self.order.tasks) if task.cell == cell}
        guard = effects.Guard(self.snippet, vars(self.module), later, list(due.values()))
        for index, task in due.items():
            self.trace.write(f"at {page}:{task.line}\n".encode())
            session.line = task.line
            try:
                self.results[index] = task.request.run(session)
            except BaseException as error:
                self.failures.append(describe(error, self.root, page, task.line, session.names))
            self.capture.take()
        if change := guard.finish():
            self.failures.append((self.order.page, *change))


def main(folder: str) -> NoReturn:
    own_pid = os.getpid()
    result = Worker(Path(folder)).run()
    if os.getpid() == own_pid:
        Path(folder, "result.tmp").write_text(json.dumps(result))
        Path(folder, "result.tmp").replace(Path(folder, "result.json"))
    exit_now(0)


if __name__ == "__main__":
    main(sys.argv[1])
