"""Our end of the line to the server."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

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


class Line:
    """To a process that starts others: see `Children`."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests = requests
        self._replies = replies
        self.turn = threading.RLock()  # held across requests that nothing may come between

    def greeting(self) -> int | None:
        """The number that a checkpoint sends unasked, if it lived to send it."""
        with suppress(OSError, ValueError):
            return int(self._replies.readline())
        return None

    def ask(self, **request: Any) -> int:
        with self.turn:
            try:
                self._requests.write(json.dumps(request).encode() + b"\n")
                self._requests.flush()
                return int(self._replies.readline())
            except (OSError, ValueError):
                raise ServerGone from None

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        self._replies.close()


class Launcher(Line):
    def __init__(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="editorial-")).resolve()
        self._stamp = (installation_stamp(), style_digest())
        # In a session of its own, Ctrl-C does not reach it before it has cleaned up.
        self._server = subprocess.Popen(
            [sys.executable, "-P", "-m", "editorial.run.server", str(self.scratch)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._server.stdin and self._server.stdout
        super().__init__(self._server.stdin, self._server.stdout)

    @property
    def is_usable(self) -> bool:
        """False once what the server has imported is out of date."""
        is_alive = self._server.poll() is None
        return is_alive and self._stamp == (installation_stamp(), style_digest())

    def close(self) -> None:
        super().close()
        self._server.wait()
