"""`--reseed`: adds to `SEED` wherever the snippet sets it."""

import ast


def with_shifted_seed(statements: list[ast.stmt], shift: int) -> list[ast.stmt]:
    module = ast.Module(statements, [])
    _Shifter(shift).visit(module)
    return module.body


class _Shifter(ast.NodeTransformer):
    """Also inside `if __name__ == "__main__":`, a loop or a function."""

    def __init__(self, shift: int) -> None:
        self._shift = shift

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        match node:
            case ast.Assign(targets) if any(map(_is_seed, targets)):
                return [node, self._addition(node)]
            case ast.AnnAssign(target, value=ast.expr()) if _is_seed(target):
                return [node, self._addition(node)]
            case ast.ImportFrom(names=names) if "SEED" in (n.asname or n.name for n in names):
                return [node, self._addition(node)]
            case ast.For(target) if _is_seed(target):
                self.generic_visit(node)
                node.body.insert(0, self._addition(node))
                return node
        return self.generic_visit(node)

    def _addition(self, after: ast.stmt) -> ast.stmt:
        [addition] = ast.parse(f"SEED = SEED + {self._shift}").body
        return ast.increment_lineno(addition, after.lineno - 1)


def _is_seed(target: ast.expr) -> bool:
    names = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return any(name.id == "SEED" and isinstance(name.ctx, ast.Store) for name in names)
