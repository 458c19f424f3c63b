"""An answer in NumPy's notation, as LaTeX."""

import ast

_GREEK = "alpha beta gamma delta epsilon eta theta kappa mu nu pi rho sigma tau phi psi omega"
_SYMBOLS = {name: f"\\{name}" for name in _GREEK.split()} | {"lam": r"\lambda"}
_ACCENTS = ("hat", "bar", "tilde")
_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_WRAPPED = {
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "norm": r"\left\lVert {}\right\rVert",
}


def formula_latex(node: ast.expr) -> str:
    return _latex(node)[0]


def _name(name: str) -> str:
    head, _, tail = name.partition("_")
    stem = head.rstrip("0123456789")
    symbol = _SYMBOLS.get(stem) or (stem if len(stem) == 1 else rf"\mathrm{{{stem}}}")
    accent, _, rest = tail.partition("_")
    if accent in _ACCENTS:
        symbol, tail = rf"\{accent}{{{symbol}}}", rest
    subscript = head[len(stem) :] + _SYMBOLS.get(tail, tail.replace("_", ","))
    return f"{symbol}_{{{subscript}}}" if subscript else symbol


def _operand(node: ast.expr, at_least: int) -> str:
    latex, binding = _latex(node)
    return latex if binding >= at_least else rf"\left({latex}\right)"


def _latex(node: ast.expr) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    match node:
        case ast.Name(name):
            return _name(name), _ATOM
        case ast.UnaryOp(_, operand):
            return f"-{_operand(operand, _PRODUCT)}", _SUM
        case ast.Attribute(operand):
            return rf"{_operand(operand, _ATOM)}^\top", _POWER
        case ast.Call(ast.Name("inv"), [operand]):
            return f"{_operand(operand, _ATOM)}^{{-1}}", _POWER
        case ast.Call(ast.Name(name), [operand]) if name in _WRAPPED:
            return _WRAPPED[name].format(formula_latex(operand)), _ATOM
        case ast.Call(ast.Name(name), [operand]):
            return rf"\operatorname{{{name}}}\left({formula_latex(operand)}\right)", _POWER
        case ast.BinOp(left, ast.Div(), right):
            return rf"\frac{{{formula_latex(left)}}}{{{formula_latex(right)}}}", _POWER
        case ast.BinOp(left, ast.Pow(), right):
            return f"{_operand(left, _ATOM)}^{{{formula_latex(right)}}}", _POWER
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            mark = "+" if isinstance(sign, ast.Add) else "-"
            return f"{formula_latex(left)} {mark} {_operand(right, _PRODUCT)}", _SUM
        case ast.BinOp(left, _, right):
            first = _operand(left, _SUM if isinstance(left, ast.UnaryOp) else _PRODUCT)
            second = _operand(right, _PRODUCT)
            gap = r" \cdot " if second[0].isdigit() or second.startswith(r"\frac") else r"\,"
            return first + gap + second, _SUM if first.startswith("-") else _PRODUCT
        case _:
            return ast.unparse(node), _ATOM
