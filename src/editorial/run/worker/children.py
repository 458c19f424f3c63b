"""Starts and ends snippets' processes on request. It answers one JSON line with a number."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, NoReturn

import psutil

exit_now = os._exit  # a snippet is given another


class Children:
    def __init__(self, work: Callable[[str], NoReturn]) -> None:
        """`work` runs in each fork, and is given the folder of its job."""
        self._work = work
        self._running: dict[int, subprocess.Popen[bytes] | None] = {}

    def serve(
        self, requests: IO[bytes], replies: IO[bytes], other: Callable[..., int] = int
    ) -> None:
        """When its input closes, for whatever reason, it kills every process that it started."""
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=requests.close)
            os.register_at_fork(after_in_child=replies.close)
        try:
            for line in requests:
                replies.write(b"%d\n" % self._answer(json.loads(line), other))
        finally:
            for pid in list(self._running):
                self._end(pid)

    def _answer(self, request: dict[str, Any], other: Callable[..., int]) -> int:
        match request:
            case {"fork": folder}:
                self._running[pid := self._fork(folder)] = None
                return pid
            case {"spawn": folder}:
                command = [sys.executable, "-P", "-m", "editorial.run.worker.main", folder]
                process = subprocess.Popen(command, start_new_session=True)
                self._running[process.pid] = process
                return process.pid
            case {"end": pid}:
                return self._end(pid)
        return other(**request)

    def _fork(self, folder: str) -> int:
        if pid := os.fork():
            return pid
        try:
            os.setsid()
            self._work(folder)
        finally:
            exit_now(1)

    def _end(self, pid: int) -> int:
        with suppress(psutil.Error):
            for member in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
                with suppress(psutil.Error):
                    member.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)
        process = self._running.pop(pid)
        return process.wait() if process else os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
