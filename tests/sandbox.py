"""A small project in a temporary folder, and the commands that an author runs in it."""

import contextlib
import io
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace
from urllib.error import URLError
from urllib.request import urlopen

import psutil
import pytest

from editorial.cli import main
from editorial.publish.rendering import Renderer

ROOT = Path(__file__).resolve().parents[1]
FOLDER = "usaaio/2030/round-1"
PAGE = f"docs/{FOLDER}/1-one.md"
SNIPPET = f"snippets/{FOLDER}/1-one.py"
RECORD = f"records/{FOLDER}/1-one"
URL = f"{FOLDER}/1-one/"
CONFIG = """\
site_name: Test
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]
theme: {name: editorial}
plugins: [editorial]
"""
FRONT = "---\ntitle: One\nprovenance: practice\ntopics: [numpy]\n---\n\n"
PART = "## 1.1 First\n\n/// question\n    points: 1\nWhy?\n///\n\n/// solution\n{}\n///\n"
BODY_LINE = 15  # of the first line of a solution written with `Sandbox.problem`


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def runs(self):
        return int(self.err.split("checked, ")[1].split()[0])

    @property
    def findings(self):
        return [line for line in self.out.splitlines() if not line.startswith((" ", "updated"))]


class Sandbox:
    def __init__(self, root):
        self.root = root
        self.write("mkdocs.yml", CONFIG)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def problem(self, solution="Because.", code="x = 1", name="1-one"):
        self.write(f"docs/{FOLDER}/{name}.md", FRONT + PART.format(dedent(solution).strip("\n")))
        self.write(f"snippets/{FOLDER}/{name}.py", dedent(code).strip("\n") + "\n")
        return self

    def editorial(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.root),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                status = main(arguments)
            except SystemExit as stop:
                status = stop.code
        return Result(status, out.getvalue(), err.getvalue())

    def build(self, *arguments):
        return self.editorial("build", *arguments)

    def passes(self, *arguments):
        result = self.build(*arguments)
        assert (result.status, result.findings) == (0, []), result.out
        return result

    def start(self, *arguments, **options):
        return subprocess.Popen([sys.executable, "-m", *arguments], cwd=self.root, **options)

    def mkdocs(self, *arguments, **environment):
        return mkdocs(self.root, "build", *arguments, **environment)

    def html(self, url=URL, **environment):
        result = self.mkdocs("--strict", **environment)
        assert result.status == 0, result.err
        return self.read(f"site/{url}index.html")

    def files(self, *folders):
        found = (file for folder in folders for file in (self.root / folder).rglob("*"))
        return {file.relative_to(self.root): file.read_bytes() for file in found if file.is_file()}

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        command = ["git", *identity, *arguments]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True).stdout

    @contextlib.contextmanager
    def serving(self, *options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        with (self.root / ".log").open("w") as log:
            process = self.start("mkdocs", "serve", "-a", address, *options, stdout=log, stderr=log)
        try:
            yield Preview(f"http://{address}/", process)
        finally:
            process.kill()
            process.wait()


@dataclass
class Preview:
    address: str
    process: subprocess.Popen

    def get(self, url):
        try:
            with urlopen(self.address + url) as response:
                return response.read().decode()
        except (URLError, ConnectionError):
            return ""

    def shows(self, text, url=URL):
        return eventually(lambda: text in self.get(url))


def mkdocs(folder, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-m", "mkdocs", *arguments],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"NO_MKDOCS_2_WARNING": "1", "PYTHONUTF8": "1"} | environment,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def rendered(page, pipeline, settings):
    """The HTML and the notebooks of a page that was read from a text, and is in no file."""
    pages = SimpleNamespace(get=lambda path: page, memo=pipeline.memo)
    pipeline.memo.stored = lambda name, stage, *arguments: stage(*arguments)
    renderer = Renderer(pages, settings)
    html = renderer.editorial(page.path, None, "", "")["html"]
    return html, renderer.notebooks(page.path, None, "")["files"]


def shares(count):
    """For a test of every `count`th page. All shares but the first are left to the weekly job."""
    return [0, *(pytest.param(share, marks=pytest.mark.weekly) for share in range(1, count))]


def eventually(condition, seconds=60):
    """The limit is generous, since it only ends a test that has already failed."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
