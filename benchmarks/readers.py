"""What a reader waits for on a slow phone, against stock Material with MathJax. Prints tables.

Run `editorial runtime` first. MathJax is fetched with npm and served from this computer.
"""

import gzip
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright
from timing import ENVIRONMENT, REPEATS, median

from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.publish.data.search import entry, files

ROOT = Path(__file__).resolve().parents[1]
# Lighthouse's slow phone.
NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 2e5, "uploadThroughput": 9e4}
SLOWDOWN = 4
STOCK = """site_name: Stock
theme: {name: material, font: false}
markdown_extensions: [pymdownx.superfences, {pymdownx.arithmatex: {generic: true}}]
extra_javascript: [es5/tex-mml-chtml.js]
"""
STOCK_SEARCH = """site_name: Stock
theme: {name: material, font: false, features: [navigation.prune]}
"""
# Ten answers a day, in the stored format 2.
A_YEARS_HISTORY = """async () => {
  const { problems } = await (await fetch("../catalog.json")).json();
  const parts = problems.flatMap(({ id, parts }) => parts.map(({ label }) => `${id}#${label}`));
  const site = encodeURIComponent(new URL("..", location).pathname);
  for (let n = 0; n < 3650; n++)
    localStorage[`editorial.2/${site}/events/e${n}`] = JSON.stringify({
      part: parts[(7 * n) % parts.length], kind: "attempt", right: n % 3 > 0,
      at: Date.now() - n * 864e4,
    });
}"""
TIME_NEXT = """(button) => new Promise((done) => {
  const [start, old] = [performance.now(), document.querySelector(".ed-question")];
  const look = () => [null, old].includes(document.querySelector(".ed-question"))
    ? requestAnimationFrame(look) : done((performance.now() - start) / 1000);
  button.click();
  look();
})"""
WATCH_SHIFTS = """window.shift = 0;
new PerformanceObserver((list) => list.getEntries().forEach(({value}) => { shift += value; }))
  .observe({type: "layout-shift", buffered: true});"""
OURS_READABLE = """performance.getEntriesByName("first-contentful-paint").length
  && [...document.fonts].some((font) => font.status == "loaded") && performance.now()"""
STOCK_READABLE = """document.querySelector("mjx-container")
  && document.fonts.status == "loaded" && performance.now()"""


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
def phone(browser: Browser, history: Any = None) -> Iterator[Page]:
    page = browser.new_page(viewport={"width": 360, "height": 740}, storage_state=history)
    page.set_default_timeout(240_000)
    page.add_init_script(WATCH_SHIFTS)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", NETWORK)
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    yield page
    page.context.close()


def build(project: Path, site: Path) -> None:
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", str(site)]
    subprocess.run(command, cwd=project, env=ENVIRONMENT, check=True)


def build_stock(notebook: Path, project: Path, site: Path) -> None:
    """The same words, formulas and code, taken from the page's solution notebook."""
    (project / "docs").mkdir(parents=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", project, "mathjax@3.2.2"], check=True)
    (project / "node_modules/mathjax/es5").rename(project / "docs/es5")
    pieces = [
        f"```python\n{cell['source']}\n```" if cell["cell_type"] == "code" else cell["source"]
        for cell in json.loads(notebook.read_bytes())["cells"]
    ]
    (project / "docs/index.md").write_text("\n\n".join(pieces), "utf-8")
    (project / "mkdocs.yml").write_text(STOCK)
    build(project, site)


def build_stock_search(www: Path) -> None:
    """Material's own search, over only the words that ours holds."""
    docs = www / "searched/docs"
    docs.mkdir(parents=True)
    for file in (www / "ours/search/text").iterdir():
        sections = json.loads(file.read_text().partition("=")[2])["data"]
        text = "".join(f"## {heading}\n\n{words}\n\n" for _, heading, words in sections)
        (docs / f"{file.stem}.md").write_text(text, "utf-8")
    shutil.copy(docs / "0.md", docs / "index.md")
    (docs.parent / "mkdocs.yml").write_text(STOCK_SEARCH)
    build(docs.parent, www / "stock-search")


def first_visit(browser: Browser, address: str, readable: str) -> list[float]:
    def once() -> list[float]:
        with phone(browser) as page:
            page.goto(address, wait_until="commit")
            seconds = page.wait_for_function(readable, polling=20).json_value() / 1000
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(3000)  # a busy script may yet load more, or move the text
            sizes = page.evaluate("performance.getEntries().map((e) => e.transferSize ?? 0)")
            return [seconds, sum(sizes) / 1000, page.evaluate("shift")]

    runs = [once() for _ in range(REPEATS)]
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def grow_tenfold(site: Path) -> None:
    def copies(items: list[dict[str, Any]], *keys: str) -> list[dict[str, Any]]:
        return [i | {k: "x" * n + i[k] for k in keys} for n in range(10) for i in items]

    catalog = json.loads((site / "catalog.json").read_bytes())
    catalog["problems"] = copies(catalog["problems"], "id", "paper")
    catalog["papers"] = copies(catalog["papers"], "id")
    (site / "catalog.json").write_text(json.dumps(catalog))
    pages = Pipeline(Project(ROOT)).pages
    read = list(filter(None, map(pages.get, pages.documents)))
    entries = [entry("x" * n + page.path, page.title, "", page) for n in range(10) for page in read]
    for place, content in files(entries).items():
        (site / place).unlink(missing_ok=True)  # it is a link into the build's cache
        (site / place).write_bytes(content)
    compressed.cache_clear()


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def search(page: Page, site: str) -> None:
    page.goto(f"{site}?q=lasso")
    page.locator(".md-search-result__link").first.wait_for()


def finder(page: Page, site: str) -> None:
    page.goto(f"{site}practice/")
    page.locator(".ed-chip").first.wait_for()


def mock(page: Page, site: str) -> None:
    page.goto(f"{site}practice/sit/?paper=usaaio/2027/mock-1")
    page.get_by_role("button", name="Start the clock").click()
    page.locator(".ed-clock").wait_for()


def drill(page: Page, site: str) -> None:
    page.goto(f"{site}practice/drill/")
    page.locator(".ed-question").wait_for()


def review(page: Page, site: str) -> None:
    page.goto(f"{site}practice/review/")
    page.locator(".ed-question").wait_for()


def cold(browser: Browser, site: str, action: Callable[[Page, str], None], history: Any) -> float:
    with phone(browser, history) as page:
        return seconds(partial(action, page, site))


def next_question(browser: Browser, site: str, history: Any) -> float:
    def once() -> float:
        page.get_by_label("Progress").select_option("missed")
        page.wait_for_timeout(3000)  # a student takes far longer over a question
        return float(page.get_by_role("button", name="Next question").evaluate(TIME_NEXT))

    with phone(browser, history) as page:
        drill(page, site)
        return median(once)


def with_history(browser: Browser, site: str) -> Any:
    with browser.new_context() as context:
        finder(page := context.new_page(), site)
        page.evaluate(A_YEARS_HISTORY)
        return context.storage_state()


def tools(browser: Browser, site: str, history: Any) -> dict[str, float]:
    actions = (search, finder, mock, drill, review)
    row = {own.__name__: median(partial(cold, browser, site, own, history)) for own in actions}
    return row | {"next question": next_question(browser, site, history)}


def presses_of_run(browser: Browser, site: str) -> list[float]:
    with phone(browser) as page:
        page.goto(f"{site}learn/18-vectors/")
        page.get_by_role("button", name="Edit and run").first.click()

        def press() -> None:
            page.get_by_role("button", name="Run", exact=True).first.click()
            page.locator('.ed-verdict[data-status="ran"]').wait_for()

        return [seconds(press), seconds(press)]


def report(browser: Browser, www: Path, address: str) -> None:
    problems = json.loads((www / "ours/catalog.json").read_bytes())["problems"]
    heaviest = max(problems, key=lambda p: (www / "ours" / p["url"] / "index.html").stat().st_size)
    build_stock(www / "ours" / heaviest["notebooks"]["solution"], www / "source", www / "stock")
    ours = first_visit(browser, f"{address}ours/{heaviest['url']}", OURS_READABLE)
    stock = first_visit(browser, f"{address}stock/", STOCK_READABLE)
    print(f"| {heaviest['id']} | editorial | Material and MathJax |\n|---|---|---|")
    names = ("Seconds until the maths is readable", "KB loaded", "Layout shift")
    for name, own, other in zip(names, ours, stock, strict=True):
        print(f"| {name} | {own:.3g} | {other:.3g} |")
    first, second = presses_of_run(browser, f"{address}ours/")
    print(f"\nRun: {first:.3g} s, then {second:.3g} s")
    build_stock_search(www)
    stock_search = median(partial(cold, browser, f"{address}stock-search/", search, None))
    print(f"\nStock Material's first search result: {stock_search:.3g} s")
    history = with_history(browser, f"{address}ours/")
    today = tools(browser, f"{address}ours/", history)
    grow_tenfold(www / "ours")
    print("\n| Seconds, with a year's history | Today | Ten times the catalog |\n|---|---|---|")
    for name, grown in tools(browser, f"{address}ours/", history).items():
        print(f"| {name} | {today[name]:.3g} | {grown:.3g} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as www, sync_playwright() as playwright:
        build(ROOT, Path(www, "ours"))
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=www))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        report(browser, Path(www), f"http://127.0.0.1:{server.server_port}/")


if __name__ == "__main__":
    main()
