"""From saving a new claim on each of the slowest real pages to seeing it checked in the preview.

python benchmarks/slow_pages.py --pages 5

The first claim on a page waits for a full run, and the later ones are resumed from a checkpoint.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from authors import ROOT, clone
from timing import Preview, preview

from editorial.project import Project, page_stem, record_folder
from editorial.run.record import load


def slowest(count: int) -> list[str]:
    project = Project(ROOT)
    costs = {page: record.cost for page in project.documents() if (record := load(project, page))}
    return sorted(costs, key=lambda page: -costs[page])[:count]


def claim_to_refresh(server: Preview, page: str, number: int) -> float:
    """It returns only when the full run has stored its record."""
    folder = server.subject.folder
    record = folder / record_folder(page) / "record.json"
    before, start = record.read_bytes(), time.perf_counter()
    with (folder / page).open("a") as file:
        file.write(f"\nIt has [{number}]{{= len(range({number}))}} steps.\n")
    server.page_with(f'data-source="len(range({number}))"')
    seconds = time.perf_counter() - start
    while record.read_bytes() == before:
        time.sleep(0.1)
    time.sleep(3)  # for the refresh that the record asks for
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=5)
    pages = slowest(parser.parse_args().pages)
    with tempfile.TemporaryDirectory() as scratch:
        subject = clone(Path(scratch, "site"))
        with preview(subject) as server:
            server.page_with(subject.prose[1], without="You can read now")
            print("| Seconds | Full run | Resumed |\n|---|---|---|")
            for page in pages:
                own = replace(server, subject=replace(subject, url=f"{page_stem(page)}/"))
                full, resumed = (claim_to_refresh(own, page, number) for number in (71, 72))
                print(f"| {page_stem(page)} | {full:.3g} | {resumed:.3g} |", flush=True)


if __name__ == "__main__":
    main()
