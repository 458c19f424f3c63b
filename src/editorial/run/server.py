"""Starts each snippet's process: by a fork, with the libraries already imported, or afresh.

It answers one JSON line with another. When its input closes, for whatever reason, it kills every
process that it started and removes the scratch folder.
"""

import gc
import importlib
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

import editorial.kinds  # noqa: F401  (once here, and not in each child that unpickles a request)
from editorial.run.libraries import PRELOADED
from editorial.run.worker import main as worker

# These change other modules when they are imported.
_NEVER = ("sklearn.experimental", "sympy.abc")
# The submodules that come with the import of their library alone, at once or on first use.
_own: set[str] = set()


def _preload(modules: list[str]) -> None:
    wanted = [m for m in modules if m.partition(".")[0] in PRELOADED and not m.startswith(_NEVER)]
    if "torch" in wanted or "torch.nn" in wanted:
        wanted.append("torch._dynamo")  # every optimiser imports it, late
    had_pyplot = "matplotlib.pyplot" in sys.modules
    for module in wanted:
        with suppress(Exception):  # the snippet meets the same error, and reports its line
            if (library := module.partition(".")[0]) not in _own:
                _own.update(f"{library}.{name}" for name in dir(importlib.import_module(library)))
                _own.update(name for name in sys.modules if name.partition(".")[0] == library)
            importlib.import_module(module)
    if not had_pyplot and "matplotlib.pyplot" in sys.modules:
        _draw_once()
    gc.freeze()  # or each child's collector would touch, and so copy, all this memory


def _would_lend(unimported: list[str]) -> bool:
    """Whether a fork would have a submodule that the snippet uses, and may not have by itself."""
    loaded = (name for name in unimported if name in sys.modules)
    return any(name.partition(".")[0] in _own and name not in _own for name in loaded)


def _draw_once() -> None:
    """Fill the caches that would slow every page's first figure."""
    from matplotlib.figure import Figure

    sys.modules["matplotlib.pyplot"].switch_backend("agg")
    figure = Figure()
    figure.text(0, 0, "x")
    figure.savefig(io.BytesIO(), format="svg")


def _fork(folder: str) -> int:
    if pid := os.fork():
        return pid
    try:
        gc.enable()
        os.setsid()
        worker.main(folder)
    finally:
        worker.exit_now(1)


def _end(pid: int, process: "subprocess.Popen[bytes] | None") -> int:
    with suppress(psutil.Error):
        for member in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
            with suppress(psutil.Error):
                member.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    return process.wait() if process else os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def serve(scratch: str) -> None:
    gc.disable()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=requests.close)
        os.register_at_fork(after_in_child=replies.close)
    running: dict[int, subprocess.Popen[bytes] | None] = {}
    try:
        for line in requests:
            match json.loads(line):
                case {"preload": modules, "unimported": unimported}:
                    _preload(modules)
                    answer = int(_would_lend(unimported))
                case {"fork": folder}:
                    running[answer := _fork(folder)] = None
                case {"spawn": folder}:
                    command = [sys.executable, "-P", "-m", worker.__name__, folder]
                    process = subprocess.Popen(command, start_new_session=True)
                    running[answer := process.pid] = process
                case {"end": pid}:
                    answer = _end(pid, running.pop(pid))
            replies.write(b"%d\n" % answer)
    finally:
        for pid, started in running.items():
            _end(pid, started)
        shutil.rmtree(scratch, ignore_errors=True)
        worker.exit_now(0)


if __name__ == "__main__":
    serve(sys.argv[1])
