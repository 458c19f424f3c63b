"""What a write-up's code needs that the build lacks, as far as can be told without running it."""

import ast
import builtins
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from editorial.read.magics import to_python
from editorial.read.snippet import modules_in, parse
from editorial.run.libraries import distribution, third_party

_READER = re.compile(r"read_\w+|load\w*|imread|genfromtxt|open|listdir|ZipFile|ImageFolder")
_ELSEWHERE = re.compile(r"/(?:kaggle|content)/|\.\./input/|[A-Z]:[\\/]")
_SENDS = re.compile(r"\b(?:requests|httpx)\.(?:get|post|put)\(|\burl(?:open|retrieve)\(|\bwandb\.")
# Colab and Kaggle have pandas 2. Under pandas 3 these raise no error, and do something else.
_CHANGED = {
    r"""dtypes? *[!=]= *(?:["'](?:object|O)["']|object\b)""": (
        "in pandas 3, text has the dtype `str`, not `object`; use `pd.api.types.is_string_dtype`."
    ),
    r"\]\.\w+\(.*inplace *= *True": (
        "in pandas 3, `inplace=True` on a column leaves the table as it was; assign the result."
    ),
}


def obstacles(code: str, whole: str, folder: Path) -> Iterator[str]:
    """Of one cell. `whole` is all the notebook's code, and `folder` is where it was saved."""
    for module in absent_modules(code):
        if (folder / f"{module}.py").is_file():
            yield f"copy `{module}.py` to the page's folder."
        elif not re.search(rf"%%writefile.* {module}\.py", whole):
            yield f"it imports {distribution(module)}, which is not installed."
    written = re.findall(r"""(?:\.to_\w+|\.save\w*|\.dump)\([^"'\n]*["'](.+?)["']""", whole)
    if files := [f"`{file}`" for file in dict.fromkeys(files_read(code)) if file not in written]:
        yield f"it needs {', '.join(files[:3])}; see “The data” in the manual's page on notebooks."
    if _SENDS.search(code):
        yield "it would contact another computer on every run; remove that before you build."
    yield from (advice for pattern, advice in _CHANGED.items() if re.search(pattern, code))


def absent_modules(code: str) -> list[str]:
    packages = third_party(modules_in(to_python(code)))
    return sorted(package for package in packages if not find_spec(package))


def files_read(code: str) -> Iterator[str]:
    for node in _nodes(to_python(code)):
        match node:
            case ast.Constant(value=str(path)) if _ELSEWHERE.match(path):
                yield path
            case ast.Call(args=[_, ast.Constant(value="w" | "wb" | "a"), *_]):
                pass
            case ast.Call(func=function, args=[ast.Constant(value=str(path)), *_]):
                if _READER.fullmatch(ast.unparse(function).rpartition(".")[2]):
                    yield path


def _nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(parse(code)))
    except SyntaxError:
        return []


class Blocks:
    """The `python` blocks of a Markdown file. Each may use what the earlier ones define."""

    def __init__(self) -> None:
        self._known = set(dir(builtins))

    def why_not_run(self, code: str) -> str:
        if code.lstrip().startswith(">>>"):
            return ""
        try:
            compile(code, "block", "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            return "a sketch, not a whole program"
        if absent := absent_modules(code):
            return f"it needs {', '.join(map(distribution, absent))}"
        if _SENDS.search(code):
            return "it needs the network"
        if any(files_read(code)):
            return "it needs a data file"
        nodes = _nodes(code)
        used = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        known = self._known | set(map(_bound, nodes))
        if used - known and "*" not in known:
            return "an excerpt of a longer program"
        self._known = known
        return ""


def _bound(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return getattr(node, "name", None) or ""
