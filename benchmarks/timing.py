"""Times one tool on one project: builds, edits and the preview."""

import os
import re
import signal
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import urlopen

import psutil

ENVIRONMENT = os.environ | {"NO_MKDOCS_2_WARNING": "1", "MPLBACKEND": "agg"}
REPEATS = 3
LONG_SECONDS = 30  # a longer wait is timed once


@dataclass
class Subject:
    folder: Path
    build: list[str]  # a module and its arguments
    url: str  # of the page that is edited
    prose: tuple[Path, str]  # a file, and a word in it that an edit can append to
    code: tuple[Path, str]
    edits: int = 0
    serve_options: tuple[str, ...] = ()

    def edit(self, place: tuple[Path, str]) -> str:
        file, word = place
        self.edits += 1
        new = f"{word}x{self.edits}x"
        text, count = re.subn(rf"{word}(x[0-9]+x)?", new, file.read_text("utf-8"), count=1)
        assert count, f"{file} has no {word}"
        file.write_text(text, "utf-8")
        return new

    def seconds(self, *command: str, refusal: bytes = b"") -> float:
        """With `refusal`, the command must fail and print it."""
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", *(command or self.build)],
            cwd=self.folder,
            env=ENVIRONMENT,
            capture_output=True,
        )
        is_as_expected = bool(done.returncode) == bool(refusal) and refusal in done.stdout
        assert is_as_expected, (done.stdout + done.stderr).decode()[-2000:]
        return time.perf_counter() - start

    def after(self, place: tuple[Path, str] | None, *command: str) -> float:
        def once() -> float:
            if place:
                self.edit(place)
            return self.seconds(*command)

        return median(once)

    def peak_megabytes(self) -> float:
        """Of the build's own process."""
        command = [sys.executable, "-m", *self.build]
        process = subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT)
        return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def median(measure: Callable[[], float]) -> float:
    first = measure()
    repeats = REPEATS if first < LONG_SECONDS else 1
    return statistics.median([first, *(measure() for _ in range(repeats - 1))])


@dataclass
class Preview:
    subject: Subject
    address: str
    process: psutil.Popen

    def get(self, path: str) -> str:
        with suppress(OSError), urlopen(self.address + path) as response:
            return str(response.read().decode())
        return ""

    def page_with(self, word: str, without: str = "The code is running") -> str:
        """Waits as a browser does: for the server's signal, and then for the page."""
        while True:
            assert self.process.poll() is None, "the preview has ended"
            html = self.get(self.subject.url)
            if word in html and without not in html:
                return html
            self._wait_for_reload(html)

    def _wait_for_reload(self, html: str) -> None:
        if epoch := re.search(r"livereload\(([0-9]+), ([0-9]+)\)", html):
            self.get(f"livereload/{epoch[1]}/{epoch[2]}")
        else:
            time.sleep(0.02)

    def save_to_refresh(self, place: tuple[Path, str]) -> float:
        time.sleep(1.3)  # a person does not save in step with the server's polling
        start = time.perf_counter()
        self.page_with(self.subject.edit(place))
        return time.perf_counter() - start


@contextmanager
def preview(subject: Subject) -> Iterator[Preview]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--quiet", "--dev-addr", address]
    # A background job ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    server = psutil.Popen(
        [*command, *subject.serve_options],
        cwd=subject.folder,
        env=ENVIRONMENT,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield Preview(subject, f"http://{address}/", server)
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()
