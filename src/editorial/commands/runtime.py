"""`editorial runtime`: fetches the browser's Python and editor, for the site to host."""

import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from editorial.commands import UsageError
from editorial.project import Project
from editorial.publish.data import browser_python

_PYODIDE = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
_ACE = ("src-min-noconflict/ace.js", "src-min-noconflict/mode-python.js")
_PACKAGES = {
    f"pyodide@{browser_python.PYODIDE}": {name: name for name in _PYODIDE},
    f"ace-builds@{browser_python.ACE}": {name: Path(name).name for name in _ACE}
    | {"LICENSE": "ace-licence.txt"},
}


def _run(command: list[str], folder: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise UsageError(f"the download failed:\n{done.stderr.strip()}")
    return done.stdout.strip()


def fetch_runtime(project: Project) -> int:
    target = browser_python.runtime_folder(project)
    if target.exists():
        return 0
    npm = shutil.which("npm")
    if not npm:
        raise UsageError("this needs `npm`, which comes with Node.js")
    project.cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=project.cache) as scratch:
        staged = Path(scratch, "runtime")
        wheel = [
            "--only-binary=:all:",
            "--platform",
            browser_python.PLATFORM,
            "--python-version",
            browser_python.PYTHON,
        ]
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", str(staged)]
        _run([*pip, *wheel, f"numpy=={browser_python.NUMPY}"], scratch)
        for package, files in _PACKAGES.items():
            with tarfile.open(
                Path(scratch, _run([npm, "pack", "--silent", package], scratch))
            ) as tar:
                for member, name in files.items():
                    content = tar.extractfile(f"package/{member}")
                    assert content
                    (staged / name).write_bytes(content.read())
        staged.rename(target)
    print(f"fetched into {project.relative(target)}")
    return 0
