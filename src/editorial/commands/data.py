"""`editorial data`: fills the cache of downloads from a folder, for a room with no internet."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import pooch

from editorial.commands import UsageError
from editorial.findings import counted
from editorial.kinds.fetching import OFFERED, Download, files_in, pin_of
from editorial.project import Project, is_page
from editorial.run import record as records


def fill_cache(project: Project, folder: Path) -> int:
    """Files are known by their content, so their names in `folder` do not matter."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    cached = pooch.os_cache("pooch")
    cached.mkdir(parents=True, exist_ok=True)
    (cached / OFFERED).write_text(str(folder.resolve()), "utf-8")
    offered = files_in(folder)
    wanted, missing = {download["url"]: download for download in _downloads(project)}, 0
    for url, download in wanted.items():
        target = cached / Path(download["file"]).name
        if target.is_file() and _matches(target, download):
            continue
        if source := next((file for file in offered if _matches(file, download)), None):
            shutil.copyfile(source, target)
        else:
            missing += 1
            print(f"{folder} has no copy of {url}")
    print(f"{len(wanted) - missing} of {counted(len(wanted), 'file')} in {cached}", file=sys.stderr)
    print("A page with no record looks in this folder when it next runs.", file=sys.stderr)
    return 1 if missing else 0


def _downloads(project: Project) -> Iterator[Download]:
    for page in filter(is_page, project.documents()):
        record = records.load(project, page)
        for result in record.results if record else ():
            yield from result.get("downloads", ())


def _matches(file: Path, download: Download) -> bool:
    members = download.get("members", ())
    has_size = bool(members) or file.stat().st_size == download["size"]
    return has_size and pin_of(file, members) == download["sha256"]
