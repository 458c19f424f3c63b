"""Hand arithmetic checks itself: where both sides of `=` or `≈` are plain numbers, they agree."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from editorial.check.calculator import CONSTANTS, Value, calculate
from editorial.check.equations import Side, Token, chains
from editorial.check.mentions import with_unit
from editorial.check.passages import Passage

FALSE_MARK = "<!-- false on purpose -->"
_MARKED = re.compile(r"[^\n<=]{0,12}?\s*<!--\s*false on purpose\s*-->", re.IGNORECASE)
_BINDING_END = re.compile(r"\]\{[^{}]*\}")
_OTHER_ARITHMETIC = re.compile(
    r"\\[pb]?mod|\bmod(?:ulo)?\b|\bin (?:binary|base)\b|\\mathbb\s*\{?[FZ]\}?_|\bGF\(|Boolean",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")
# `2000 × 4 = 8 kB` changes its unit on the way.
_UNIT = re.compile(
    r"(?:\$|\\\))?\s*(?:%|(?:[kKMGT]i?B|[kKMB]|[kcmµn][msg]|thousand|[mb]illion|percent|hours?"
    r"|minutes?|min|days?|weeks?|years?|bytes|[a-z]+bytes)\b)"
)
_GOES_ON = re.compile(r"\.\.\.|…|\s*\\[lc]?dots")
_NOUN = re.compile(r"(?:\s|\\[,; ])*\\text\{\s*(?:rows|entries|parameters|weights|points|steps)\}")
_SHAPES = re.compile(r"\(\d+\*\d+\)(?:\*?\(\d+\*\d+\))+=\(?\d+\*\d+\)?")
_ROUGHLY = Fraction(5, 100)  # how far apart two sums may be around `≈`, where no digits are written
_NOISE = Fraction(1, 10**12)


@dataclass
class Equation:
    left: Side
    right: Side
    values: tuple[Value, Value]
    holds: bool
    is_marked_false: bool

    def problem(self, text: str) -> str:
        left, right = _quoted(self.left, text), _quoted(self.right, text)
        if self.is_marked_false:
            message = f"`{left}` does equal `{right}`; remove `{FALSE_MARK}`"
            return message if self.holds else ""
        if self.holds:
            return ""
        sides = (self.left, left, self.values[0]), (self.right, right, self.values[1])
        worked = [
            f"`{said}` is {float(value):.10g}" for side, said, value in sides if not side.lone
        ]
        said = f"the page says `{left} {self.right.relation} {right}`"
        return (
            f"{said}, but {' and '.join(worked) or 'they differ'}: correct it. If the text tells "
            f"the reader that it is wrong, put `{FALSE_MARK}` right after it"
        )


def equations(passage: Passage, text: str) -> Iterator[Equation]:
    """Each pair of neighbouring sides that can be compared. `text` is the whole page's."""
    for sides in chains(passage):
        _read_result(sides[-1], text)
        end = max((token.end for side in sides for token in side.tokens), default=0)
        if closing := _BINDING_END.match(text, end):
            end = closing.end()
        found = list(_pairs(sides, passage, bool(_UNIT.match(text, end))))
        if not found or _OTHER_ARITHMETIC.search(
            _sentence(text, found[0].left.tokens[0].start, end)
        ):
            continue
        if _MARKED.match(text, end) or _MARKED.match(text, _formula_end(passage, end)):
            for equation in [equation for equation in found if not equation.holds] or found[-1:]:
                equation.is_marked_false = True
        yield from found


def _read_result(side: Side, text: str) -> None:
    """What follows a number can change it: `$85$ %`, `0.666...` and `12 \\text{ rows}`."""
    if not side.tokens or not (number := (first := side.tokens[0]).number) or first.is_bound:
        return
    after = text[first.end : side.tokens[-1].end]
    goes_on = _GOES_ON.fullmatch(after) if after else _GOES_ON.match(text, first.end)
    if goes_on and "." in number.text:  # cut off, and not rounded
        side.tokens = [replace(first, number=replace(number, slack=2 * number.slack))]
    elif not after or _NOUN.fullmatch(after):
        side.tokens = [replace(first, number=with_unit(number, text, first.end))]


def _formula_end(passage: Passage, end: int) -> int:
    last = passage.nodes[-1]
    return last.start + len(getattr(last, "text", "")) if passage.medium == "maths" else end


def _sentence(text: str, start: int, end: int) -> str:
    before = _SENTENCE_END.split(text[max(start - 200, 0) : start])[-1]
    return before + text[start:end] + _SENTENCE_END.split(text[end : end + 200])[0]


def _quoted(side: Side, text: str) -> str:
    written = text[side.tokens[0].start : side.tokens[-1].end]
    return " ".join(re.sub(r"\]\{[^{}]*\}|\[(?=[-−]?[0-9])", "", written).split())


def _pairs(sides: list[Side], passage: Passage, has_unit: bool) -> Iterator[Equation]:
    earlier: list[Side] = []
    for right in sides:
        value = _value(right)
        if value is None:
            earlier = []
            continue
        if earlier and _is_arithmetic(left := earlier[-1], right, passage):
            # After a step with rounded numbers, the result may follow the exact ones.
            holds = any(_agree(side, right) for side in reversed(earlier[-4:]))
            if holds or not ((has_unit and right is sides[-1]) or _may_be_algebra(left, right)):
                yield Equation(left, right, (_value(left) or 0, value), holds, False)
        earlier.append(right)


def _value(side: Side, log_base: float = math.e, moved: Token | None = None) -> Value | None:
    symbols = [token.symbol for token in side.tokens]
    for index, token in enumerate(side.tokens):
        if not token.number:
            continue
        if token is moved:
            symbols[index] = token.number.value + token.number.slack
        is_compound = "/" in token.number.text or "^" in token.number.text
        if is_compound and index and symbols[index - 1] in ("/", "^"):  # `6/2 \times 10^3`
            return None
    return calculate(symbols, log_base)


def _is_arithmetic(left: Side, right: Side, passage: Passage) -> bool:
    """Not `0 = 1`, which ends a proof, nor `Parts 1-3 = 30 points`, nor shapes of matrices."""
    spelt = ("".join(str(token.symbol) for token in side.tokens) for side in (left, right))
    if _SHAPES.fullmatch("=".join(spelt)):
        return False
    if left.lone and right.lone:
        return passage.medium == "maths" and left.lone.percent != right.lone.percent
    if passage.medium == "prose" and [token.text for token in left.tokens] == ["", "-", ""]:
        low, dash, high = left.tokens
        is_rising = low.number and high.number and low.number.value < high.number.value
        return not (is_rising and low.end == dash.start)
    return True


def _may_be_algebra(left: Side, right: Side) -> bool:
    """`e` and `π` also name errors and probabilities, as in `1 - \\pi = 0.7`."""
    has_letter = any(token.text in CONSTANTS for token in (*left.tokens, *right.tokens))
    is_fine = bool(right.lone and right.lone.slack < Fraction(1, 1000))
    is_letter = len(left.tokens) == 1
    return has_letter and (is_letter or not (right.relation == "≈" or is_fine))


def _agree(left: Side, right: Side) -> bool:
    has_log = any(token.text == r"\log" for token in (*left.tokens, *right.tokens))
    for base in (math.e, 2, 10) if has_log else (math.e,):
        first, second = _value(left, base), _value(right, base)
        if first is None or second is None:
            continue
        if first == second:
            return True
        slack = Fraction(_rounding(left, base, bound_only=True)) + _slack(left, right, base)
        if isinstance(first, float) or isinstance(second, float):
            slack += _NOISE * abs(Fraction(first))
        scaled = (Fraction(first) * scale for scale in _scales(left, right, Fraction(first)))
        if any(abs(value - Fraction(second)) <= slack for value in scaled):
            return True
    return False


def _scales(left: Side, right: Side, value: Fraction) -> Iterator[Fraction]:
    """People write `17/20 × 100 = 85 %` and `95 % - 90 % = 5` points."""
    yield Fraction(1)
    in_percent = [token.number.percent for token in left.tokens if token.number]
    if right.lone and not left.lone:
        if right.lone.percent and not any(in_percent) and abs(value) > 1:
            yield Fraction(1, 100)
        if not right.lone.percent and all(in_percent) and abs(right.lone.value) >= 1:
            yield Fraction(100)


def _slack(left: Side, right: Side, base: float) -> Fraction:
    """How far the written result may be from the true one."""
    is_rough = right.relation == "≈"
    if number := right.lone or left.lone:
        if is_rough:
            return max(number.slack, _trailing_zeros(number.value))
        is_digit = number.text.lstrip("-−").isdecimal() and abs(number.value) < 10
        return abs(number.value) / 100 if is_digit else number.slack  # `7/2 = 4` is no rounding
    size = abs(Fraction(_value(right, base) or 0))
    if is_rough and [token.symbol for token in right.tokens[:2]] == [10, "^"]:
        return size * 2  # an order of magnitude
    return Fraction(_rounding(right, base, bound_only=False)) + (size * _ROUGHLY if is_rough else 0)


def _trailing_zeros(value: Fraction) -> Fraction:
    """`≈ 25,000` is written to the nearest thousand, but `≈ 100` does not reach down to 50."""
    digits = str(value) if value.denominator == 1 else ""
    zeros = len(digits) - len(digits.rstrip("0"))
    return min(Fraction(10**zeros, 2), abs(value) / 8) if zeros else Fraction(0)


def _rounding(side: Side, base: float, bound_only: bool) -> float:
    """What the rounding of a side's numbers can move it by. `0.5` is taken as exact."""
    exact = _value(side, base) or 0
    total = 0.0
    for token in side.tokens:
        number = token.number
        if not number or number.text.isdecimal() or (bound_only and not token.is_bound):
            continue
        if abs(number.value) >= 20 * number.slack or (token.is_bound and number.slack < 0.05):
            total += abs(float((_value(side, base, token) or exact) - exact))
    return total if bound_only else total * 0.99
