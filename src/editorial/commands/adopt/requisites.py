"""What a write-up's code needs that the build lacks, as far as can be told without running it."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec

from editorial.read.magics import to_python
from editorial.read.snippet import modules_in, parse
from editorial.run.libraries import distribution, third_party

_READER = re.compile(r"read_\w+|load\w*|imread|genfromtxt|open|listdir|ZipFile|ImageFolder")
_WRITER = re.compile(r"to_\w+|save\w*|dump|imwrite|imsave")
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


@dataclass
class Supplied:
    """What the draft has, or what its own code writes."""

    modules: set[str]
    files: set[str]


def obstacles(code: str, supplied: Supplied) -> Iterator[str]:
    """Of one cell."""
    for library in _absent_libraries(code, supplied):
        yield f"it imports {library}, which is not installed."
    if files := [f"`{file}`" for file in _absent_files(code, supplied)]:
        yield f"it needs {', '.join(files[:3])}; see “The data” in the manual's page on notebooks."
    if _SENDS.search(code):
        yield "it would contact another computer on every run; remove that before you build."
    yield from (advice for pattern, advice in _CHANGED.items() if re.search(pattern, code))


def _absent_libraries(code: str, supplied: Supplied) -> list[str]:
    packages = third_party(modules_in(to_python(code))) - supplied.modules
    return sorted(distribution(package) for package in packages if not find_spec(package))


def _absent_files(code: str, supplied: Supplied) -> list[str]:
    paths = dict.fromkeys(map(_path_read, nodes(to_python(code))))
    return [path for path in paths if path and path not in supplied.files]


def _path_read(node: ast.AST) -> str:
    if isinstance(node, ast.Call) and node.args and _READER.fullmatch(_called(node)):
        return string(node.args[0])
    return string(node) if is_elsewhere(string(node)) else ""


def is_elsewhere(path: str) -> bool:
    return bool(_ELSEWHERE.match(path))


def files_written(found: list[ast.AST]) -> Iterator[str]:
    for node in found:
        if isinstance(node, ast.Call):
            strings = list(map(string, node.args))
            if _WRITER.fullmatch(_called(node)) or {"w", "wb", "a"} & {*strings[1:]}:
                yield from strings


def string(node: ast.AST) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _called(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def nodes(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(parse(code)))
    except SyntaxError:
        return []


class Blocks:
    """The `python` blocks of a Markdown file. Each may use what the earlier ones define."""

    def __init__(self, supplied: Supplied) -> None:
        self._supplied = supplied
        self._known = set(dir(builtins))

    def why_not_run(self, code: str) -> str:
        if code.lstrip().startswith(">>>"):
            return ""
        try:
            compile(code, "block", "exec", dont_inherit=True)
        except (SyntaxError, ValueError):
            return "a sketch, not a whole program"
        if absent := _absent_libraries(code, self._supplied):
            return f"it needs {', '.join(absent)}"
        if _SENDS.search(code):
            return "it needs the network"
        if _absent_files(code, self._supplied):
            return "it needs a data file"
        found = nodes(code)
        used = {n.id for n in found if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        known = self._known | set(map(_bound, found))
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
