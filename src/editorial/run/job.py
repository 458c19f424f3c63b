"""One run of one page: what the worker is asked, and the record made from its answer."""

import ast
import json
import math
import pickle
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from editorial import limits
from editorial.findings import Finding
from editorial.judge import imports
from editorial.project import Project
from editorial.read.page import Page
from editorial.read.snippet import modules_in
from editorial.run import record as records
from editorial.run import supervisor, surroundings
from editorial.run.launcher import Launcher, Line, ServerGone
from editorial.run.libraries import distribution, third_party, versions, with_requirements
from editorial.run.mirror import Mirror
from editorial.run.reach import helper_texts, input_names
from editorial.run.record import Record
from editorial.run.resuming import Kept
from editorial.run.runner import CAN_FORK
from editorial.run.seats import Seat
from editorial.run.worker.order import Order, Outcome, Task, Touched


@dataclass(eq=False)
class Job:
    project: Project
    page: Page
    timeout: float | None = None
    reseed: int = 0  # added to the snippet's SEED
    cancelled: threading.Event = field(default_factory=threading.Event)
    _mirror: Mirror | None = None  # where it is running

    @cached_property
    def modules(self) -> set[str]:
        return self.page.snippet.imported.union(*(s.request.modules() for s in self.page.steps))

    def run(self, seat: Seat, kept: Kept | None = None) -> Record:
        """With `kept`, the run leaves its checkpoints there."""
        launcher, mirror = seat
        self._mirror = None
        try:
            mirror.refresh()
            folder = self._write_order(mirror, {}, kept.address if kept else "")
            if kept:
                kept.note_disk()
            with launcher.turn:  # or another page's imports could be loaded, and lent, in between
                how = "fork" if self._may_fork(launcher) else "spawn"
                pid = launcher.ask(**{how: str(folder)})
            outcome = self._follow(launcher, pid, mirror)
        except ServerGone:
            outcome = self._failed(
                Finding(self.page.snippet.path, 1, "the process that runs snippets was stopped")
            )
        except OSError as error:
            outcome = self._failed(
                Finding(self.page.snippet.path, 1, f"the run cannot start: {error.strerror}")
            )
        return self._record(outcome, mirror)

    def resume(self, kept: Kept) -> Record | None:
        """What a full run would show, if a checkpoint can give it. It is not for storing."""
        mirror = kept.seat.mirror
        with kept.in_use:
            lines = kept.lines_for(self.page)
            if not lines or self._covers_any(set(kept.record.inputs), self._changes(mirror)):
                return None
            for line in lines:
                with suppress(ServerGone, OSError):  # such as one that made room for a later one
                    folder = self._write_order(mirror, kept.known(self.page))
                    outcome = self._follow(line, line.ask(fork=str(folder)), mirror)
                    if self.is_overtaken():  # the edited cells read a file that has changed
                        break
                    # A checkpoint that finds that it cannot go on ends without a trace.
                    if (folder / "trace").stat().st_size or not outcome["failures"]:
                        return replace(self._shown(outcome), libraries=kept.record.libraries)
        return None

    def is_overtaken(self) -> bool:
        """Whether the author has changed a file that the run has used so far."""
        if not (mirror := self._mirror) or not (changes := self._changes(mirror)):
            return False
        names = input_names(self.project, self.page, supervisor.seen_so_far(mirror.exchange))
        return self._covers_any(names, changes)

    def _changes(self, mirror: Mirror) -> set[str]:
        return mirror.changed() - {self.page.path, self.page.snippet.path}

    def _covers_any(self, inputs: set[str], paths: set[str]) -> bool:
        return any(surroundings.covers(self.project, inputs, path) for path in paths)

    def _follow(self, line: Line, pid: int, mirror: Mirror) -> Outcome:
        seconds = self.timeout or (limits.SLOW_SECONDS if self.page.meta.slow else limits.SECONDS)
        self._mirror, folder = mirror, mirror.exchange
        stopped = supervisor.supervise(pid, folder, seconds, self.cancelled)
        status = line.ask(end=pid)
        stopped = stopped or supervisor.output_excess(folder)
        if not stopped and (folder / "result.json").exists():
            outcome: Outcome = json.loads((folder / "result.json").read_bytes())
            return outcome
        cause = stopped or supervisor.cause_of_death(status)
        failure = supervisor.last_position(folder, mirror.root, self.page.snippet.path, cause)
        return self._failed(failure, supervisor.seen_so_far(folder))

    def _may_fork(self, launcher: Launcher) -> bool:
        # A library reads its environment variables once, when it is imported.
        if not CAN_FORK or "environ" in self.page.snippet.text:
            return False
        own = self.page.snippet.imported
        unimported = [
            name
            for name in _dotted_names(self.page.snippet.statements)
            if not any(f"{module}.".startswith(f"{name}.") for module in own)
        ]
        return not launcher.ask(preload=sorted(self.modules), unimported=unimported)

    def _failed(self, failure: Finding, seen: Iterable[str] = ()) -> Outcome:
        return Outcome(
            results=[None] * len(self.page.steps),
            figures={},
            touched=Touched(paths=list(seen), installed=[], loose=[]),
            failures=[astuple(failure)],
            seconds=0,
        )

    def _write_order(self, mirror: Mirror, known: dict[int, Any], keeper: str = "") -> Path:
        folder = mirror.exchange
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        for name in ("stdout", "stderr", "trace"):
            (folder / name).touch()
        page = self.page
        script = mirror.root / page.snippet.path
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(page.snippet.text, "utf-8")
        tasks = [Task(step.request, step.cell, step.line) for step in page.steps]
        order = Order(
            mirror.root,
            self.project.root,
            page.path,
            page.snippet.path,
            page.snippet.text,
            self.reseed,
            tasks,
            known,
            keeper,
            mirror.temporary,
        )
        (folder / "order.pickle").write_bytes(pickle.dumps(order))
        return folder

    def _shown(self, outcome: Outcome) -> Record:
        """Without what tells whether it is stale."""
        return Record(
            request=records.request_digest(self.page),
            results=outcome["results"],
            figures={name: svg.encode() for name, svg in outcome["figures"].items()},
            failures=[Finding(*failure) for failure in outcome["failures"]],
        )

    def _record(self, outcome: Outcome, mirror: Mirror) -> Record:
        touched = outcome["touched"]
        helpers = helper_texts(self.project, touched["paths"])
        own = {name.removesuffix(".py") for path in helpers for name in path.split("/")}
        packages = third_party(self.modules.union(*map(modules_in, helpers.values())))
        packages -= {*own, *touched["loose"]}
        libraries = versions(packages)
        indirect = with_requirements([*libraries, *versions(touched["installed"])])
        # One that it does without today, as in `try: import`, may be installed tomorrow.
        indirect |= {distribution(package) for package in packages if not versions([package])}
        names = input_names(self.project, self.page, touched["paths"])
        covers = partial(surroundings.covers, self.project)
        shown = self._shown(outcome)
        shown.failures += [
            Finding(path, 1, f"the file cannot be copied for the run of {self.page.path}: {cause}")
            for path, cause in mirror.failed.items()
            if covers(names, path)
        ]
        names |= {f"import:{name}" for name in touched["loose"]}
        names |= {f"library:{name}" for name in indirect - libraries.keys()}
        inputs = {name: surroundings.state(self.project, name) for name in sorted(names)}
        # The states are taken first, so a save can fall only before this look or after both.
        changed = mirror.changed()
        inputs |= {n: "changed during the run" for n in names for p in changed if covers({n}, p)}
        return replace(
            shown,
            inputs=inputs,
            libraries=libraries,
            style=records.style_digest() if outcome["figures"] else "",
            cost=2 ** math.ceil(math.log2(max(outcome["seconds"], 1))),
        )


def _dotted_names(statements: list[ast.stmt]) -> set[str]:
    """Such as `matplotlib.pyplot` for `mpl.pyplot`: each attribute of an imported name, in full."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    aliases = dict(imports(ast.Module(statements, [])))
    chains = (ast.unparse(node).partition(".") for node in nodes if isinstance(node, ast.Attribute))
    return {f"{aliases.get(head, head)}.{rest}" for head, _, rest in chains}
