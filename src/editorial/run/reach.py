"""Names the inputs of a run. It takes too many rather than too few.

What the snippet was seen to touch is not enough: C code, another process and Windows' `exists` go
unseen. So what its text names counts too, and one file makes the whole folder around it an input.
"""

import ast
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from editorial.project import Project
from editorial.read.page import Page
from editorial.read.snippet import parse
from editorial.run.mirror import is_mirrored

_UNSEEN = re.compile(
    r"\b(?:l?exists|is_?(?:file|dir)|getsize|subprocess|popen|os\.(?:access|system|spawn|exec))"
)
_CLIMBING = re.compile(r"__file__|\.parents?\b|\b(?:pardir|dirname)\b")
_SCRIPTS = (".py", ".sh", ".bat", ".ps1", ".R", ".js")


def input_names(project: Project, page: Page, touched: Iterable[str]) -> set[str]:
    """`touched` has paths from the project's root. That of a listed folder ends in `/`."""
    home = posixpath.dirname(page.snippet.path)
    paths = set(touched) - {page.path, page.snippet.path}
    texts = [page.snippet.text, *(step.request.code for step in page.steps)]
    texts += helper_texts(project, paths).values()
    for text in texts:  # which grows: a script that is named may be run, and names more
        named = set(_named(project, home, text)) - paths - {page.snippet.path}
        texts += helper_texts(project, named, _SCRIPTS).values()
        paths |= named
    names = {f"{home}/*.py"}
    if any(map(_UNSEEN.search, texts)):
        names.add(f"{home}/**")
    for path in paths:
        top, *rest = path.split("/")
        is_on_the_way = any(own.startswith(f"{path}/") for own in (page.path, page.snippet.path))
        if is_on_the_way or not all(map(is_mirrored, (top, *rest))):
            continue
        if path.endswith("/") or (project.root / path).is_file():
            names.add(path)
        if path.startswith(f"{home}/"):
            names.add(f"{home}/**")
        elif top not in ("site", "records"):
            names |= {top} if (project.root / top).is_file() else {top, f"{top}/**"}
    return names


def helper_texts(
    project: Project, paths: Iterable[str], suffixes: tuple[str, ...] = (".py",)
) -> dict[str, str]:
    files = {path: project.root / path for path in paths if path.endswith(suffixes)}
    return {p: f.read_text("utf-8-sig", errors="replace") for p, f in files.items() if f.is_file()}


def _named(project: Project, home: str, code: str) -> Iterator[str]:
    """The paths that the code's strings name: beside the snippet, or above it if it climbs."""
    strings = [text.replace(os.sep, "/") for text in _strings(code)]
    words = {word for text in strings for word in re.split(r"[/\s]", text)}
    root = project.root.as_posix()
    climbs = ".." in words or _CLIMBING.search(code) or any(root in text for text in strings)
    for folder in (home, "") if climbs else (home,):
        with suppress(OSError):
            present = os.listdir(project.root / folder)
            yield from (posixpath.join(folder, name) for name in words.intersection(present))
    for text in strings:
        for relative in re.findall(r"(?<![\w./])\.\./\S*", text):
            yield posixpath.normpath(f"{home}/{relative}")


def _strings(code: str) -> list[str]:
    with suppress(SyntaxError):
        values = (node.value for node in ast.walk(parse(code)) if isinstance(node, ast.Constant))
        return [value for value in values if isinstance(value, str)]
    return [code]  # another language
