"""Leaves a copy of the process after each costly cell, from which the preview can run on.

A checkpoint lives for as long as the preview keeps its connection open. Linux only.
"""

import json
import os
import random
import socket
import stat
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, NoReturn

import psutil

from editorial import limits
from editorial.run.worker.children import Children, exit_now


class _Checkpoint(NamedTuple):
    process: psutil.Process
    seconds: float  # of the run before it
    memory: int


class _OpenFile(NamedTuple):
    stat: os.stat_result
    position: int | None  # None for a connection that a library keeps idle


class Checkpoints:
    def __init__(self, address: str, resume: Callable[[str], NoReturn], written: set[str]) -> None:
        """`written` grows with each file that the run opens for writing."""
        self._written = written
        self._address = address
        self._resume = resume
        self._own = _descriptors()  # the worker's, which a resumed run replaces or leaves alone
        self._start = time.monotonic()
        self._kept: list[_Checkpoint] = []

    def offer(self, cell: int) -> None:
        seconds = time.monotonic() - self._start
        saved = seconds - (self._kept[-1].seconds if self._kept else 0)
        if saved < limits.CHECKPOINT_SECONDS or not _is_alone() or _shares_memory():
            return
        memory = psutil.Process().memory_info().rss
        if memory > limits.CHECKPOINT_BYTES or (files := _open_files(self._own)) is None:
            return
        while self._kept and self._is_full(memory):
            self._drop_least_useful(seconds)
        with suppress(OSError, ValueError, psutil.Error):  # the run does not depend on it
            self._kept.append(_Checkpoint(self._leave_copy(cell, files), seconds, memory))

    def _is_full(self, memory: int) -> bool:
        total = memory + sum(kept.memory for kept in self._kept)
        return len(self._kept) == limits.CHECKPOINTS or total > limits.CHECKPOINT_BYTES

    def _drop_least_useful(self, now: float) -> None:
        times = [0, *(kept.seconds for kept in self._kept), now]
        nearest = min(range(len(self._kept)), key=lambda n: times[n + 1] - times[n])
        with suppress(psutil.Error):
            self._kept.pop(nearest).process.kill()

    def _leave_copy(self, cell: int, files: dict[int, _OpenFile]) -> psutil.Process:
        """By two forks, so that it is no child of the run, and does not end with it."""
        generator = random.getstate()  # Python seeds it afresh in every fork
        written = _states(self._written)

        def resume(folder: str) -> NoReturn:
            if _states(self._written) != written:  # by the cells that came after this one
                exit_now(1)
            random.setstate(generator)
            _reopen(files)
            self._resume(folder)

        with socket.socket(socket.AF_UNIX) as line:
            line.connect(self._address)
            heard, told = os.pipe()
            with warnings.catch_warnings(action="ignore"):
                between = os.fork()
            if not between:
                try:
                    os.setsid()
                    if pid := os.fork():
                        os.write(told, b"%d" % pid)
                    else:
                        line.sendall(json.dumps(cell).encode() + b"\n")
                        Children(resume).serve(_stream(line, "rb"), _stream(line, "wb"))
                finally:
                    exit_now(0)
        os.close(told)
        os.waitpid(between, 0)
        with open(heard, "rb", 0) as pipe:
            return psutil.Process(int(pipe.read(20)))


def _stream(line: socket.socket, mode: str) -> IO[bytes]:
    return os.fdopen(os.dup(line.fileno()), mode, buffering=0)


def _is_alone() -> bool:
    """A fork has no copy of a thread or of a child. That of tqdm only redraws idle bars."""
    threads = [own for own in threading.enumerate() if type(own).__name__ != "TMonitor"]
    return len(threads) == 1 and not psutil.Process().children()


def _shares_memory() -> bool:
    """A fork has no copy of that either. A semaphore, such as tqdm's lock, holds no data."""
    maps = Path("/proc/self/maps").read_bytes().splitlines()
    return any(b" rw-s " in line and b"/sem." not in line for line in maps)


def _states(files: set[str]) -> dict[str, tuple[int, int]]:
    """An empty file counts as none, since libraries keep touching their lock files."""
    found = {file: os.stat(file) for file in list(files) if os.path.isfile(file)}
    return {file: (own.st_size, own.st_mtime_ns) for file, own in found.items() if own.st_size}


def _descriptors() -> set[int]:
    folder = Path("/proc/self/fd")
    return {int(name) for name in os.listdir(folder) if os.path.lexists(folder / name)}


def _open_files(own: set[int]) -> dict[int, _OpenFile] | None:
    """None if one is written to or is a pipe, since two processes cannot share that."""
    import fcntl

    files = {}
    for descriptor in _descriptors() - own:
        found = os.fstat(descriptor)
        is_read = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
        if stat.S_ISREG(found.st_mode) and is_read:
            files[descriptor] = _OpenFile(found, os.lseek(descriptor, 0, os.SEEK_CUR))
        elif stat.S_ISSOCK(found.st_mode) and _is_to_another_host(descriptor):
            files[descriptor] = _OpenFile(found, None)
        else:
            return None
    return files


def _is_to_another_host(descriptor: int) -> bool:
    with socket.socket(fileno=os.dup(descriptor)) as connection:
        return connection.family != socket.AF_UNIX


def _reopen(files: dict[int, _OpenFile]) -> None:
    """Forks share a file's position. A connection looks closed, so its library makes a new one."""
    # A library may close its files in a fork, as Matplotlib does with fonts.
    for descriptor in files.keys() & _descriptors():
        before, position = files[descriptor]
        if os.path.samestat(os.fstat(descriptor), before):
            path = os.devnull if position is None else f"/proc/self/fd/{descriptor}"
            own = os.open(path, os.O_RDONLY)
            os.lseek(own, position or 0, os.SEEK_SET)
            os.dup2(own, descriptor, inheritable=False)
            os.close(own)
