"""What an author waits for, with our tool and its peers, in one run. Prints a Markdown table.

python benchmarks/authors.py --pages 24 --seed 1
python benchmarks/authors.py --pages 240 --tools editorial material
python benchmarks/authors.py --real
"""

import argparse
import compileall
import json
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import corpus
from timing import ENVIRONMENT, Subject, median, preview

from editorial.run.runner import cores

ROOT = Path(__file__).resolve().parents[1]
MKDOCS = ["mkdocs", "build", "--quiet"]
TEMPLATES = "docs/usaaio/bank/3-python-and-numpy.md"
DOWNLOAD = "docs/usaaio/2025/round-1/3-titanic.md"
ONCE = ["timeit", "--number=1", "--repeat=1"]
# The first page is run twice, so what its first run took more is the imports.
BARE_RUN = """
import io, runpy, sys, time
def run(file):
    start = time.perf_counter()
    runpy.run_path(file)
    plt = sys.modules["matplotlib.pyplot"]
    plt.savefig(io.BytesIO(), format="svg"), plt.close("all")
    return time.perf_counter() - start
cold, *warm = map(run, [sys.argv[1], *sys.argv[1:]])
print([cold - warm[0], sum(warm)])
"""
TOOLS = {
    "editorial": (corpus.editorial, MKDOCS),
    "markdown-exec": (corpus.markdown_exec, MKDOCS),
    "mkdocs-jupyter": (corpus.mkdocs_jupyter, MKDOCS),
    "myst-nb": (corpus.myst_nb, ["sphinx", "--quiet", "--jobs", "2", "docs", "site"]),
    "material": (corpus.material, MKDOCS),
}


def write_corpus(tool: str, pages: list[corpus.Page], folder: Path) -> Subject:
    files, build = TOOLS[tool]
    for path, text in files(pages):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    name = pages[len(pages) // 2].name
    own = sorted(folder.glob(f"*/{name}.*"))  # the page, then any snippet
    prose, code = (own[0], corpus.PROSE_MARK), (own[-1], corpus.CODE_MARK)
    return Subject(folder, build, f"{name}/", prose, code)


def clone(folder: Path) -> Subject:
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    name = "usaaio/2026/round-1/1-ml-concepts"
    prose = folder / f"docs/{name}.md", "separate questions"
    code = folder / f"snippets/{name}.py", "side experiments"
    return Subject(folder, MKDOCS, f"{name}/", prose, code)


def notebook_of(site: Subject) -> Subject:
    name = "learn/0-numpy-without-loops"
    file = site.folder / f"docs/{name}.ipynb"
    return replace(
        site, url=f"{name}/", prose=(file, "Three students"), code=(file, "the last row")
    )


def measure_preview(subject: Subject) -> dict[str, float]:
    start = time.perf_counter()
    with preview(subject) as server:
        server.page_with(subject.prose[1])
        first = time.perf_counter() - start
        server.page_with(subject.prose[1], without="You can read now")
        return {
            "First page of the preview": first,
            "The preview with all its checks": time.perf_counter() - start,
            "Save to refresh, prose": median(lambda: server.save_to_refresh(subject.prose)),
            "Save to refresh, code": median(lambda: server.save_to_refresh(subject.code)),
        }


def first_build(subject: Subject) -> float:
    """MyST-NB's two jobs now and then collide in its cache. A new try goes on from there."""
    start = time.perf_counter()
    while True:
        try:
            subject.seconds()
            return time.perf_counter() - start
        except AssertionError as failure:
            if "SphinxParallelError" not in str(failure):
                raise
            print("the build crashed, and was started again", file=sys.stderr)


def measure(subject: Subject, is_ours: bool, from_nothing: bool) -> dict[str, float]:
    row = {"Build from nothing": first_build(subject)} if from_nothing else {}
    if subject.build == MKDOCS:
        row |= measure_preview(subject)
    subject.seconds()
    row["Build, unchanged"] = subject.after(None)
    row["Build, prose edit"] = subject.after(subject.prose)
    row["Build, code edit"] = subject.after(subject.code)
    row["Memory of a build, MB"] = subject.peak_megabytes()
    if is_ours:
        check = ("editorial", "build")
        row["`editorial build`, unchanged"] = subject.after(None, *check)
        row["`editorial build`, prose edit"] = subject.after(subject.prose, *check)
        row["`editorial build --update`"] = subject.after(subject.prose, *check, "--update")
    return row


def limit(subject: Subject) -> float:
    """The imports, plus the pages' own code and figures divided by the cores, in one process."""
    command = [sys.executable, "-c", BARE_RUN, *map(str, subject.folder.glob("snippets/**/*.py"))]
    one_thread = ENVIRONMENT | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    first, rest = json.loads(subprocess.check_output(command, env=one_thread).splitlines()[-1])
    return float(first + rest / cores())


def measure_real(subject: Subject, from_nothing: bool) -> dict[str, float]:
    row = measure(subject, is_ours=True, from_nothing=False)
    script = f"import runpy; runpy.run_path({str(subject.code[0])!r})"
    row["The edited snippet alone"] = subject.after(None, *ONCE, script)
    for name, seconds in measure_preview(notebook_of(subject)).items():
        if name.startswith("Save"):
            row[f"{name}, in a notebook"] = seconds
    row["`editorial new`"] = subject.seconds("editorial", "new", "national/new/1-draft")
    write_up = "national/new/2-draft", "--from", str(notebook_of(subject).prose[0])
    row["`editorial new --from`"] = subject.seconds("editorial", "new", *write_up)
    for name, page in {"of templates": TEMPLATES, "with a download": DOWNLOAD}.items():
        row[f"Running a page {name}"] = subject.seconds("editorial", "build", "--force", page)
    row["pytest's start"] = subject.after(None, "pytest", "--collect-only", "docs")
    row["`import sklearn`, for scale"] = subject.after(None, *ONCE, "import sklearn.svm")
    if from_nothing:
        shutil.rmtree(subject.folder / "records")
        row["Build from nothing"] = subject.seconds()
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=24)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--real", action="store_true", help="time a fresh clone of this site")
    parser.add_argument("--from-nothing", action="store_true", help="with --real, run every page")
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "src", quiet=1)  # as pip did for the peers
    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        if options.real:
            columns["editorial"] = measure_real(clone(Path(scratch, "ours")), options.from_nothing)
        for tool in () if options.real else options.tools:
            pages = corpus.generate(options.pages, options.seed)
            subject = write_corpus(tool, pages, Path(scratch, tool))
            columns[tool] = measure(subject, tool == "editorial", from_nothing=True)
            if tool == "markdown-exec":
                dirty = replace(subject, serve_options=("--dirty",))
                columns[f"{tool} `--dirty`"] = measure_preview(dirty)
            if tool == "editorial":
                columns[tool]["The limit from nothing"] = limit(subject)
            print(tool, columns[tool], file=sys.stderr)
    print(f"| Seconds | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name in dict.fromkeys(name for row in columns.values() for name in row):
        cells = (f"{row[name]:.3g}" if name in row else "–" for row in columns.values())
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
