"""What a run depends on beside its own code. Each such input has a name, and a state.

| Name           | Its state is                                                    |
|----------------|-----------------------------------------------------------------|
| `path`         | the file's content                                              |
| `path/`        | the names in the folder                                         |
| `path/**`      | every file below the folder that is no page and no page's snippet |
| `path/*.py`    | the names of the modules there, any of which could hide a library |
| `import:name`  | the content of a module that is no library and not in the project |
| `library:name` | its version                                                     |
"""

import glob
import os
import posixpath
from collections.abc import Iterable
from fnmatch import fnmatchcase
from importlib.machinery import PathFinder
from pathlib import Path

from editorial.memo import digest
from editorial.project import Project, is_page
from editorial.run.libraries import installed_version
from editorial.run.mirror import entries, is_mirrored

# Git may give these other line ends on Windows. In any other file, each byte counts.
_TEXT = (
    ".py",
    ".md",
    ".ipynb",
    ".txt",
    ".csv",
    ".tsv",
    ".json",
    ".jsonl",
    ".toml",
    ".yml",
    ".yaml",
)


def text_digest(content: bytes) -> str:
    return digest(content.replace(b"\r\n", b"\n"))


def is_written(project: Project, path: str) -> bool:
    """Whether it is a page, its snippet or its mutants, which change too often to count unread."""
    top, _, rest = path.partition("/")
    if top == "snippets" and rest.endswith(".mutants.toml"):
        return True
    if top == "snippets" and rest.endswith(".py"):
        return (project.root / "docs" / f"{rest.removesuffix('.py')}.md").exists()
    return top == "docs" and is_page(path)


def holds(name: str, now: str | None, seen: str | None) -> bool:
    # What a library needs differs from one system to another.
    return now == seen or (now is None and name.startswith("library:"))


def state(project: Project, name: str) -> str | None:
    """None for what is absent."""
    folder, last = posixpath.split(name)
    try:
        if name.startswith("library:"):
            return installed_version(name.removeprefix("library:"))
        if name.startswith("import:"):
            return _module(name.removeprefix("import:"))
        if last == "**":
            files = _files_below(project.root, folder)
            return _tree(project.root, (path for path in files if not is_written(project, path)))
        if last == "*.py":
            return _names(filter(_is_module, (project.root / folder).iterdir()))
        if not last:
            return _names((project.root / folder).iterdir())
        return _file(project.root / name)
    except OSError:
        return None


def _file(file: Path) -> str:
    return (text_digest if file.name.endswith(_TEXT) else digest)(file.read_bytes())


def _names(files: Iterable[Path]) -> str | None:
    names = sorted(file.name for file in files if is_mirrored(file.name))
    return digest(os.fsencode("/".join(names))) if names else None


def _is_module(file: Path) -> bool:
    return file.stem.isidentifier() and (file.suffix == ".py" or any(file.glob("*.py")))


def _files_below(root: Path, folder: str) -> list[str]:
    return [path for path, stamp in entries(str(root / folder), f"{folder}/") if stamp]


def _tree(root: Path, paths: Iterable[str]) -> str:
    return digest(ascii([(path, _file(root / path)) for path in sorted(paths)]).encode())


def _module(name: str) -> str | None:
    spec = PathFinder.find_spec(name)
    if spec and spec.submodule_search_locations:
        root = Path(next(iter(spec.submodule_search_locations))).parent
        return _tree(root, _files_below(root, name))
    return _file(Path(spec.origin)) if spec and spec.origin else None


def covers(project: Project, names: set[str], path: str) -> bool:
    """Whether a change of this file changes one of the inputs with these names."""
    if path in names or f"{posixpath.dirname(path)}/" in names:
        return True
    patterns = (name for name in names if name.endswith(("/**", "/*.py")))
    is_inside = any(
        fnmatchcase(path, glob.escape(folder) + "/" + last)
        for folder, last in map(posixpath.split, patterns)
    )
    return is_inside and not is_written(project, path)
