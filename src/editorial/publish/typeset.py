"""An answer in NumPy's notation, as LaTeX."""

import ast
import re
from collections.abc import Iterable

from editorial.read.formula import Variable

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi pi rho sigma tau phi chi psi "
    "omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega"
)
_SYMBOLS = {name: f"\\{name}" for name in _GREEK.split()} | {"lam": r"\lambda"}
_ACCENTS = ("hat", "bar", "tilde")
# How tightly a piece binds. A product of entries is bracketed inside any other product.
_SUM, _ENTRYWISE, _PRODUCT, _POWER, _ATOM = range(5)
_SCALAR, _VECTOR, _MATRIX = range(3)
_WRAPPED = {
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "norm": r"\left\lVert {}\right\rVert",
}
_STARTS_LIKE_A_NUMBER = re.compile(r"[0-9]|\\frac")


def formula_latex(node: ast.expr, variables: Iterable[Variable] = ()) -> str:
    return _Typesetter({variable.name: len(variable.shape) for variable in variables}).text(node)


def _name(name: str) -> str:
    head, _, tail = name.partition("_")
    stem = head.rstrip("0123456789")
    symbol = _symbol(stem)
    accent, _, rest = tail.partition("_")
    if accent in _ACCENTS:
        symbol, tail = rf"\{accent}{{{symbol}}}", rest
    # Two letters are indices, as in `a_ij`. More are a word, as in `d_model`.
    indices = (_symbol(i) if len(i) > 2 else _SYMBOLS.get(i, i) for i in tail.split("_"))
    subscript = ",".join(filter(None, (head[len(stem) :], *indices)))
    return f"{symbol}_{{{subscript}}}" if subscript else symbol


def _symbol(word: str) -> str:
    return _SYMBOLS.get(word) or (word if len(word) == 1 else rf"\mathrm{{{word}}}")


def _number(value: float) -> tuple[str, int]:
    digits, _, exponent = repr(value).removesuffix(".0").partition("e")
    if not exponent:
        return digits, _ATOM
    power = f"10^{{{int(exponent)}}}"
    return (power, _POWER) if digits == "1" else (rf"{digits} \times {power}", _PRODUCT)


def _bracketed(latex: str) -> str:
    """Brackets that can grow are set with space around them, so only tall contents get them."""
    return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"


def _side_by_side(first: str, second: str) -> str:
    if _STARTS_LIKE_A_NUMBER.match(second):
        return rf"{first} \cdot {second}"
    has_word = re.search(r"\\mathrm\{\w+\}$", first) or second.startswith(r"\mathrm")
    return rf"{first}\,{second}" if has_word else f"{first} {second}"


class _Typesetter:
    def __init__(self, axes: dict[str, int]) -> None:
        self._axes_of_variables = axes

    def text(self, node: ast.expr, at_least: int = _SUM) -> str:
        latex, binding = self._latex(node)
        return latex if binding >= at_least else _bracketed(latex)

    def _latex(self, node: ast.expr) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        match node:
            case ast.Name(name):
                return _name(name), _ATOM
            case ast.Constant(int() | float() as value):
                return _number(value)
            case ast.UnaryOp(_, operand):
                return f"-{self.text(operand, _ENTRYWISE)}", _SUM
            case ast.Attribute(operand):
                return rf"{self.text(operand, _ATOM)}^\top", _POWER
            case ast.Call(ast.Name("inv"), [operand]):
                return f"{self.text(operand, _ATOM)}^{{-1}}", _POWER
            case ast.Call(ast.Name(name), [operand]) if name in _WRAPPED:
                return _WRAPPED[name].format(self.text(operand)), _ATOM
            case ast.Call(ast.Name(name), [operand]):
                return rf"\operatorname{{{name}}}{_bracketed(self.text(operand))}", _POWER
            case ast.BinOp(left, operator, right):
                return self._operation(left, operator, right)
        raise TypeError(node)

    def _operation(self, left: ast.expr, operator: ast.AST, right: ast.expr) -> tuple[str, int]:
        axes = self._axes(left), self._axes(right)
        match operator:
            case ast.Add() | ast.Sub():
                sign = "+" if isinstance(operator, ast.Add) else "-"
                return f"{self.text(left)} {sign} {self.text(right, _ENTRYWISE)}", _SUM
            case ast.Pow():
                mark = r"\odot " if axes[0] >= _MATRIX else ""
                return f"{self.text(left, _ATOM)}^{{{mark}{self.text(right)}}}", _POWER
            case ast.Div() if axes[1] >= _MATRIX:
                return self._marked(left, r"\oslash", right)
            case ast.Div():
                return rf"\frac{{{self.text(left)}}}{{{self.text(right)}}}", _POWER
            case ast.Mult() if _SCALAR not in axes:
                return self._marked(left, r"\odot", right)
            case ast.MatMult() if axes[0] == _VECTOR and not self._is_row(left):
                return self._operation(ast.Attribute(left, "T"), operator, right)
        first = self.text(left, _SUM if isinstance(left, ast.UnaryOp) else _PRODUCT)
        product = _side_by_side(first, self.text(right, _PRODUCT))
        return product, _SUM if first.startswith("-") else _PRODUCT

    def _marked(self, left: ast.expr, mark: str, right: ast.expr) -> tuple[str, int]:
        return f"{self.text(left, _POWER)} {mark} {self.text(right, _POWER)}", _ENTRYWISE

    def _is_row(self, vector: ast.expr) -> bool:
        """NumPy's vectors have no direction. On paper, one is a column until it is transposed."""
        match vector:
            case ast.Attribute():
                return True
            case ast.BinOp(left, ast.MatMult(), _):
                return self._axes(left) == _VECTOR
            case ast.BinOp(left, _, right):
                return self._is_row(left) or self._is_row(right)
            case ast.UnaryOp(_, operand):
                return self._is_row(operand)
        return False

    def _axes(self, node: ast.expr) -> int:
        match node:
            case ast.Name(name):
                return self._axes_of_variables.get(name, _SCALAR)
            case ast.Call(ast.Name("sum" | "trace" | "norm")):
                return _SCALAR
            case ast.UnaryOp(_, operand) | ast.Attribute(operand) | ast.Call(_, [operand]):
                return self._axes(operand)
            case ast.BinOp(left, ast.MatMult(), right):
                # A name from the snippet has no stated shape, but beside `@` it is no scalar.
                return (self._axes(left) or _MATRIX) + (self._axes(right) or _MATRIX) - 2
            case ast.BinOp(left, _, right):
                return max(self._axes(left), self._axes(right))
        return _SCALAR
