"""The helpers and data files that a snippet used, packed for the reader."""

import io
import posixpath
import zipfile
from base64 import b64encode

from editorial.project import Project
from editorial.publish.addresses import download
from editorial.publish.evidence import Evidence
from editorial.publish.notebooks.cells import Cells
from editorial.read.page import Page
from editorial.run.record import Record
from editorial.run.surroundings import is_written

_LARGEST_EMBEDDED = 2_000_000
_UNPACK = """\
import base64, io, os, sys, zipfile

_start = globals().setdefault("_start", os.getcwd())
for _archive in [{archives}]:
    zipfile.ZipFile(_archive).extractall(f"{{_start}}/files")
__file__ = _start + {script!r}
os.makedirs(os.path.dirname(__file__), exist_ok=True)
os.chdir(os.path.dirname(__file__))
sys.path.insert(0, os.getcwd())"""


def supplies(project: Project, page: Page, record: Record | None) -> dict[str, bytes]:
    """Only what the run used, and only from the places meant for it: all this is published."""
    places = ("data/", "snippets/", f"{posixpath.dirname(page.snippet.path)}/")
    files = {name: project.root / name for name in record.inputs} if record else {}
    return {
        name: file.read_bytes()
        for name, file in files.items()
        if name.startswith(places) and not is_written(project, name) and file.is_file()
        if file.resolve().is_relative_to(project.root)
    }


def as_zip(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):  # with a fixed date, so that each build gives the same bytes
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def add_unpacking(cells: Cells, problems: list[Evidence]) -> None:
    """A cell that lays the files out as in the project, and moves to the snippets' folder."""
    if problems := [evidence for evidence in problems if evidence.supplies]:
        archives = ", ".join(_archive(cells, evidence) for evidence in problems)
        code = _UNPACK.format(archives=archives, script=f"/files/{problems[0].page.snippet.path}")
        cells.hidden_code("Run this once: it unpacks the data and the helper files", code)


def _archive(cells: Cells, evidence: Evidence) -> str:
    """An expression for the zip: the file itself, unless that would make the notebook too large."""
    if len(packed := as_zip(evidence.supplies)) <= _LARGEST_EMBEDDED:
        return f"io.BytesIO(base64.b64decode({b64encode(packed).decode()!r}))"
    name = posixpath.basename(download(evidence.page, "-files.zip"))
    cells.write(
        f"\n\nFirst download `{name}` from the problem's page, and put it beside this notebook."
    )
    return f"_start + {'/' + name!r}"
