"""Holds a snippet's process to its limits, and explains how it died."""

import json
import re
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from editorial import limits
from editorial.findings import Finding

_FRAME = re.compile(r'^  File "(.*)", line ([0-9]+)', re.MULTILINE)
_POSITION = re.compile(r"^at (.*):([0-9]+)$", re.MULTILINE)
_SEEN = re.compile(rb'^saw (".*")$', re.MULTILINE)


def supervise(pid: int, folder: Path, seconds: float, cancelled: threading.Event) -> str:
    """Wait for the process to end. If it has to be stopped, say why."""
    start = measured = time.monotonic()
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while not (folder / "result.json").exists() and process.status() != psutil.STATUS_ZOMBIE:
            now = time.monotonic()
            if cancelled.wait(min(0.05, 0.004 + (now - start) / 100)):
                return "the run was cancelled"
            family = [process]
            if now - measured > 0.5:  # listing the children is the costly part
                family, measured = [process, *process.children(recursive=True)], now
            if excess := _excess(family, folder, now - start, seconds):
                _ask_where(process)
                return excess
    return ""


def _excess(family: list[psutil.Process], folder: Path, elapsed: float, seconds: float) -> str:
    if elapsed > seconds:
        advice = "; a page that needs longer says `slow: true`" if seconds == limits.SECONDS else ""
        return f"the code was still running here after {seconds:g} seconds{advice}"
    memory = 0
    for process in family:
        with suppress(psutil.Error):
            memory += process.memory_info().rss
    if memory > limits.MEMORY_BYTES:
        return f"the code used more than {limits.MEMORY_BYTES // limits.MB} MB of memory"
    return output_excess(folder)


def output_excess(folder: Path) -> str:
    if sum((folder / name).stat().st_size for name in ("stdout", "stderr")) > limits.OUTPUT_BYTES:
        return f"the code printed more than {limits.OUTPUT_BYTES // limits.MB} MB"
    return ""


def _ask_where(process: psutil.Process) -> None:
    if sys.platform != "win32":
        process.send_signal(signal.SIGUSR1)
        time.sleep(0.05)


def cause_of_death(status: int) -> str:
    if status < 0:
        return f"Python crashed here ({signal.strsignal(-status)})"
    return f"the process ended here, with status {status}"


def seen_so_far(folder: Path) -> list[str]:
    """The project's files that the run has touched."""
    with suppress(OSError):
        return list(map(json.loads, _SEEN.findall((folder / "trace").read_bytes())))
    return []


def last_position(folder: Path, root: Path, default: str, message: str) -> Finding:
    """The innermost line of the author's in a dumped stack, or else the cell that was running."""
    trace = (folder / "trace").read_text("utf-8", errors="replace")
    for file, line in _FRAME.findall(trace):
        # faulthandler writes a character outside ASCII as an escape.
        path = Path(re.sub(r"\\x([0-9a-f]{2})|\\u([0-9a-f]{4})", _unescaped, file))
        if path.is_relative_to(root):
            return Finding(path.relative_to(root).as_posix(), int(line), message)
    file, line = [(default, 1), *_POSITION.findall(trace)][-1]
    return Finding(file, int(line), message)


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[1] or match[2], 16))
