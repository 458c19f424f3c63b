"""Where things are. Paths are strings with `/`, counted from the project's root."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

SECTIONS = {"learn": "Learn", "usaaio": "USAAIO", "ioai": "IOAI", "national": "National rounds"}
# Made by the build, so a page may link to them although they are not in `docs/`.
TOOLS = {
    "docs/practice/index.md": "Find a problem",
    "docs/practice/drill.md": "Drill",
    "docs/practice/review.md": "Review",
    "docs/practice/sit.md": "Sit a paper",
    "docs/practice/plan.md": "Study plan",
    "docs/practice/progress.md": "My progress",
    "docs/practice/sheet.md": "Problem sheets",
    "docs/practice/class.md": "Class report",
}
SYLLABUS = {"docs/topics.md": "Syllabus map"}
GLOSSARY = {"docs/glossary.md": "Glossary"}  # only on a site with lessons
ABOUT = {"docs/checked.md": "What “checked” means", "docs/wanted.md": "Wanted"}
GENERATED = (*TOOLS, *SYLLABUS, *ABOUT, "docs/catalog.json")


class NoProject(Exception):
    pass


class BadSettings(Exception):
    pass


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Project":
        folder = folder.resolve()
        for root in (folder, *folder.parents):
            if (root / "mkdocs.yml").is_file():
                return cls(root)
        raise NoProject(f"there is no mkdocs.yml in {folder} or above it")

    @property
    def cache(self) -> Path:
        return self.root / ".cache" / "editorial"

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def documents(self) -> list[str]:
        """Every file under `docs/`, except the hidden ones, which MkDocs skips too."""
        found: list[str] = []
        for folder, folders, names in os.walk(self.root / "docs"):
            folders[:] = [name for name in folders if not name.startswith(".")]
            prefix = self.relative(Path(folder))
            names += (name for name in folders if os.path.islink(f"{folder}/{name}"))
            found += (f"{prefix}/{name}" for name in names if not name.startswith("."))
        return sorted(found)

    def write(self, path: str, content: bytes) -> None:
        """Replace a file in one step, so that a kill leaves the old content or the new."""
        target = self.root / path
        if target.is_file() and target.read_bytes() == content:
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        self.cache.mkdir(parents=True, exist_ok=True)
        # A rename cannot cross from one file system to another.
        is_near = self.cache.stat().st_dev == target.parent.stat().st_dev
        staged = (self.cache if is_near else target.parent) / f".{os.urandom(12).hex()}.tmp"
        try:
            staged.write_bytes(content)
            if target.exists():
                staged.chmod(target.stat().st_mode)
            staged.replace(target)
        except OSError as error:
            staged.unlink(missing_ok=True)
            raise OSError(error.errno, error.strerror, path) from None


def page_stem(page: str) -> str:
    """The path from `docs/`, without its suffix."""
    return posixpath.splitext(page.removeprefix("docs/"))[0]


def snippet_path(page: str) -> str:
    """For a notebook this is no real file, but the script that its code cells amount to."""
    return f"{page}.py" if page.endswith(".ipynb") else f"snippets/{page_stem(page)}.py"


def record_folder(page: str) -> str:
    return f"records/{page_stem(page)}"


def is_page(path: str) -> bool:
    return path.endswith((".md", ".ipynb"))


def is_mock(folder: str) -> bool:
    return folder.rpartition("/")[2].lower().startswith("mock")


def problem_number(page: str) -> str:
    match = re.match(r"[0-9]+[a-z]?(?=[-_ .])", posixpath.basename(page))
    return match[0].lstrip("0") or "0" if match else ""


def top_folder(path: str) -> str:
    """The folder under `docs/` that it is in, if any."""
    return "".join(path.split("/")[1:-1][:1])
