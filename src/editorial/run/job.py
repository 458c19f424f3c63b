"""One run of one page: what the worker is asked, and the record made from its answer."""

import json
import math
import pickle
import shutil
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from editorial import limits
from editorial.findings import Finding
from editorial.project import Project
from editorial.read.page import Page
from editorial.read.snippet import modules_imported, modules_in
from editorial.run import record as records
from editorial.run import supervisor
from editorial.run.launcher import Launcher, ServerGone
from editorial.run.libraries import versions
from editorial.run.mirror import Mirror, is_mirrored
from editorial.run.record import Record
from editorial.run.worker.order import Order, Outcome, Task

# macOS has a fork too, but its system libraries do not survive one.
CAN_FORK = sys.platform == "linux"


@dataclass(eq=False)
class Job:
    project: Project
    page: Page
    timeout: float | None = None
    reseed: int = 0  # added to the snippet's SEED
    cancelled: threading.Event = field(default_factory=threading.Event)

    @cached_property
    def modules(self) -> set[str]:
        modules = {m for node in self.page.snippet.statements for m in modules_imported(node)}
        return modules.union(*(step.request.modules() for step in self.page.steps))

    @property
    def forks(self) -> bool:
        # A library reads its environment variables once, when it is imported.
        return CAN_FORK and "environ" not in self.page.snippet.text

    def run(self, launcher: Launcher, mirror: Mirror) -> Record:
        page, folder = self.page, mirror.root.parent / "job"
        self._prepare(mirror, folder)
        seconds = self.timeout or (limits.SLOW_SECONDS if page.meta.slow else limits.SECONDS)
        try:
            if self.forks:
                launcher.ask(preload=sorted(self.modules))
            pid = launcher.ask(**{"fork" if self.forks else "spawn": str(folder)})
            stopped = supervisor.supervise(pid, folder, seconds, self.cancelled)
            status = launcher.ask(end=pid)
        except ServerGone:
            failure = Finding(page.snippet.path, 1, "the process that runs snippets was stopped")
            return Record(
                records.request_digest(page), [None] * len(page.steps), failures=[failure]
            )
        stopped = stopped or supervisor.output_excess(folder)
        if not stopped and (folder / "result.json").exists():
            return self._record(json.loads((folder / "result.json").read_bytes()), mirror)
        cause = stopped or supervisor.cause_of_death(status)
        failure = supervisor.last_position(folder, mirror.root, page.snippet.path, cause)
        inputs = self._inputs(mirror, set())
        results = [None] * len(page.steps)
        return Record(records.request_digest(page), results, inputs=inputs, failures=[failure])

    def _prepare(self, mirror: Mirror, folder: Path) -> None:
        mirror.refresh()
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name in ("stdout", "stderr", "trace"):
            (folder / name).touch()
        page = self.page
        tasks = [Task(step.request, step.cell, step.line) for step in page.steps]
        order = Order(
            mirror.root, page.path, page.snippet.path, page.snippet.text, self.reseed, tasks
        )
        (folder / "order.pickle").write_bytes(pickle.dumps(order))

    def _record(self, result: Outcome, mirror: Mirror) -> Record:
        inputs = self._inputs(mirror, set(result["inputs"]))
        helpers = [path for path in inputs if path.endswith(".py") and inputs[path]]
        modules = self.modules.union(*(_modules_in_file(self.project, path) for path in helpers))
        own = {name.removesuffix(".py") for path in helpers for name in path.split("/")}
        return Record(
            request=records.request_digest(self.page),
            results=result["results"],
            figures={name: svg.encode() for name, svg in result["figures"].items()},
            inputs=inputs,
            libraries=versions(m for m in modules if m.partition(".")[0] not in own),
            style=records.style_digest() if result["figures"] else "",
            cost=2 ** math.ceil(math.log2(max(result["seconds"], 1))),
            failures=[Finding(*failure) for failure in result["failures"]],
        )

    def _inputs(self, mirror: Mirror, observed: set[str]) -> dict[str, str | None]:
        """Each input as the snippet saw it, even if the author has saved it since."""
        inputs: dict[str, str | None] = {}
        paths = (observed | mirror.accessed()) - {self.page.path, self.page.snippet.path}
        for path in sorted(paths):
            if mirror.copied.get(path, False) is None:
                inputs[path] = records.listing_digest(mirror.names_in(path))
            elif path in mirror.copied:
                seen = records.input_digest(self.project, path)
                inputs[path] = seen if mirror.is_current(path) else "changed during the run"
            elif all(map(is_mirrored, path.split("/"))):
                inputs[path] = None
        return inputs


def _modules_in_file(project: Project, path: str) -> set[str]:
    with suppress(OSError, ValueError):
        return modules_in((project.root / path).read_text("utf-8-sig"))
    return set()
