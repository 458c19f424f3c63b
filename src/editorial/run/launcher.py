"""Our end of the line to the server."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from editorial.run.libraries import installation_stamp
from editorial.run.record import STYLE, style_digest

_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")
_ENVIRONMENT = {f"{library}_NUM_THREADS": "1" for library in _THREADS} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONOPTIMIZE": "",  # or every `assert` would be skipped
    "PYTHONUTF8": "1",
    "MATPLOTLIBRC": str(STYLE),
    "MPLBACKEND": "agg",
    "COLUMNS": "88",
}


class ServerGone(Exception):
    pass


class Launcher:
    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="editorial-")).resolve()
        self._stamp = (installation_stamp(), style_digest())
        self._lock = threading.Lock()
        # In a session of its own, Ctrl-C does not reach it before it has cleaned up.
        self._server = subprocess.Popen(
            [sys.executable, "-P", "-m", "editorial.run.server", str(self.scratch)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @property
    def is_usable(self) -> bool:
        """False once what the server has imported is out of date."""
        is_alive = self._server.poll() is None
        return is_alive and self._stamp == (installation_stamp(), style_digest())

    def ask(self, **request: Any) -> int:
        assert self._server.stdin and self._server.stdout
        with self._lock:
            try:
                self._server.stdin.write(json.dumps(request).encode() + b"\n")
                self._server.stdin.flush()
                return int(self._server.stdout.readline())
            except (OSError, ValueError):
                raise ServerGone from None

    def close(self) -> None:
        assert self._server.stdin and self._server.stdout
        with suppress(OSError):
            self._server.stdin.close()
        self._server.wait()
        self._server.stdout.close()
