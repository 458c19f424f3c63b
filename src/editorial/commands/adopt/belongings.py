"""The data files and helper modules that a write-up's code uses, gathered for the draft."""

import ast
import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from editorial import limits
from editorial.commands.adopt import requisites
from editorial.project import page_stem, snippet_path
from editorial.read.magics import to_python
from editorial.read.snippet import modules_in
from editorial.run.libraries import third_party

_DATA = re.compile(
    r"(?i)[^\n]*\w\.(?:csv|tsv|txt|data?|jsonl?|np[yz]|xlsx?|parquet|pth?|zip|gz|png|jpe?g|wav)"
)
# All that is copied gets published.
_PRIVATE = re.compile(r"(?i)kaggle\.json|secret|credential|passw|(?<![a-z])(?:token|key)(?![a-z])")
_STRING = re.compile(r"""\b[rR](["'])[^"'\n]*\1|(["'])[^"'\n]*\2""")


class Belongings:
    def __init__(self, folder: Path, page: str, code: list[str]) -> None:
        """`folder` is the original's, and `code` is all of its cells or blocks."""
        self.data: dict[str, Path] = {}  # by their path in the project
        self.helpers: dict[str, Path] = {}  # by their path from the folder in which the code runs
        self._folder = folder
        self._home = "data/" + page_stem(page).replace("/", "-").replace(" ", "-")
        self._way_up = "../" * page.count("/")
        self._moved: dict[str, str] = {}
        nodes = [node for cell in code for node in requisites.nodes(to_python(cell))]
        self._written = set(requisites.files_written(nodes))
        self._gather_data(nodes)
        folders = [folder, *(folder / path for path in _import_paths(nodes))]
        for cell in code:
            self._gather_helpers(to_python(cell), folders)

    def files(self, page: str) -> dict[str, bytes]:
        beside = posixpath.dirname(snippet_path(page))
        helpers = {f"{beside}/{name}": file for name, file in self.helpers.items()}
        return {path: file.read_bytes() for path, file in (self.data | helpers).items()}

    def sources(self) -> list[str]:
        """Each data file, and each helper or package of them, as seen from the original."""
        files = (os.path.relpath(file, self._folder) for file in self.data.values())
        return [*files, *dict.fromkeys(name.partition("/")[0] for name in self.helpers)]

    def with_new_paths(self, code: str) -> str:
        def moved(string: re.Match[str]) -> str:
            raw, quote = string[1], string[1] or string[2]
            typed = string[0].removeprefix("r").removeprefix("R")[1:-1]
            new = self._moved.get(typed if raw else typed.replace("\\\\", "\\"))
            return f"{quote}{new}{quote}" if new else string[0]

        return _STRING.sub(moved, code)

    def supplied(self) -> requisites.Supplied:
        scripts = [*self.helpers, *(name for name in self._written if name.endswith(".py"))]
        modules = {name.partition("/")[0].removesuffix(".py") for name in scripts}
        return requisites.Supplied(modules, {*self._written, *self._moved.values()})

    def _gather_data(self, nodes: list[ast.AST]) -> None:
        endings = set(_endings(nodes))
        strings = [text for node in nodes if (text := requisites.string(node))]
        for path in dict.fromkeys(strings):
            if path in self._written or not (file := self._find(path)):
                continue
            name = posixpath.basename(path.replace("\\", "/"))
            target = f"{self._home}/{path.lstrip('/') if path in endings else name}"
            while self.data.get(target, file) != file:
                target = "-2".join(posixpath.splitext(target))
            sizes = (file.stat().st_size for file in {*self.data.values(), file})
            if sum(sizes) <= limits.ADOPTED_BYTES and ".." not in target:
                self.data[target] = file
                if path not in endings:
                    self._moved[path] = self._way_up + target
        joined = (self.data.get(f"{self._home}/{ending.lstrip('/')}") for ending in endings)
        if holders := {file.parent for file in joined if file}:
            for path in strings:
                if path not in endings and self._is_data_folder(path, holders):
                    slash = "/" if path[-1] in "/\\" else ""
                    self._moved[path] = self._way_up + self._home + slash

    def _is_data_folder(self, path: str, holders: set[Path]) -> bool:
        if requisites.is_elsewhere(path):
            return not _DATA.fullmatch(path)
        # With no slash, a word such as "data" may be a column's name too.
        return "/" in path and Path(os.path.normpath(self._folder / path)) in holders

    def _find(self, path: str) -> Path | None:
        """Where the code says, or else the one file of that name that is near the original."""
        path = path.replace("\\", "/")
        if not _DATA.fullmatch(path) or _PRIVATE.search(path) or "://" in path:
            return None
        if any(re.match(r"\.\w", part) for part in path.split("/")):
            return None
        if not os.path.isabs(path) and os.path.isfile(self._folder / path):
            return (self._folder / path).resolve()
        near = [file for file in self._near if file.name.lower() == Path(path).name.lower()]
        beside = [file for file in near if file.parent == self._folder]
        return (beside or near)[0].resolve() if len(beside or near) == 1 else None

    @cached_property
    def _near(self) -> list[Path]:
        """In the original's folder or at the top of its repository, or one folder below."""
        above = (folder for folder in self._folder.parents if (folder / ".git").exists())
        tops = {self._folder, next(above, self._folder)}
        found = {file for top in tops for each in ("*", "[!.]*/*") for file in top.glob(each)}
        return [file for file in found if file.is_file()]

    def _gather_helpers(self, code: str, folders: list[Path]) -> None:
        for name in sorted(third_party(modules_in(code))):
            for folder in folders:
                files = [*folder.glob(f"{name}.py"), *folder.glob(f"{name}/**/*.py")]
                for file in files:
                    path = file.relative_to(folder).as_posix()
                    if path not in self.helpers and not _PRIVATE.search(path):
                        self.helpers[path] = file
                        self._gather_helpers(file.read_text("utf-8-sig", "replace"), folders)
                if files:
                    break


def _endings(nodes: list[ast.AST]) -> Iterator[str]:
    """The strings that are joined to a folder's name."""
    for node in nodes:
        match node:
            case ast.BinOp(right=last) | ast.JoinedStr(values=[_, *_, last]):
                yield requisites.string(last)
            case ast.Call(
                func=ast.Attribute(attr="join") | ast.Name(id="Path"), args=[_, *_, last]
            ):
                yield requisites.string(last)


def _import_paths(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Call(func=ast.Attribute(value=owner), args=[*_, last]):
                path = requisites.string(last)
                if path and ast.unparse(owner) == "sys.path" and not os.path.isabs(path):
                    yield path
