"""Runs in the browser's Python, and undoes after each run whatever the reader's code changed.

A new interpreter would take seconds to start, and this takes a moment.
"""

import contextvars
import io
import os
import random
import sys
import tempfile
from collections.abc import Callable
from types import ModuleType
from typing import Any

# An extension module cannot be imported twice, so all of NumPy's are there from the start.
import numpy.fft
import numpy.linalg
import numpy.ma
import numpy.random
import numpy.testing

_IMMUTABLE_TYPE = 1 << 8


class Snapshot:
    """Every module's names, and the contents of the classes, lists and dictionaries among them."""

    def __init__(self) -> None:
        spaces = [vars(module) for module in sys.modules.values() if isinstance(module, ModuleType)]
        values = {id(value): value for space in spaces for value in space.values()}.values()
        self._dicts = [(d, d.copy()) for d in (*spaces, *(v for v in values if type(v) is dict))]
        self._lists = [(value, value.copy()) for value in values if type(value) is list]
        classes = (value for value in values if issubclass(type(value), type))
        self._classes = [(c, dict(vars(c))) for c in classes if not c.__flags__ & _IMMUTABLE_TYPE]
        self._environment = dict(os.environ)
        self._recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        # This loop calls no built-in function, since it is what puts them back.
        for space, saved in self._dicts:
            for name in space.keys() - saved.keys():
                del space[name]
            space.update(saved)
        for items, saved_items in self._lists:
            items[:] = saved_items
        for cls, saved in self._classes:
            _restore_class(cls, saved)
        os.environ.clear()
        os.environ.update(self._environment)
        sys.setrecursionlimit(self._recursion_limit)


def _restore_class(cls: type, saved: dict[str, Any]) -> None:
    own = vars(cls)
    for name in own.keys() - saved.keys():
        type.__delattr__(cls, name)
    for name, value in saved.items():
        if own.get(name, ...) is not value:
            type.__setattr__(cls, name, value)


def isolated(snapshot: Snapshot, function: Callable[[], Any]) -> Any:
    random.seed()
    numpy.random.seed()
    home = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # Unbuffered, so that what an endless loop printed has arrived when it is stopped.
        output = io.FileIO(1, "w", closefd=False)
        sys.stdout = sys.stderr = io.TextIOWrapper(output, "utf-8", "replace", write_through=True)
        try:
            # NumPy keeps its print options and its error settings in the context.
            return contextvars.copy_context().run(function)
        finally:
            snapshot.restore()
            os.chdir(home)
