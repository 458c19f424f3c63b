"""What a reader waits for on a slow phone, against stock Material with MathJax. Prints tables.

Run `editorial runtime` first. MathJax is fetched with npm and served from this computer.
"""

import argparse
import random
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from urllib.parse import quote

import reader_sites as sites
from history import a_years_storage
from phone import phone, seconds_to_load, seconds_to_react, served, showing
from playwright.sync_api import Browser, Page, sync_playwright
from timing import REPEATS

ROOT = Path(__file__).resolve().parents[1]
QUERIES = QUESTIONS = 15
OURS_READABLE = """performance.getEntriesByName("first-contentful-paint").length
  && [...document.fonts].some((font) => font.status == "loaded")"""
STOCK_READABLE = 'document.querySelector("mjx-container") && document.fonts.status == "loaded"'
FIRST_PAINT = 'performance.getEntriesByName("first-contentful-paint")[0].startTime / 1000'
# Our result shows its title first. It counts only once it has its text, as Material's has.
OUR_RESULT = showing(".md-search-result__link h1 ~ p")
STOCK_RESULT = showing(".md-search-result__link")
QUESTION = showing(".ed-question")
HALF_A_YEAR_ON = date.today() + timedelta(weeks=26)
TOOLS = {
    "The finder": ("", ".ed-chip"),
    "A mock's rules": ("sit/?paper=usaaio/2027/mock-1", "#tool form"),
    "The drill": ("drill/", ".ed-question"),
    "The review": ("review/", ".ed-question"),
    "The plan": (f"plan/?round=usaaio-2&hours=10&date={HALF_A_YEAR_ON}", ".ed-plan li"),
    "Progress": ("progress/", ".ed-review li"),
}
Column = dict[str, float]


@dataclass
class Bench:
    browser: Browser
    www: Path
    address: str
    seed: int


def print_table(title: str, columns: Mapping[str, Column]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in next(iter(columns.values())):
        cells = " | ".join(f"{column[row]:.3g}" for column in columns.values())
        print(f"| {row} | {cells} |", flush=True)


def medians(measure: Callable[[], Column]) -> Column:
    runs = [measure() for _ in range(REPEATS)]
    return {row: statistics.median(run[row] for run in runs) for row in runs[0]}


def spread(name: str, times: Iterable[float]) -> Column:
    ordered = sorted(times)
    return {f"{name}, median": statistics.median(ordered), f"{name}, slowest": ordered[-1]}


def maths(bench: Bench) -> None:
    def visit(path: str, readable: str) -> Column:
        with phone(bench.browser) as page:
            seconds = seconds_to_load(page, bench.address + path, readable)
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(2000)  # a busy script may yet load more, or move the text
            sizes = page.evaluate("performance.getEntries().map((e) => e.transferSize ?? 0)")
            return {
                "Seconds until the maths is readable": seconds,
                "KB loaded": sum(sizes) / 1000,
                "Layout shift": page.evaluate("shift"),
            }

    ours = bench.www / "ours"
    problems = sites.catalog_of(ours)["problems"]
    heaviest = max(problems, key=lambda p: (ours / p["url"] / "index.html").stat().st_size)
    sites.build_stock_maths(ours / heaviest["notebooks"]["solution"], bench.www / "stock-maths")
    columns = {
        "editorial": medians(partial(visit, f"ours/{heaviest['url']}", OURS_READABLE)),
        "Material with MathJax": medians(partial(visit, "stock-maths/", STOCK_READABLE)),
    }
    print_table(f"First visit to {heaviest['id']}", columns)


def search(bench: Bench) -> None:
    """Each query is the title of a page drawn by lot, and comes in a link to the home page."""
    titles = [entry.title for entry in sites.search_entries(bench.www / "ours")]
    queries = random.Random(bench.seed).sample(titles, QUERIES)

    def times(site: str, result: str) -> Column:
        results, pages = [], []
        for query in queries:
            with phone(bench.browser) as page:
                address = f"{bench.address}{site}/?q={quote(query)}"
                results.append(seconds_to_load(page, address, result))
                pages.append(page.evaluate(FIRST_PAINT))
        return spread("First result", results) | {"First paint, median": statistics.median(pages)}

    sites.build_stock_search(bench.www / "ours", bench.www / "stock-search")
    columns = {
        "editorial": times("ours", OUR_RESULT),
        "Material": times("stock-search", STOCK_RESULT),
        "editorial, ten times the pages": times("tenfold", OUR_RESULT),
    }
    print_table("Seconds, page load included", columns)
    print(f"\nThe queries: {'; '.join(queries)}")


def series(page: Page, tool: str) -> Column:
    """Right and wrong answers in turn. They are marked by hand, which suits any question."""
    marking, moving = [], []
    for n in range(QUESTIONS):
        page.wait_for_timeout(2000)  # a student takes far longer over a question
        mark = f"""const control = {showing(".ed-actions select")};
          control.value = "{"missed" if n % 2 else "alone"}";
          control.dispatchEvent(new Event("change"))"""
        marking.append(seconds_to_react(page, mark))
        page.wait_for_timeout(300)
        press = f"const old = {QUESTION}; {showing('.ed-onward button')}.click()"
        moving.append(seconds_to_react(page, press, f"![null, old].includes({QUESTION})"))
    return spread(f"{tool}: a mark", marking) | spread(f"{tool}: the next question", moving)


def tools_of(bench: Bench, name: str) -> Column:
    site = f"{bench.address}{name}/"
    storage = a_years_storage(sites.catalog_of(bench.www / name), site, bench.seed)

    def load(page: Page, tool: str) -> float:
        path, selector = TOOLS[tool]
        return seconds_to_load(page, f"{site}practice/{path}", showing(selector))

    def visit(tool: str) -> Column:
        with phone(bench.browser, storage) as page:
            column = {tool: load(page, tool)}
            if tool == "A mock's rules":
                press = f"{showing('#tool form')}.requestSubmit()"
                column["Starting its clock"] = seconds_to_react(page, press, showing(".ed-clock"))
            return column

    column: Column = {}
    for tool in TOOLS:
        column |= medians(partial(visit, tool))
    for tool in ("The drill", "The review"):
        with phone(bench.browser, storage) as page:
            load(page, tool)
            column |= series(page, tool)
    return column


def tools(bench: Bench) -> None:
    columns = {
        "Today": tools_of(bench, "ours"),
        "Ten times the catalog": tools_of(bench, "tenfold"),
    }
    print_table("Seconds, with a year's history", columns)


def python(bench: Bench) -> None:
    with phone(bench.browser) as page:
        page.goto(f"{bench.address}ours/learn/18-vectors/")
        page.get_by_role("button", name="Edit and run").first.click()
        run = page.get_by_role("button", name="Run", exact=True).first
        run.evaluate("(button) => { window.run = button; }")
        ran = showing(".ed-verdict[data-status=ran]")
        presses = {n: seconds_to_react(page, "run.click()", ran) for n in ("First", "Second")}
    print_table("Press of Run", {"Seconds": presses})


def main() -> None:
    jobs = {job.__name__: job for job in (maths, search, tools, python)}
    parser = argparse.ArgumentParser(description=__doc__)
    # The first press of Run downloads Python for a minute, so it is timed only on request.
    parser.add_argument("--only", nargs="+", choices=jobs, default=["maths", "search", "tools"])
    parser.add_argument("--seed", type=int, default=1, help="draws the queries and the history")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        www = Path(folder)
        sites.build(ROOT, www / "ours")
        sites.grow_tenfold(www / "ours", www / "tenfold")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with served(www) as address:
            for name in options.only:
                jobs[name](Bench(browser, www, address, options.seed))


if __name__ == "__main__":
    main()
