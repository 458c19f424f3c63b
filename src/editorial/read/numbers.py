"""Numbers as authors write them, in prose or in LaTeX: reading, comparing and rewriting."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from editorial import limits

_SPACE = r"(?:\s|\\[,;:! ]|~|&nbsp;){0,8}"
_SIGN = r"[-+−]?"
_COMMA = r",|\{,\}"
_SEPARATOR = rf"{_COMMA}|\\[, ]|[ _~\u00a0\u2009\u202f]"
# A comma before exactly three digits groups thousands. Any other is a decimal comma.
_WHOLE = (
    rf"[1-9][0-9]{{0,2}}(?P<separator>{_SEPARATOR})[0-9]{{3}}"
    r"(?:(?P=separator)[0-9]{3}){0,40}(?![0-9])|[0-9]{1,400}"
)
_DIGITS = rf"(?=\.?[0-9])(?P<whole>{_WHOLE})?(?:(?P<point>\.|{_COMMA})(?P<places>[0-9]{{1,400}}))?"
_POWER = rf"[eE]|{_SPACE}(?:\\times|\\cdot|×){_SPACE}10\^(?P<brace>\{{)?"
_PERCENT = rf"{_SPACE}(?:\\?%|％|per ?cent(?![a-z]))"
_MULTIPLES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
UNSIGNED = (
    rf"(?P<digits>{_DIGITS})"
    rf"(?:(?:{_POWER})(?P<exponent>{_SIGN}[0-9]{{1,3}})(?(brace)\}}))?"
    rf"(?:(?P<percent>{_PERCENT})|{_SPACE}(?P<multiple>{'|'.join(_MULTIPLES)})(?![a-z]))?"
)
_TWO_READINGS = re.compile(rf"({_SIGN}[1-9][0-9]{{0,2}})(?:{_COMMA})([0-9]{{3}})({_PERCENT})?")
_DECIMAL = re.compile(rf"(?P<sign>{_SIGN}){UNSIGNED}")
_FRACTION = re.compile(
    rf"(?P<sign>{_SIGN})(?P<latex>\\[dt]?frac\{{)?(?P<top>[0-9]{{1,40}})"
    r"(?(latex)\}\{| ?/ ?)(?P<bottom>[1-9][0-9]{0,40})(?(latex)\})"
)
_PLUS_MINUS = re.compile(rf"{_SPACE}(?:±|\\pm|\+/-){_SPACE}")
_ARRAY_TOKEN = re.compile(r"[()\[\]]|[^()\[\],\s][^()\[\],]*")
# A fraction is exact, so only the noise of floating point is allowed for.
_FLOAT_NOISE = Fraction(1, 10**12)
# A written zero claims zero. This much is what rounding leaves of a sum of numbers near 1.
ZERO_NOISE = Fraction(1, 10**13)
UNIT = re.compile(rf"(?:{_PERCENT}|{_SPACE}(?:{'|'.join(_MULTIPLES)}))\Z")


@dataclass(frozen=True)
class Number:
    text: str
    value: Fraction
    slack: Fraction
    percent: bool = False
    sides: tuple["Number", ...] = ()  # of a range: its middle and its tolerance

    @property
    def is_fraction(self) -> bool:
        return bool(_FRACTION.fullmatch(self.text))

    def has_sign_of(self, other: "Number") -> bool:
        """A number that crosses, reaches or leaves zero changes what a sentence says."""
        return self.value * other.value > 0 or self.value == other.value

    def holds(self, actual: float) -> bool:
        # Through its shortest digits, so that 2.675 is the tie that it looks like.
        slack = self.slack if self.value or self.sides else ZERO_NOISE
        return abs(Fraction(repr(actual)) - self.value) <= slack

    def with_another_digit(self) -> "Number":
        match = _DECIMAL.fullmatch(self.text)
        assert match
        digits = match["digits"] + ("0" if match["point"] else ".0")
        return _decimal(_with_groups(match, digits=digits)) or self

    def rewritten(self, actual: float) -> str:
        """`actual` in this number's style: its digits, separators and notation."""
        if fraction := _FRACTION.fullmatch(self.text):
            nearest = Fraction(repr(actual)).limit_denominator(10_000)
            sign = _sign(fraction["sign"], nearest < 0)
            top, bottom = str(abs(nearest.numerator)), str(nearest.denominator)
            return _with_groups(fraction, sign=sign, top=top, bottom=bottom)
        match = _DECIMAL.match(self.text)
        assert match
        value = Decimal(repr(actual)) * 100 if self.percent else Decimal(repr(actual))
        value = value.scaleb(-_MULTIPLES.get(match["multiple"], 0))
        places, point = len(match["places"] or ""), match["point"] or "."
        if match["exponent"]:
            digits, _, power = f"{value.copy_abs():.{places}e}".partition("e")
            exponent = _sign(match["exponent"], int(power) < 0) + str(abs(int(power)))
            if self.text[match.start("exponent") - 1] == "^":
                exponent = f"{{{exponent}}}"
            sign = _sign(match["sign"], value < 0)
            return _with_groups(
                match, sign=sign, digits=digits.replace(".", point), exponent=exponent
            )
        marks = {ord(","): match["separator"] or "", ord("."): point}
        digits = f"{value.copy_abs():,.{places}f}".translate(marks)
        negative = value < 0 and bool(re.search("[1-9]", digits))
        return _with_groups(match, sign=_sign(match["sign"], negative), digits=digits)


# A number, or a shape or matrix of them. A string is a letter in a shape, as in (B, 512).
Written: TypeAlias = "Number | str | list[Written]"


def _sign(old: str, negative: bool) -> str:
    if negative:
        return "−" if old.startswith("−") else "-"
    return "+" if old.startswith("+") else ""


def _with_groups(match: re.Match[str], **groups: str) -> str:
    text = match.string
    for name in sorted(groups, key=match.span, reverse=True):
        text = text[: match.start(name)] + groups[name] + text[match.end(name) :]
    return text


def _with_unit(side: str, other: str) -> str:
    """In `93 ± 2 %`, the unit belongs to both numbers."""
    unit = UNIT.search(other)
    return side + unit[0] if unit and not UNIT.search(side) else side


def _decimal(text: str) -> Number | None:
    match = _DECIMAL.fullmatch(text)
    if not match:
        return None
    whole, places = re.sub("[^0-9]", "", match["whole"] or "0"), match["places"] or ""
    percent = bool(match["percent"])
    power = int((match["exponent"] or "0").replace("−", "-")) + _MULTIPLES.get(match["multiple"], 0)
    last_digit = Fraction(10) ** (power - len(places) - (2 if percent else 0))
    value = int(match["sign"].replace("−", "-") + whole + places) * last_digit
    return Number(text, value, last_digit / 2, percent)


def with_decimal_comma(text: str) -> Number | None:
    """The other reading of a number such as `1,234`, which is otherwise taken as 1234."""
    match = _TWO_READINGS.fullmatch(text)
    return _decimal(f"{match[1]}.{match[2]}{match[3] or ''}") if match else None


def comma_question(text: str, value: object) -> str:
    """What to ask when `text` is `value` only if its comma is a decimal comma."""
    decimal = with_decimal_comma(text)
    if not decimal or not agrees(decimal, value):
        return ""
    return (
        f"does {text} mean {decimal.text}? A comma before three digits is read as grouping "
        f"thousands: write {decimal.text}, or give one digit more or fewer"
    )


@lru_cache(maxsize=4096)
def read_number(text: str) -> Number | None:
    if match := _FRACTION.fullmatch(text):
        value = Fraction(f"{match['sign'].replace('−', '-')}{match['top']}/{match['bottom']}")
        return Number(text, value, abs(value) * _FLOAT_NOISE)
    match _PLUS_MINUS.split(text, maxsplit=1):
        case [centre_text, tolerance_text]:
            centre = _decimal(_with_unit(centre_text, tolerance_text))
            tolerance = _decimal(_with_unit(tolerance_text, centre_text))
            if centre and tolerance and tolerance.value > 0:
                sides = (centre, tolerance)
                return Number(text, centre.value, tolerance.value, centre.percent, sides)
            return None
        case _:
            return _decimal(text)


def read_written(text: str) -> "Written | None":
    """A number, a shape or a matrix; None for anything else, such as words."""
    if not text.startswith(("(", "[")):
        return read_number(text)
    rows: list[list[Written]] = [[]]
    has_number = False
    for token in map(str.strip, _ARRAY_TOKEN.findall(text)):
        if token in "([" and len(rows) <= limits.NESTING:
            rows.append([])
        elif token in ")]" and len(rows) > 1:
            row = rows.pop()
            rows[-1].append(row)
        elif number := read_number(token):
            rows[-1].append(number)
            has_number = True
        elif token.isidentifier():
            rows[-1].append(token)
        else:
            return None
    return rows[0][0] if has_number and len(rows) == len(rows[0]) == 1 else None


def agrees(written: Written, value: object) -> bool:
    if isinstance(written, list):
        if not isinstance(value, list) or len(value) != len(written):
            return False
        return all(map(agrees, written, value))
    if isinstance(written, str):
        return written == value
    return isinstance(value, int | float) and not isinstance(value, bool) and written.holds(value)


def rewrite(text: str, value: object) -> str | None:
    """`text` with the numbers of `value`, or None if its form cannot hold that value.

    A range is what its author will accept, so it never moves.
    """
    values = iter(leaves(value))

    def replace(token: str) -> str:
        if token in "()[]":
            return token
        number, actual = read_number(token.strip()), next(values, None)
        if not number or number.sides or not isinstance(actual, int | float):
            return token
        return (
            token if number.holds(actual) else token.replace(number.text, number.rewritten(actual))
        )

    is_array = text.startswith(("(", "["))
    new = _ARRAY_TOKEN.sub(lambda match: replace(match[0]), text) if is_array else replace(text)
    written = read_written(new)
    return new if written is not None and agrees(written, value) else None


def leaves(value: object) -> list[Any]:
    """The entries of a shape or a matrix, row by row."""
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]


def ranges_in(written: "Written | None") -> list[Number]:
    return [leaf for leaf in leaves(written) if isinstance(leaf, Number) and leaf.sides]
