"""Runs one snippet as `python FILE` would, pausing after each cell for the page's steps."""

import __future__

import ast
import faulthandler
import json
import linecache
import os
import pickle
import random
import signal
import sys
import tempfile
import time
import types
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from editorial.read.snippet import Cell, read_snippet
from editorial.run.worker import effects
from editorial.run.worker.capture import Capture
from editorial.run.worker.checkpoints import Checkpoints
from editorial.run.worker.children import exit_now
from editorial.run.worker.failures import Failure, describe
from editorial.run.worker.inputs import Inputs
from editorial.run.worker.order import Order, Outcome, Task
from editorial.run.worker.seeds import with_shifted_seed
from editorial.run.worker.session import Session
from editorial.step import END


class Worker:
    def __init__(self, folder: Path) -> None:
        self._take_order(folder)
        self.root = self.order.root
        self.file = self.root / self.order.snippet
        self.capture = Capture(folder, self.root)
        self.module = types.ModuleType("__main__")
        self.session = Session(self.root, self.order.page, self.capture, folder)
        self.figures = self.session.figures
        self.shell = None
        if self.order.page.endswith(".ipynb"):
            from editorial.run.worker.shell import Shell  # a plain snippet never loads IPython

            self.shell = Shell(self.module, self.session)
        self.failures: list[Failure] = []
        self.cells_run = 0
        self.spoilt: set[str] = set()  # what steps have changed, and so no later cell may use

    def _take_order(self, folder: Path) -> None:
        self.folder, self.pid = folder, os.getpid()
        self.order: Order = pickle.loads((folder / "order.pickle").read_bytes())
        self.snippet = read_snippet(self.order.snippet, self.order.text)
        self.results = [self.order.known.get(index) for index in range(len(self.order.tasks))]
        self.trace = (folder / "trace").open("ab", buffering=0)
        faulthandler.enable(self.trace)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self.trace)

    def run(self) -> NoReturn:
        self._become_script()
        self.inputs = Inputs(self.root, self.order.original, self._tell_seen)
        self._reseed()
        self._finish(self._start)

    def _tell_seen(self, path: str) -> None:
        """At once, since the run may be killed, or overtaken by a save."""
        with suppress(OSError):
            self.trace.write(f"saw {json.dumps(path)}\n".encode())

    def _start(self) -> None:
        for task in self.order.tasks:
            task.request.prepare(self.session)
        (self.shell or self.figures).watch(self.snippet.imported)
        keeper = self.order.keeper
        self._run_cells(Checkpoints(keeper, self._resume, self.inputs.written) if keeper else None)

    def _resume(self, folder: str) -> NoReturn:
        """In a fork of a checkpoint: the order is new, but the same up to the cell just run."""
        cells = self.snippet.cells[: self.cells_run]
        done = [self.results[index] for cell in cells[:-1] for index in self._due_after(cell)]
        self._take_order(Path(folder))
        if self.spoilt & effects.needed(self.snippet, self.snippet.cells[self.cells_run :]):
            exit_now(1)  # a full run makes that finding
        for path in self.inputs.seen:
            self._tell_seen(path)
        places = (index for cell in cells[:-1] for index in self._due_after(cell))
        for index, result in zip(places, done, strict=True):
            self.results[index] = result
        self.capture.move_to(self.folder)
        self.session.scratch = self.folder
        linecache.clearcache()

        def run_on() -> None:
            self._run_steps(self._due_after(cells[-1]))
            self._run_cells(None)

        self._finish(run_on)

    def _run_cells(self, checkpoints: Checkpoints | None) -> None:
        for cell in self.snippet.cells[self.cells_run :]:
            self.session.printed = self._run_cell(cell)
            self.cells_run += 1
            if checkpoints and not self.failures:
                checkpoints.offer(self.cells_run - 1)
            self._run_steps(self._due_after(cell))
        self.figures.render_open()

    def _finish(self, run_cells: Callable[[], None]) -> NoReturn:
        try:
            run_cells()
        except BaseException as error:
            self.failures.append(describe(error, self.root, self.order.snippet, 1))
        else:
            self._run_steps(self._due(END))
        outcome: Outcome = {
            "results": self.results,
            "figures": self.figures.rendered,
            "touched": self.inputs.finish(),
            "failures": self.failures,
            "seconds": time.process_time(),
        }
        if os.getpid() == self.pid:
            (self.folder / "result.tmp").write_text(json.dumps(outcome))
            (self.folder / "result.tmp").replace(self.folder / "result.json")
        exit_now(0)

    def _become_script(self) -> None:
        os.chdir(self.file.parent)
        if self.order.keeper:  # which must see every file that the snippet writes
            os.environ["TMPDIR"] = tempfile.tempdir = str(self.order.temporary)
        sys.argv[:] = [self.file.name]
        sys.path.insert(0, str(self.file.parent))
        sys.dont_write_bytecode = True
        self.module.__file__ = str(self.file)
        sys.modules["__main__"] = self.module
        for name in self.snippet.imported:
            if Path(f"{name}.py").exists():  # a helper hides a preloaded module of its name
                sys.modules.pop(name, None)

        def refuse_exit(status: int) -> NoReturn:
            if os.getpid() != self.pid:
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

    def _due(self, cell: str) -> dict[int, Task]:
        tasks = enumerate(self.order.tasks)
        return {n: task for n, task in tasks if task.cell == cell and n not in self.order.known}

    def _due_after(self, cell: Cell) -> dict[int, Task]:
        return self._due(cell.name) if cell.name else {}

    def _run_steps(self, due: dict[int, Task]) -> None:
        page, session, later = self.order.page, self.session, self.snippet.cells[self.cells_run :]
        steps, may_resume = list(due.values()), bool(self.order.keeper)
        guard = effects.Guard(self.snippet, vars(self.module), later, steps, may_resume)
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
        self.spoilt |= guard.spoilt


def main(folder: str) -> NoReturn:
    Worker(Path(folder)).run()


if __name__ == "__main__":
    main(sys.argv[1])
