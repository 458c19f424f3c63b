"""An answer that is a formula: its notation and its variables."""

import ast
import re
from dataclasses import dataclass

from editorial.read.snippet import parse

# Each function that a formula may use, and where NumPy keeps it.
FUNCTIONS = {name: name for name in ("exp", "log", "sqrt", "abs", "trace", "sum")}
FUNCTIONS |= {name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
FUNCTIONS |= {"inv": "linalg.inv", "norm": "linalg.norm"}
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.MatMult)
_REAL = r"\s*(-?[0-9]*\.?[0-9]+)\s*"
_VARIABLE = re.compile(
    rf"(\w+)\s+in\s+(?:\[{_REAL},{_REAL}\]|(-?[0-9]+)\.\.(-?[0-9]+)"
    r"|R\^\(?([1-9][0-9]?(?:\s*x\s*[1-9][0-9]?)*)\)?)"
)


@dataclass(frozen=True)
class Variable:
    name: str
    low: float = -2
    high: float = 2
    whole: bool = False
    shape: tuple[int, ...] = ()


def read_variable(text: str) -> Variable:
    match = _VARIABLE.fullmatch(text)
    if not match:
        raise ValueError("is not like `x in [-3, 3]`, `n in 1..20` or `X in R^(7x3)`")
    name, low, high, first, last, shape = match.groups()
    if shape:
        return Variable(name, shape=tuple(map(int, shape.split("x"))))
    variable = Variable(name, float(low or first), float(high or last), whole=not low)
    if variable.low >= variable.high:
        raise ValueError("must go from a lower value to a higher one")
    return variable


def read_formula(text: str) -> ast.expr:
    try:
        tree = parse(text, "eval")
    except SyntaxError as error:
        raise ValueError(f"is not a formula in NumPy's notation: {error.msg}") from None
    assert isinstance(tree, ast.Expression)
    _check_notation(tree.body)
    return tree.body


def _check_notation(node: ast.expr) -> None:
    match node:
        case ast.Name() | ast.Constant(int() | float()):
            pass
        case ast.BinOp(left, operator, right) if isinstance(operator, _OPERATORS):
            _check_notation(left)
            _check_notation(right)
        case ast.UnaryOp(ast.USub(), operand) | ast.Attribute(operand, "T"):
            _check_notation(operand)
        case ast.Call(ast.Name(name), [operand], []) if name in FUNCTIONS:
            _check_notation(operand)
        case _:
            allowed = f"+ - * / ** @ .T and {', '.join(FUNCTIONS)}"
            raise ValueError(f"holds `{ast.unparse(node)}`, but a formula may only use {allowed}")
