"""The helpers and data files that a snippet used, packed for the reader."""

import io
import posixpath
import zipfile
from base64 import b64encode
from typing import TypedDict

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


class Packed(TypedDict):
    script: str  # the snippet's path
    archive: str  # an expression for the zip
    note: str


def packed(evidence: Evidence) -> list[Packed]:
    """The zip goes into the notebook itself, unless that would make the notebook too large."""
    if not evidence.supplies:
        return []
    script = evidence.page.snippet.path
    if len(content := as_zip(evidence.supplies)) <= _LARGEST_EMBEDDED:
        archive = f"io.BytesIO(base64.b64decode({b64encode(content).decode()!r}))"
        return [Packed(script=script, archive=archive, note="")]
    name = posixpath.basename(download(evidence.page, "-files.zip"))
    note = f"\n\nFirst download `{name}` from the problem's page, and put it beside this notebook."
    return [Packed(script=script, archive=f"_start + {'/' + name!r}", note=note)]


def add_unpacking(cells: Cells, packs: list[Packed]) -> None:
    """A cell that lays the files out as in the project, and moves to the snippets' folder."""
    if packs:
        cells.write("".join(pack["note"] for pack in packs))
        archives = ", ".join(pack["archive"] for pack in packs)
        code = _UNPACK.format(archives=archives, script=f"/files/{packs[0]['script']}")
        cells.hidden_code("Run this once: it unpacks the data and the helper files", code)
