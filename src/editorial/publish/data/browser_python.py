"""The browser's Python and code editor: which versions, and where a page finds them."""

import json
from pathlib import Path

from editorial.project import Project

PYODIDE = "314.0.8"
ACE = "1.45.2"
NUMPY = "2.6.0"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
NUMPY_WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"


def runtime_folder(project: Project) -> Path:
    return project.cache / f"runtime-{PYODIDE}-{NUMPY}-{ACE}"


def runtime_files(project: Project) -> tuple[bytes, list[Path]]:
    """`runtime.json`, and the files to host. There are none before `editorial runtime`."""
    files = sorted(runtime_folder(project).glob("*"))
    manifest = {
        "hosted": bool(files),
        "python": "runtime/" if files else f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/",
        "editor": "runtime/"
        if files
        else f"https://cdn.jsdelivr.net/npm/ace-builds@{ACE}/src-min-noconflict/",
        "numpy": NUMPY_WHEEL if files else f"numpy=={NUMPY}",
    }
    return json.dumps(manifest).encode(), files
