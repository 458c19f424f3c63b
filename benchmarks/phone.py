"""A slow phone, and a server for it. Times are read from the page's own clock."""

import gzip
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page

# Lighthouse's slow phone.
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 9e4}
SLOWDOWN = 4  # Chromium cannot slow a worker, so Material's search indexes at full speed
# `drawn` gives the time after the frame in which its test first holds.
WATCH = """window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach(({value}) => { shift += value; }))
  .observe({type: "layout-shift", buffered: true});
window.drawn = (test) => new Promise((done, fail) => {
  setTimeout(() => fail(new Error(`never drawn: ${test}`)), 240_000);
  const [changes, timer] = [new MutationObserver(look), setInterval(look, 25)];
  changes.observe(document, {childList: true, subtree: true});
  function look() {
    if (!test()) return;
    changes.disconnect();
    clearInterval(timer);
    requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));
  }
  look();
});"""


@cache
def compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes())


class Handler(SimpleHTTPRequestHandler):
    """Compresses and allows caching, as GitHub Pages does."""

    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        file = file / "index.html" if file.is_dir() else file
        if not file.exists():
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(compressed(file))))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(compressed(file))
        return None

    def handle(self) -> None:
        with suppress(ConnectionError):  # a browser that closes drops its connections
            super().handle()

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def phone(browser: Browser, storage: Any = None) -> Iterator[Page]:
    """Its cache is empty."""
    page = browser.new_page(viewport={"width": 360, "height": 740}, storage_state=storage)
    page.set_default_timeout(240_000)
    page.add_init_script(WATCH)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", NETWORK)
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    yield page
    page.context.close()


def showing(selector: str) -> str:
    return f"document.querySelector({selector!r})"


def seconds_to_load(page: Page, address: str, test: str) -> float:
    page.goto(address, wait_until="commit")
    return float(page.evaluate(f"drawn(() => {test})"))


def seconds_to_react(page: Page, deed: str, test: str = "true") -> float:
    return float(
        page.evaluate(f"""async () => {{
          const start = performance.now() / 1000;
          {deed};
          return await drawn(() => {test}) - start;
        }}""")
    )
