"""The files of the site that are neither pages nor the theme's."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from editorial.memo import Content, Stored
from editorial.project import Project
from editorial.publish.data.browser_python import runtime_files
from editorial.publish.html import font

_OURS = "assets/editorial"
_JUDGE = Path(__file__).parents[1] / "judge.py"
_ISOLATION = Path(__file__).with_name("data") / "isolation.py"


def write(site: Path, files: dict[str, Content], project: Project, offline: bool) -> None:
    copied = {
        f"{_OURS}/maths.woff2": font.font_file(),
        f"{_OURS}/maths-whole.ttf": font.whole_font_file(),
        f"{_OURS}/maths-licence.txt": font.licence_file(),
    }
    if not offline:
        copied[f"{_OURS}/judge.py"] = _JUDGE
        copied[f"{_OURS}/isolation.py"] = _ISOLATION
        manifest, runtime = runtime_files(project)
        files = files | {f"{_OURS}/runtime.json": manifest}
        copied |= {f"{_OURS}/runtime/{file.name}": file for file in runtime}
    for folder in {place.rpartition("/")[0] for place in (*files, *copied)}:
        os.makedirs(f"{site}/{folder}", exist_ok=True)
    for place, content in files.items():
        _place(content, f"{site}/{place}")
    for place, file in copied.items():
        shutil.copyfile(file, site / place)


def _place(content: Content, target: str) -> None:
    """A link costs next to nothing to make, and to delete before the next build."""
    with suppress(FileNotFoundError):
        os.unlink(target)  # after `--dirty` it is there, and writing to a link would spoil the memo
    if isinstance(content, Stored):
        with suppress(OSError):  # on another file system
            os.link(content.file, target)
            return
    Path(target).write_bytes(bytes(content))
