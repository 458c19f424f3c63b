"""A snippet's value as the text that fills a blank."""

import numbers
from fractions import Fraction
from typing import Any

from editorial.read.blanks import Surrounded
from editorial.run.worker.failures import StepFailed

_MOST_DIGITS = 8


def fill(blank: Surrounded, value: Any) -> str:
    text = _text(blank, value.tolist() if hasattr(value, "tolist") else value)
    if "\n" in text:
        raise StepFailed(f"`{blank.code}` must fit on one line")
    is_negative = text.startswith(("-", "−")) and "+" not in blank.style
    is_compound = is_negative or text.startswith(r"\frac")
    if (is_negative and blank.follows_operator) or (is_compound and blank.is_base):
        return rf"\left({text}\right)" if r"\frac" in text else f"({text})"
    return f"{{{text}}}" if blank.in_maths and blank.is_script else text


def _text(blank: Surrounded, value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return _array(blank, value)
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        text = _number(blank, value)
        return text.replace("%", r"\%").replace(",", "{,}") if blank.in_maths else text
    if blank.in_maths and type(value).__module__.startswith("sympy"):
        from sympy import latex

        return str(latex(value))
    raise StepFailed(
        f"`{blank.code}` is a `{type(value).__name__}`, not a number, an array or text"
    )


def _array(blank: Surrounded, entries: list[Any] | tuple[Any, ...]) -> str:
    is_matrix = bool(entries) and isinstance(entries[0], list | tuple)
    if is_matrix and blank.in_maths:
        rows = (" & ".join(_text(blank, entry) for entry in row) for row in entries)
        return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
    inner = ", ".join(_text(blank, entry) for entry in entries)
    return f"({inner})"


def _number(blank: Surrounded, value: Any) -> str:
    plus = "+" if "+" in blank.style else ""
    if isinstance(value, numbers.Rational) and blank.style in ("", "+"):
        exact = Fraction(int(value.numerator), int(value.denominator))
        sign, size = "-" if exact < 0 else plus, abs(exact)
        is_stacked = blank.in_maths and size.denominator > 1
        return sign + (
            rf"\frac{{{size.numerator}}}{{{size.denominator}}}" if is_stacked else str(size)
        )
    if blank.style in ("", "+"):
        short = f"{float(value) + 0:{plus}.{_MOST_DIGITS}g}"
        if not abs(float(short) - value) <= 1e-12 * abs(value):
            raise StepFailed(f"`{blank.code}` is {value}; round it, as in `<<{blank.code}:.2f>>`")
        return short
    text = format(int(value) if isinstance(value, numbers.Integral) else float(value), blank.style)
    return text if text.strip("-0.%") else text.replace("-", plus)  # no minus zero
