"""From saving an edit of each of the slowest real pages to seeing it checked in the preview.

python benchmarks/slow_pages.py --pages 5

The first claim on a page waits for a full run, and later edits are resumed from a checkpoint.
"""

import argparse
import re
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from authors import ROOT, clone
from timing import Preview, preview

from editorial.project import Project, page_stem, record_folder, snippet_path
from editorial.run.record import load


def slowest(count: int) -> list[str]:
    project = Project(ROOT)
    costs = {page: record.cost for page in project.documents() if (record := load(project, page))}
    return sorted(costs, key=lambda page: -costs[page])[:count]


def claim_to_refresh(server: Preview, page: str, number: int) -> float:
    start = time.perf_counter()
    with (server.subject.folder / page).open("a") as file:
        file.write(f"\nIt has [{number}]{{= len(range({number}))}} steps.\n")
    server.page_with(f'data-source="len(range({number}))"')
    return time.perf_counter() - start


def edit_last_label(snippet: Path) -> None:
    text = snippet.read_text("utf-8")
    *_, label = re.finditer(r'(?:xlabel|title)[(=]f?"', text)
    snippet.write_text(f"{text[: label.end()]}The {text[label.end() :]}", "utf-8")


def measure(server: Preview, page: str) -> list[float]:
    """The claim that comes with the edited label shows when the run has arrived."""
    folder = server.subject.folder
    record = folder / record_folder(page) / "record.json"
    row = [claim_to_refresh(server, page, 71)]
    stored = record.read_bytes()
    time.sleep(2)
    row.append(claim_to_refresh(server, page, 72))
    time.sleep(2)
    edit_last_label(folder / snippet_path(page))
    row.append(claim_to_refresh(server, page, 73))
    while record.read_bytes() == stored:  # the full run must not slow the next page
        time.sleep(0.1)
    time.sleep(2)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5)
    pages = slowest(parser.parse_args().pages)
    with tempfile.TemporaryDirectory() as scratch:
        subject = clone(Path(scratch, "site"))
        with preview(subject) as server:
            server.page_with(subject.prose[1], without="You can read now")
            print("| Seconds | Full run | A new claim | The last label |\n|---|---|---|---|")
            for page in pages:
                own = replace(server, subject=replace(subject, url=f"{page_stem(page)}/"))
                cells = " | ".join(f"{seconds:.3g}" for seconds in measure(own, page))
                print(f"| {page_stem(page)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
