"""Works out one side of an equation, if it holds nothing but numbers."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

Value: TypeAlias = Fraction | float
Symbol: TypeAlias = Fraction | str

_MOST_SYMBOLS = 200
_MOST_BITS = 4096
_BRACKETS: dict[Symbol, tuple[str, Callable[[Value], Value]]] = {
    "(": (")", lambda value: value),
    "[": ("]", lambda value: value),
    "{": ("}", lambda value: value),
    r"\lfloor": (r"\rfloor", lambda value: Fraction(math.floor(value))),
    r"\lceil": (r"\rceil", lambda value: Fraction(math.ceil(value))),
}
CONSTANTS: dict[Symbol, float] = {"e": math.e, r"\pi": math.pi}
_FUNCTIONS: dict[Symbol, Callable[[Value], float]] = {
    r"\ln": math.log,
    r"\exp": math.exp,
    r"\tanh": math.tanh,
    r"\log_2": math.log2,
    r"\log_10": math.log10,
}
_FACTORS = (*_FUNCTIONS, *CONSTANTS, "(", r"\sqrt", r"\log", r"\binom")


def calculate(symbols: Sequence[Symbol], log_base: float = math.e) -> Value | None:
    """None for algebra, and for anything that can be read in two ways."""
    if len(symbols) > _MOST_SYMBOLS:
        return None
    calculator = _Calculator(symbols, log_base)
    try:
        value = calculator.sum()
        return value if calculator.next == "" and math.isfinite(value) else None
    except (ValueError, ArithmeticError, RecursionError):
        return None


class _Calculator:
    def __init__(self, symbols: Sequence[Symbol], log_base: float) -> None:
        self.waiting = list(reversed(symbols))
        self.log_base = log_base
        self.has_bracket = False  # whether the last factor stood in round brackets

    @property
    def next(self) -> Symbol:
        return self.waiting[-1] if self.waiting else ""

    @property
    def next_is_factor(self) -> bool:
        """`2\\frac12` may be a mixed number."""
        return self.next in _FACTORS or (self.next == r"\frac" and self.has_bracket)

    def take(self, *symbols: str) -> Symbol:
        return self.waiting.pop() if self.next in symbols else ""

    def sum(self) -> Value:
        value = self.product()
        while sign := self.take("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self) -> Value:
        value, has_divided = self.signed(), False
        while True:
            if self.take("*"):
                value *= self.signed()
            elif self.take("/"):
                value, has_divided = value / self.signed(), True
            elif self.next_is_factor and not has_divided:  # `1/2\pi` has two readings
                value *= self.power()
            else:
                return value

    def signed(self) -> Value:
        return -self.power() if self.take("-") else self.power()

    def power(self) -> Value:
        has_bracket = self.next == "("
        value = self.atom()
        if self.take("!"):
            value = Fraction(math.factorial(_count(value)))
        elif self.take("^"):
            value = _raised(value, self.signed())
        self.has_bracket = has_bracket
        return value

    def atom(self) -> Value:
        symbol = self.waiting.pop() if self.waiting else ""
        if isinstance(symbol, Fraction):
            return symbol
        if symbol in CONSTANTS:
            return CONSTANTS[symbol]
        if symbol in _BRACKETS:
            closing, apply = _BRACKETS[symbol]
            value = self.sum()
            if not self.take(closing):
                raise ValueError(symbol)
            return apply(value)
        return self.command(symbol)

    def command(self, name: str) -> Value:
        if name == r"\frac":
            return self.atom() / self.atom()
        if name == r"\binom":
            return Fraction(math.comb(_count(self.atom()), _count(self.atom())))
        if name == r"\sqrt":
            degree = self.atom() if self.next == "[" else 2
            return math.pow(self.atom(), 1 / degree)
        if name != r"\log" and name not in _FUNCTIONS:
            raise ValueError(name)
        is_bracketed = self.next == "("
        argument = self.atom() if is_bracketed else self.power()
        is_divided = self.next == "/" and isinstance(self.waiting[-2:][0], Fraction)
        if not is_bracketed and (
            is_divided or self.next in ("(", r"\sqrt", *CONSTANTS)
        ):  # `\ln 3/2`
            raise ValueError(name)
        return math.log(argument, self.log_base) if name == r"\log" else _FUNCTIONS[name](argument)


def _count(value: Value) -> int:
    if value != int(value) or int(value) > 1000:
        raise ValueError(value)
    return int(value)


def _raised(base: Value, exponent: Value) -> Value:
    if isinstance(base, Fraction) and exponent == int(exponent):
        bits = max(base.numerator.bit_length(), base.denominator.bit_length())
        if bits * abs(int(exponent)) <= _MOST_BITS:
            return base ** int(exponent)
    return math.pow(base, exponent)
