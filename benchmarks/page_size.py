"""How the time for one page grows with its length, up to and past the limit. Prints a table."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import corpus
from authors import write_corpus
from timing import median

from editorial import limits


def main() -> None:
    (page,) = corpus.generate(1, seed=0)
    print("| Page, KB | `editorial build` | `mkdocs build` |\n|---|---|---|")
    for copies in (1, 16, 160, 1600):
        with tempfile.TemporaryDirectory() as scratch:
            long = replace(page, prose=[section * copies for section in page.prose])
            subject = write_corpus("editorial", [long], Path(scratch))
            size = subject.prose[0].stat().st_size
            if size > limits.PAGE_BYTES:
                seconds = median(partial(subject.seconds, "editorial", "build", refusal=b"limit"))
                print(f"| {size / 1000:.0f} | refused in {seconds:.2f} | |")
                continue
            subject.seconds()
            check = subject.after(subject.prose, "editorial", "build")
            print(f"| {size / 1000:.0f} | {check:.2f} | {subject.after(subject.prose):.2f} |")


if __name__ == "__main__":
    main()
