"""`editorial new` and `editorial init`: working files to start from. Nothing is overwritten."""

import json
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from importlib import metadata
from pathlib import Path
from string import Template

from editorial.commands import UsageError
from editorial.project import SECTIONS, Project, snippet_path, top_folder
from editorial.read.contest import read_contest
from editorial.read.site import Paper
from editorial.run.libraries import installed_version, with_requirements

_STARTERS = Path(__file__).with_name("starters")
_TAKEN = ("assets", "practice", "search")  # by the built site
_NAME = re.compile(r"(?P<number>[0-9]+[a-z]?)-(?P<title>\w[\w -]*)")


def _filled(starter: str, **values: str) -> str:
    return Template((_STARTERS / f"{starter}.txt").read_text("utf-8")).safe_substitute(values)


def create(root: Path, files: Mapping[str, str | bytes]) -> None:
    if existing := [path for path in files if (root / path).exists()]:
        raise UsageError(f"{root / existing[0]} already exists; nothing was written")
    for path, content in files.items():
        try:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            with (root / path).open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
        except OSError as error:
            raise UsageError(f"{root / path} cannot be written: {error.strerror}") from None
        print(f"created {path}")


def place(root: Path, name: str) -> str:
    """The path of a new problem's page, without its ending."""
    name = name.removesuffix(".ipynb")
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
    for other in (root / folder).glob(f"{match['number']}-*"):
        raise UsageError(f"{folder}/{other.name} already exists; nothing was written")
    return f"{folder}/{file}"


def paper_files(root: Path, page: str) -> dict[str, str]:
    """The page of the problem's paper, unless it has one."""
    folder = posixpath.dirname(page)
    if (root / folder / "index.md").exists():
        return {}
    paper = Paper(folder, read_contest(top_folder(page)), None, [])
    return {f"{folder}/index.md": _filled("paper", title=paper.title)}


def _problem_files(root: Path, name: str, draft: bool) -> dict[str, str]:
    page = f"{place(root, name)}.md"
    number, _, title = Path(page).stem.partition("-")
    values = {
        "number": number,
        "title": title.replace("-", " ").capitalize(),
        "draft": "draft: true\n" if draft else "",
    }
    files = {page: _filled("page", **values), snippet_path(page): _filled("snippet")}
    return files | paper_files(root, page)


def new(project: Project, name: str) -> int:
    create(project.root, _problem_files(project.root, name, draft=True))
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
    create(folder, files)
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
