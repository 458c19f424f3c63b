"""Starts each snippet's process: by a fork, with the libraries already imported, or afresh.

When its input closes, it removes the scratch folder.
"""

import gc
import importlib
import io
import os
import shutil
import sys
from contextlib import suppress
from typing import NoReturn

import editorial.kinds  # noqa: F401  (once here, and not in each child that unpickles a request)
from editorial.run.libraries import PRELOADED
from editorial.run.worker import main as worker
from editorial.run.worker.children import Children, exit_now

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


def _get_ready(preload: list[str], unimported: list[str]) -> int:
    _preload(preload)
    return int(_would_lend(unimported))


def _work(folder: str) -> NoReturn:
    gc.enable()
    worker.main(folder)


def serve(scratch: str) -> None:
    gc.disable()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        Children(_work).serve(requests, replies, _get_ready)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        exit_now(0)


if __name__ == "__main__":
    serve(sys.argv[1])
