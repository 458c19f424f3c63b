"""Which pages a command works on."""

import posixpath
import re
import subprocess
from pathlib import Path

from editorial.commands import UsageError
from editorial.findings import suggestion
from editorial.pipeline import Pipeline
from editorial.project import Project, page_stem, record_folder, snippet_path
from editorial.run.runner import guessed_cost


def named(pipeline: Pipeline, arguments: list[str]) -> list[str]:
    """The documents that these pages, snippets or folders stand for; all, if there are none."""
    project, documents = pipeline.project, pipeline.pages.documents
    chosen: dict[str, None] = {}
    for argument in arguments or [str(project.root)]:
        target = Path(argument).resolve()
        if not target.is_relative_to(project.root):
            raise UsageError(f"{argument} is outside the project")
        path = project.relative(target)
        covered = [document for document in documents if _covers(path, document)]
        if not covered and arguments:
            if any(_covers(path, document) for document in project.documents()):
                raise UsageError(f"{argument} is left out by `exclude_docs` in mkdocs.yml")
            ending = suggestion(path, documents)
            raise UsageError(f"{argument} is no page, snippet or folder of them{ending}")
        chosen |= dict.fromkeys(covered)
    return list(chosen)


def _covers(path: str, page: str) -> bool:
    names = (page, snippet_path(page), f"docs/{page_stem(page)}", page_stem(page))
    return path == "." or any(f"{name}/".startswith(f"{path}/") for name in names)


def touched(pipeline: Pipeline, paths: list[str], revision: str) -> list[str]:
    """The pages with no fresh record, or whose files or inputs differ from `revision`."""
    command = ["git", "diff", "--name-only", "--relative", "-z", "--end-of-options", revision, "--"]
    diff = subprocess.run(command, cwd=pipeline.project.root, capture_output=True, encoding="utf-8")
    if diff.returncode:
        raise UsageError(f"git cannot compare with `{revision}`: {diff.stderr.strip()}")
    changed = set(diff.stdout.split("\0"))
    changed |= {posixpath.dirname(path) for path in changed if path.startswith("records/")}

    def is_touched(path: str) -> bool:
        record = pipeline.record(path)
        own = {path, snippet_path(path), record_folder(path)}
        return not record or not changed.isdisjoint([*own, *record.inputs])

    return list(filter(is_touched, paths))


def shard(pipeline: Pipeline, paths: list[str], number: int, count: int) -> list[str]:
    """Deals the pages out, the costliest first, each to the shard with the least work."""
    known = _committed_costs(pipeline.project)
    pages = filter(None, map(pipeline.pages.get, paths))
    costs = {page.path: known.get(record_folder(page.path), guessed_cost(page)) for page in pages}
    loads, mine = [0] * count, []
    for page in sorted(costs, key=lambda page: (-costs[page], page)):
        lightest = loads.index(min(loads))
        loads[lightest] += costs[page]
        if lightest == number - 1:
            mine.append(page)
    return mine


def _committed_costs(project: Project) -> dict[str, int]:
    """From the last commit: running one shard rewrites records, and must not change the next."""
    command = ["git", "grep", "--null", '^"cost": ', "HEAD", "--", "records"]
    found = subprocess.run(command, cwd=project.root, capture_output=True, encoding="utf-8").stdout
    pairs = re.findall(r'HEAD:(.*)/record\.json\0"cost": ([0-9]+)', found)
    return {folder: int(cost) for folder, cost in pairs}
