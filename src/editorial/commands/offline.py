"""`editorial offline`: the site as a zip that reads from disk."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from editorial.commands import UsageError
from editorial.project import Project


def _is_offline_copy(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            ours = {n.removeprefix(f"{file.stem}/assets/editorial/") for n in archive.namelist()}
            return "site.css" in ours and "judge.py" not in ours
    except (OSError, zipfile.BadZipFile):
        return False


def offline(project: Project, file: Path) -> int:
    if os.path.lexists(file) and (file.is_symlink() or not _is_offline_copy(file)):
        raise UsageError(f"{file} exists, and is not an earlier offline copy; nothing was written")
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, file.stem)
        command = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", str(site)]
        environment = os.environ | {"EDITORIAL_OFFLINE": "1", "NO_MKDOCS_2_WARNING": "1"}
        if subprocess.run(command, cwd=project.root, env=environment).returncode:
            return 1
        made = shutil.make_archive(str(site), "zip", scratch, site.name)
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(made, file)
    print(f"wrote {file}; unpack it and open index.html")
    return 0
