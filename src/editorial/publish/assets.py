"""The files of the site that are neither pages nor the theme's."""

import json
import shutil
from pathlib import Path

from editorial.project import Project
from editorial.publish.data.runtime import runtime_files
from editorial.publish.html import font

_OURS = "assets/editorial"
_JUDGE = Path(__file__).parents[1] / "judge.py"
# A page opened from disk may not fetch a file or start a worker from one, but it may load a script.
_WORKER_FROM_TEXT = """
window.Worker = class extends Worker {
  constructor() { super(URL.createObjectURL(new Blob([%s]))); }
};
"""


def is_needed(theme_file: str) -> bool:
    """Material also ships source maps, and search for languages that the site is not in."""
    is_spare = "/lunr/" in theme_file or theme_file.endswith((".map", ".d.ts"))
    return not (theme_file.startswith("assets/") and is_spare)


def write(site: Path, files: dict[str, bytes], project: Project, offline: bool) -> None:
    copied = {
        f"{_OURS}/maths.woff2": font.font_file(),
        f"{_OURS}/maths-licence.txt": font.licence_file(),
    }
    if offline:
        files = files | _search_from_disk(site, files["search/search_index.json"])
    else:
        copied[f"{_OURS}/judge.py"] = _JUDGE
        manifest, runtime = runtime_files(project)
        files = files | {f"{_OURS}/runtime.json": manifest}
        copied |= {f"{_OURS}/runtime/{file.name}": file for file in runtime}
    for folder in {(site / place).parent for place in (*files, *copied)}:
        folder.mkdir(parents=True, exist_ok=True)
    for place, content in files.items():
        (site / place).write_bytes(content)
    for place, file in copied.items():
        shutil.copyfile(file, site / place)


def _search_from_disk(site: Path, index: bytes) -> dict[str, bytes]:
    worker = next(site.glob("assets/javascripts/workers/search.*.js")).read_text("utf-8")
    return {
        "search/search_index.js": b"var __index = " + index,
        "search/worker.js": (_WORKER_FROM_TEXT % json.dumps(worker)).encode(),
    }
