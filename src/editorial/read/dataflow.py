"""What each statement of a script reads, and what it may change.

This is worked out without running anything, so it is a good guess and no proof.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from editorial.read.snippet import last_name, names_defined

_FUNCTIONS = (ast.FunctionDef, ast.Lambda)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These two stand among the names.
SETTINGS = "the settings of NumPy"
_SHARED_GENERATOR = "the generator of a module"
_Link = tuple[set[str], ast.expr]  # the names that come to lead to a value, and that value

# Library calls, by the last word of their name.
_CHANGE_THEIR_ARGUMENT = {"shuffle", "fill_diagonal", "at", "put", "put_along_axis", "putmask"}
_CHANGE_THEIR_ARGUMENT |= {"place", "copyto", "setattr", "heapify", "heappush", "heappop", "next"}
_CHANGE_THEIR_MODULE = {"set_printoptions", "seterr"}
_KEEP_THEIR_ARGUMENT = {"append", "extend", "insert", "update", "setdefault"}
_CHANGE_THEIR_OBJECT = {"pop", "popitem", "popleft", *_KEEP_THEIR_ARGUMENT}  # as any bare call does
_GIVE_A_VIEW = {"reshape", "ravel", "view", "transpose", "swapaxes", "squeeze", "asarray", "split"}
_GIVE_A_VIEW |= {"get", "items", "values"}
_GIVE_A_GENERATOR = {"default_rng", "Generator", "RandomState", "Random", "spawn", "cycle"}
_GIVE_A_GENERATOR |= {"iter", "zip", "map", "filter", "enumerate", "reversed"}


class Effect(NamedTuple):
    read: set[str]
    changed: set[str]  # bound, or changed in place


@dataclass(eq=False)
class _Value:
    """Several names may lead to one value, as a view and its array do."""

    code: Effect | None = None  # of a call, if it is a function or a class of the script's own
    is_generator: bool = False  # each use moves it on, and so decides what a later use gets
    is_active: bool = False  # its code may keep or change whatever it meets


def effects(statements: list[ast.stmt]) -> dict[ast.stmt, Effect]:
    imports = (own for own in statements if isinstance(own, ast.Import | ast.ImportFrom))
    names = _Names(imported=set[str]().union(*map(names_defined, imports)))
    return {statement: names.follow(statement) for statement in statements}


class _Names:
    """The values that each name may lead to, after the statements followed so far."""

    def __init__(self, imported: set[str]) -> None:
        self._imported = imported
        self._values: dict[str, set[_Value]] = {}

    def follow(self, statement: ast.stmt) -> Effect:
        read, bound = _read(statement), names_defined(statement)
        if isinstance(statement, _DEFINITIONS):
            self._values[statement.name] = {self._function(statement)}
            return Effect(read, bound)
        read = self._through_code(read)
        used, written = self._behind(read), _written(statement) - self._imported
        changed = self._behind(written) | {value for value in used if value.is_generator}
        self._bind(statement)
        changed |= self._behind(written)  # a loop can write through a name that it binds
        bound = bound.union(*(value.code.changed for value in used if value.code))
        if active := {value for value in used if value.is_active}:
            # `loss.backward()` can reach all that `loss` was made from, and keep all that it meets.
            changed |= used
            for name in bound | self._leading_to(active):
                self._values[name] = self._behind([name]) | used
        changed = {value for value in changed if value.is_active or not value.code}
        modules = (read & {_SHARED_GENERATOR}) | _configured(statement)
        return Effect(read, bound | self._leading_to(changed) | modules)

    def _bind(self, statement: ast.stmt) -> None:
        old = replaced(statement)
        for names, value in [*_assigned(statement), *_kept(statement)]:
            shared = self._behind(self._through_code(_held(value)))
            for name in names - self._imported:
                kept = set() if name in old else self._behind([name])
                self._values[name] = kept | shared | self._made_by(value)
            old -= names

    def _made_by(self, value: ast.expr) -> set[_Value]:
        if isinstance(value, ast.Constant):
            return set()  # so passing `SEED` to something is no change of it
        if isinstance(value, ast.Lambda):
            return {self._function(value)}
        if isinstance(value, ast.Tuple | ast.List):
            return {_Value()}.union(*map(self._made_by, value.elts))
        if isinstance(value, ast.Call):
            return {_Value(is_generator=last_name(value.func) in _GIVE_A_GENERATOR)}
        return {_Value(is_generator=isinstance(value, ast.GeneratorExp))}

    def _function(self, code: ast.AST) -> _Value:
        call = Effect(_read(code), _declared_global(code))
        return _Value(call, is_active=any(map(self._acts, ast.walk(code))))

    def _acts(self, node: ast.AST) -> bool:
        """Whether it keeps a state, or changes a value that it did not make."""
        if not isinstance(node, _FUNCTIONS):
            return isinstance(node, ast.ClassDef | ast.Yield | ast.YieldFrom | ast.Nonlocal)
        written = _written(node)
        for names, value in reversed(list(_assigned(node))):
            if names & written:
                written |= _held(value)
        return bool(written & (_parameters(node) | _read(node)) - self._imported)

    def _behind(self, names: Iterable[str]) -> set[_Value]:
        return {value for name in names for value in self._values.get(name, ())}

    def _leading_to(self, values: set[_Value]) -> set[str]:
        return {name for name, own in self._values.items() if own & values}

    def _through_code(self, names: set[str]) -> set[str]:
        """With the global names that their functions and methods read."""
        more = names.union(*(value.code.read for value in self._behind(names) if value.code))
        return names if more == names else self._through_code(more)


def replaced(statement: ast.stmt) -> set[str]:
    """The names whose earlier values no longer matter."""
    if isinstance(statement, ast.AugAssign | ast.If | ast.While | ast.Try):
        return set()
    if isinstance(statement, ast.For):
        return names_defined(statement.target).union(*map(replaced, statement.body))
    return names_defined(statement)


def _assigned(node: ast.AST) -> Iterator[_Link]:
    match node:
        case ast.Assign(targets=targets, value=value):
            yield set[str]().union(*map(_held, targets)), value
        case (
            ast.AnnAssign(target=target, value=ast.expr() as value)
            | ast.For(target=target, iter=value)
        ):
            yield _held(target), value
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _assigned(child)


def _kept(tree: ast.AST) -> Iterator[_Link]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(owner, method), given) if method in _KEEP_THEIR_ARGUMENT:
                yield from ((_held(owner), value) for value in given)


def _held(value: ast.AST) -> set[str]:
    """The names whose memory this may share, as `x[1:]`, `x.T`, `[x, y]` or `f(x)` may."""
    match value:
        case ast.Name(id=name):
            return {name}
        case ast.Subscript(value=inner) | ast.Attribute(value=inner):
            return _held(inner)
        case ast.Call(ast.Attribute(attr=method)) if method not in _GIVE_A_VIEW:
            return set()
        case ast.BinOp(left=ast.List()):
            pass
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.JoinedStr():
            return set()
    return set[str]().union(*map(_held, ast.iter_child_nodes(value)))


def _written(tree: ast.AST) -> set[str]:
    """The names of what is changed in place, as by `x[0] = 1` or a bare `x.append(1)`."""
    places: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(place)))
                | ast.AugAssign(target=place)
                | ast.keyword("out", place)
                | ast.Attribute(value=place, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=place, ctx=ast.Store() | ast.Del())
            ):
                places.append(place)
            case ast.Call(ast.Attribute(place, method)) if method in _CHANGE_THEIR_OBJECT:
                places.append(place)
            case ast.Call(function, [place, *_]) if last_name(function) in _CHANGE_THEIR_ARGUMENT:
                places.append(place)
    return set[str]().union(*map(_held, places))


def _configured(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(module, call))) if call in _CHANGE_THEIR_MODULE:
            return {SETTINGS} if _held(module) & {"np", "numpy"} else set()
    return set()


def _parameters(function: ast.FunctionDef | ast.Lambda) -> set[str]:
    return {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}


def _read(node: ast.AST) -> set[str]:
    """The global names whose values it may use."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = set[str]().union(*map(_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Attribute) and _is_shared_draw(node):
        return names | {_SHARED_GENERATOR}
    if isinstance(node, ast.AugAssign):
        return names | names_defined(node.target)
    if isinstance(node, ast.For):
        return (names - names_defined(node.target)) | _read(node.iter)
    if isinstance(node, _COMPREHENSIONS):
        own = {name for loop in node.generators for name in names_defined(loop.target)}
        return (names - own) | _read(node.generators[0].iter)
    if isinstance(node, _FUNCTIONS):
        own = _parameters(node).union(*map(names_defined, ast.iter_child_nodes(node)))
        own -= _declared_global(node)
        return (names - own) | _read(node.args)
    return names


def _is_shared_draw(node: ast.Attribute) -> bool:
    """Such as `random.seed` or `np.random.rand`."""
    return last_name(node.value) == "random" and node.attr.islower() and node.attr != "default_rng"


def _declared_global(tree: ast.AST) -> set[str]:
    return {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
