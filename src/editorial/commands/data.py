"""`editorial data`: fills the cache of downloads from a folder, for a room with no internet."""

import hashlib
import shutil
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pooch

from editorial.commands import UsageError
from editorial.findings import counted
from editorial.kinds.fetching import Download, members_digest
from editorial.project import Project, is_page
from editorial.run import record as records


def fill_cache(project: Project, folder: Path) -> int:
    """Files are known by their content, so their names in `folder` do not matter."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    cached = pooch.os_cache("pooch")
    offered = [file for file in sorted(folder.rglob("*")) if file.is_file()]
    wanted, missing = {download["url"]: download for download in _downloads(project)}, 0
    for url, download in wanted.items():
        target = cached / Path(download["file"]).name
        if target.is_file() and _matches(target, download):
            continue
        if source := next((file for file in offered if _matches(file, download)), None):
            cached.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        else:
            missing += 1
            print(f"{folder} has no copy of {url}")
    print(f"{len(wanted) - missing} of {counted(len(wanted), 'file')} in {cached}", file=sys.stderr)
    return 1 if missing else 0


def _downloads(project: Project) -> Iterator[Download]:
    for page in filter(is_page, project.documents()):
        record = records.load(project, page)
        for result in record.results if record else ():
            yield from result.get("downloads", ())


def _matches(file: Path, download: Download) -> bool:
    if "members" not in download:
        return file.stat().st_size == download["size"] and _sha256(file) == download["sha256"]
    try:
        with zipfile.ZipFile(file) as archive:
            wanted = tuple(f"{member.rstrip('/')}/" for member in download["members"])
            names = (name for name in archive.namelist() if f"{name}/".startswith(wanted))
            return members_digest(map(archive.read, sorted(names))) == download["sha256"]
    except zipfile.BadZipFile:
        return False


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
