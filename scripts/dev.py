"""Sets up `.venv` with what is needed, then serves the site or runs the tests.

    python scripts/dev.py serve [options of mkdocs serve]
    python scripts/dev.py test [options of pytest]

It needs only the standard library, since it runs before anything is installed.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def run(*command: str) -> None:
    environment = os.environ | {"NO_MKDOCS_2_WARNING": "1"}
    if status := subprocess.run(command, cwd=ROOT, env=environment).returncode:
        sys.exit(status)


def install(command: list[str], stamp: Path, *sources: str) -> None:
    """Run `command`, unless it has already succeeded with these files as they are."""
    wanted = b"".join((ROOT / source).read_bytes() for source in sources)
    if not stamp.exists() or stamp.read_bytes() != wanted:
        run(*command)
        stamp.write_bytes(wanted)


def install_python_packages(requirements: str) -> None:
    if not Path(PYTHON).exists():
        venv.create(VENV, with_pip=True)
    command = [PYTHON, "-m", "pip", "install", "--requirement", requirements]
    pins = (requirements, "requirements.txt", "requirements-indirect.txt")
    install(command, VENV / requirements, *pins, "pyproject.toml")


def install_browser_tools() -> None:
    has_browser = any(map(shutil.which, BROWSERS))
    missing = ["chromium"] * (not has_browser) + ["npm"] * (not shutil.which("npm"))
    if missing and sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        run("apt-get", "update")
        run("apt-get", "install", "--yes", *missing)
    elif not has_browser:
        run(PYTHON, "-m", "playwright", "install", "chromium")
    npm = shutil.which("npm") or sys.exit("The tests need Node.js: see https://nodejs.org/")
    install([npm, "ci"], ROOT / "node_modules" / ".installed", "package-lock.json")
    run(PYTHON, "-m", "editorial", "runtime")


def main() -> None:
    if sys.version_info < (3, 11, 5):
        sys.exit("This needs Python 3.11.5 or later.")
    command, options = sys.argv[1:2], sys.argv[2:]
    if command == ["serve"]:
        install_python_packages("requirements.txt")
        run(PYTHON, "-m", "mkdocs", "serve", *options)
    elif command == ["test"]:
        install_python_packages("requirements-dev.txt")
        install_browser_tools()
        run(PYTHON, "-m", "pytest", "--numprocesses=auto", "--dist=worksteal", *options)
    else:
        print(__doc__, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
