"""`editorial new` and `editorial init`: working files to start from. Nothing is overwritten."""

import json
import re
from contextlib import suppress
from difflib import get_close_matches
from importlib import metadata
from pathlib import Path
from string import Template

from editorial.commands import UsageError
from editorial.project import SECTIONS, Project, snippet_path
from editorial.read.contest import read_contest
from editorial.read.site import Paper
from editorial.run.libraries import installed_version, with_requirements

_STARTERS = Path(__file__).with_name("starters")
_TAKEN = ("assets", "practice", "search")  # by the built site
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
    if not folders or folders[0].lower() in _TAKEN:
        raise UsageError("the name must start with a contest's folder, such as usaaio/ or school/")
    is_new = folders[0].lower() not in SECTIONS and not (root / "docs" / folders[0]).exists()
    if is_new and (near := get_close_matches(folders[0].lower(), SECTIONS, n=1, cutoff=0.8)):
        raise UsageError(f"there is no contest `{folders[0]}`; did you mean `{near[0]}`?")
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
        files[f"{folder}/index.md"] = _filled(
            "paper", title=Paper(folder, read_contest(folders[0].lower()), None, []).title
        )
    return files


def new(project: Project, name: str) -> int:
    _create(project.root, _problem_files(project.root, name, draft=True))
    print("Preview it with `mkdocs serve`. Remove `draft: true` when it is ready.")
    return 0


def init(folder: Path) -> int:
    name = folder.resolve().name.replace("-", " ").capitalize()
    engine = _engine_address()
    files = {
        "mkdocs.yml": _filled("mkdocs", name=json.dumps(name, ensure_ascii=False)),
        "docs/index.md": _filled("home"),
        ".gitignore": ".cache/\n.venv/\nsite/\n",
        "requirements.txt": _filled("requirements", engine=engine or "# git+", libraries=_pins()),
        **{f".github/workflows/{name}.yml": _filled(name) for name in ("publish", "pull-request")},
        **_problem_files(folder, "national/example/1-the-mean", draft=False),
    }
    _create(folder, files)
    print(f"In {folder}, run `editorial build` and then `mkdocs serve`.")
    if not engine:
        print("Before you push it to GitHub, put the engine's Git address in requirements.txt.")
    return 0


def _engine_address() -> str:
    """Where pip got the engine, if another machine can get it there too."""
    with suppress(KeyError):
        origin = json.loads(metadata.distribution("editorial").read_text("direct_url.json") or "{}")
        if origin["url"].startswith("https://"):
            return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return ""


def _pins() -> str:
    names = sorted(with_requirements(["numpy", "matplotlib"]))
    return "\n".join(f"{name}=={installed_version(name)}" for name in names)
