"""`editorial new` and `editorial init`: working files to start from. Nothing is overwritten."""

import json
import re
from pathlib import Path
from string import Template

from editorial.commands import UsageError
from editorial.project import SECTIONS, Project, snippet_path
from editorial.read.site import Paper

_STARTERS = Path(__file__).with_name("starters")
_NAME = re.compile(r"(?P<number>[0-9]+[a-z]?)-(?P<title>\w[\w -]*)")


def _filled(starter: str, **values: str) -> str:
    return Template((_STARTERS / f"{starter}.txt").read_text("utf-8")).safe_substitute(values)


def _create(root: Path, files: dict[str, str]) -> None:
    if existing := [path for path in files if (root / path).exists()]:
        raise UsageError(f"{root / existing[0]} already exists; nothing was written")
    for path, text in files.items():
        try:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            with (root / path).open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
        except OSError as error:
            raise UsageError(f"{root / path} cannot be written: {error.strerror}") from None
        print(f"created {path}")


def _problem_files(root: Path, name: str, draft: bool) -> dict[str, str]:
    *folders, file = name.replace("\\", "/").removeprefix("docs/").removesuffix(".md").split("/")
    match = _NAME.fullmatch(file)
    if not folders or folders[0].lower() not in SECTIONS:
        raise UsageError(f"the name must start with one of {', '.join(f'{s}/' for s in SECTIONS)}")
    if not match or not all(re.fullmatch(r"\w[\w -]*", folder) for folder in folders):
        raise UsageError(f"`{name}` is not like usaaio/2027/round-1/1-some-title")
    folder = "/".join(["docs", folders[0].lower(), *folders[1:]])
    page = f"{folder}/{file}.md"
    for other in (root / folder).glob(f"{match['number']}-*"):
        raise UsageError(f"{folder}/{other.name} already exists; nothing was written")
    values = {
        "number": match["number"],
        "title": match["title"].replace("-", " ").capitalize(),
        "draft": "draft: true\n" if draft else "",
    }
    files = {page: _filled("page", **values), snippet_path(page): _filled("snippet")}
    if not (root / folder / "index.md").exists():
        files[f"{folder}/index.md"] = _filled("paper", title=Paper(folder, None, []).title)
    return files


def new(project: Project, name: str) -> int:
    _create(project.root, _problem_files(project.root, name, draft=True))
    print("Preview it with `mkdocs serve`. Remove `draft: true` when it is ready.")
    return 0


def init(folder: Path) -> int:
    name = folder.resolve().name.replace("-", " ").capitalize()
    files = {
        "mkdocs.yml": _filled("mkdocs", name=json.dumps(name, ensure_ascii=False)),
        "docs/index.md": _filled("home"),
        ".gitignore": ".cache/\n.venv/\nsite/\n",
        **_problem_files(folder, "national/example/1-the-mean", draft=False),
    }
    _create(folder, files)
    print(f"In {folder}, run `editorial build` and then `mkdocs serve`.")
    return 0
