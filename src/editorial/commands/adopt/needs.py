"""What a write-up's code needs that the build lacks, as far as can be told without running it."""

import ast
import builtins
import re
from collections.abc import Iterator
from importlib.util import find_spec

from editorial.read.magics import to_python
from editorial.read.snippet import modules_in, parse
from editorial.run.libraries import distribution, third_party

_READER = re.compile(r"read_\w+|load\w*|imread|genfromtxt|open|listdir|ZipFile|ImageFolder")
_ELSEWHERE = re.compile(r"/(?:kaggle|content)/|\.\./input/|[A-Z]:[\\/]")


def absent_libraries(code: str) -> list[str]:
    packages = third_party(modules_in(to_python(code)))
    return sorted(distribution(package) for package in packages if not find_spec(package))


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
        if absent := absent_libraries(code):
            return f"it needs {', '.join(absent)}"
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
