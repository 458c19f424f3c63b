import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright
from sandbox import ROOT, Sandbox

from editorial.project import Project
from editorial.publish.data.browser_python import runtime_folder

expect.set_options(timeout=60_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def serve(folder):
    """Yields the address of `folder`, which is a sub-path."""
    handler = partial(QuietHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


@pytest.fixture(scope="session")
def real(built):
    yield from serve(built)


@pytest.fixture(scope="session")
def club(tmp_path_factory):
    """A small site with every kind of part, so that these tests outlive any edit of a page."""
    box = Sandbox(tmp_path_factory.mktemp("club").resolve())
    shutil.copytree(ROOT / "tests/fixtures/club", box.root, dirs_exist_ok=True)
    runtime = runtime_folder(Project(ROOT))
    assert runtime.exists(), "run `editorial runtime` first"
    shutil.copytree(runtime, runtime_folder(Project(box.root)))
    box.html("")
    return box


@pytest.fixture(scope="session")
def small(club):
    yield from serve(club.root / "site")


def launch(chromium, **options):
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return chromium.launch(executable_path=next(found, None), **options)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


@pytest.fixture
def caching_page(browser):
    """A page with the back/forward cache on. Go back with `wait_until="commit"`."""
    own = launch(browser.browser_type, ignore_default_args=["--disable-back-forward-cache"])
    yield own.new_page()
    own.close()


@pytest.fixture
def visit(browser):
    """Opens a page in a fresh profile. The test fails on a console error or an outside request."""
    contexts, problems = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "blob:", "data:")):
            problems.append(request.url)

    def note_error(line):
        if line.type == "error":
            problems.append(f"{line.text} at {line.location['url']}")

    def open_page(address, script="", **options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.add_init_script(script)
        context.on("request", note_request)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("console", note_error)
        context.on("dialog", lambda dialog: dialog.accept())
        page = context.new_page()
        page.goto(address)
        return page

    open_page.problems = problems
    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
