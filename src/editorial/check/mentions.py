"""Finds the numbers in a piece of prose, maths or code, however they are spelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from editorial.read.numbers import UNSIGNED, Number, read_number

Medium: TypeAlias = Literal["prose", "maths", "code"]

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏ"  # not `\w`: Chinese and Japanese put no space before a number
_TOKEN = re.compile(
    rf"""
      (?P<code>(?<!`)(?P<ticks>`+)(?!`)(?P<inside>.+?)(?<!`)(?P=ticks)(?!`))
    | https?://\S+ | (?i:arxiv:?\ ?[0-9]{{4}}\.[0-9]{{4,5}} | doi:\ ?10\.\S+) | U\+[0-9A-F]{{4,5}}
    | \#[0-9a-fA-F]{{6}}\b  # a colour
    | \bx(?=[0-9]+\.[0-9])  # in `x2.5`, the digits are no part of a name
    | (?P<dotted>[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}}){{2,9}}(?![0-9]))
    | [0-9]{{1,9}}\.[0-9]{{1,9}}(?:\.[0-9]+)+
    | \\[dt]?frac\s?[0-9]{{1,2}}
    | \\(?:tag|label|eqref|[hvm]space)\*?\{{[^{{}}]*\}}  # labels and lengths are layout
    | (?:\\\\\[|\\m?kern)\s*-?[0-9.]+\s*(?:em|ex|pt|mu|mm|cm|in)
    | \\[A-Za-z]+
    | [{_LETTER}](?:[{_LETTER}_]|(?!0\.[0-9])[0-9]|(?<=[1-9])\.(?=[0-9]))*
    | (?P<digit>(?<!\.)\.[0-9]|[0-9])
    """,
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(UNSIGNED)
_UNGROUPED = re.compile(r"[0-9]{1,400}(?:\.[0-9]{1,400})?")
_FRACTION = re.compile(r"[0-9]{1,2} ?/ ?[1-9][0-9]?(?![0-9/]|[.,][0-9])")
_LONE_FRACTION = re.compile(
    r"\s*(\\[dt]?frac\{[0-9]{1,2}\}\{[0-9]{1,2}\}|[0-9]{1,2}/[0-9]{1,2})\s*"
)
_SUFFIX = re.compile(r"[kKMB]\b")
_RAISED_POWER = re.compile(r" ?[×·x] ?10([⁻⁺]?[⁰¹²³⁴-⁹]{1,3})")
_LOWERED = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
# What a reader does not see between a number and its unit: emphasis, the end of a formula, a space.
UNSEEN_GAP = (
    r"(?:[ \t\u00a0\u2009\u202f*_$~]|\\[,;:! )]|&(?:nb|thin)sp;|\\(?:text|mathrm)\{"
    r"|\n(?!\s*\n)){0,8}"
)
PERCENT = r"(?:\\?%|％|&#37;|(?i:per ?cent|pct)\b)"
MULTIPLE = r"(?i:thousand|million|billion|trillion)\b"
_UNIT_APART = re.compile(rf"\}}?{UNSEEN_GAP}(?:{PERCENT}|(?P<multiple>{MULTIPLE}))")
_SUFFIXES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．", "0123456789.")
_OPERAND_BEFORE = re.compile(r"(?:[0-9)\]}%']|(?<![\\A-Za-z])[A-Za-z]+|\\[a-z]+)\s*\Z")
_RELATION_BEFORE = re.compile(r"\\(?:approx|[lgn]eq?|to|sim|in|cdot|times|q?quad)\s*\Z")
_FACTOR_AFTER = re.compile(
    r"(?:\s|\\,)*(?:[A-Za-z(^/*]|\\(?!right|q?quad|end|text|[lg]eq?\b)[a-z])"
)


@dataclass(frozen=True)
class Mention:
    start: int  # of the digits, after any sign
    end: int
    number: Number  # with its sign
    medium: Medium
    any_sign: bool = False  # in `1 - 0.25`, the minus is no part of the number

    @property
    def values(self) -> tuple[Fraction, ...]:
        value = self.number.value
        return (value, -value) if self.any_sign else (value,)

    @property
    def is_padded(self) -> bool:
        """`0.50` and `1.00` are rounded results, unless their source is written so too."""
        return self.number.slack < 0.5 and bool(re.fullmatch(r"-?\d*[.,]\d*0", self.number.text))

    @property
    def is_small(self) -> bool:
        """A whole number below 100, or a fraction of single digits."""
        digits = self.number.text.lstrip("-−")
        if digits.isdecimal():
            return abs(self.number.value) < 100
        return "." not in digits and bool(re.fullmatch(r"\D*[0-9](?: ?/ ?|\}\{)[0-9]\}?", digits))


def mentions(text: str, offset: int, medium: Medium) -> Iterator[Mention]:
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    if not re.search("[0-9]", text):
        return
    position = 0
    while match := _TOKEN.search(text, position):
        start, position = match.span()
        if match["code"]:
            yield from mentions(match["inside"], offset + match.start("inside"), "code")
        elif match["dotted"]:
            number = Number(match[0], Fraction(match[0].replace(".", "")), Fraction(1, 2))
            yield Mention(offset + start, offset + position, number, medium)
        elif match["digit"]:
            number = _spelling(text, start, medium)
            position = start + len(number.text)
            yield _signed(text, Mention(start, position, number, medium), offset)


def with_unit(number: Number, source: str, end: int) -> Number:
    """`$95$ %` and `**25** Million`, whose unit stands apart. The number ends at `end`."""
    unit = _UNIT_APART.match(source, end)
    united = unit and read_number(f"{number.text} {(unit['multiple'] or '%').lower()}")
    return united or number


def lone_fraction(latex: str, offset: int) -> Mention | None:
    """A formula that is one fraction states a value, as `17/18` does in prose."""
    match = _LONE_FRACTION.fullmatch(latex)
    if match and (number := read_number(match[1])):
        return Mention(offset + match.start(1), offset + match.end(1), number, "maths")
    return None


def number_at(text: str, start: int, medium: Medium) -> Number:
    """The longest number that starts at this digit, unless it is really a list of numbers."""
    match = _NUMBER.match(text, start)
    if not match or _is_list(match, medium):
        match = _UNGROUPED.match(text, start)
    number = read_number(match[0]) if match else None
    assert number
    return number


def _spelling(text: str, start: int, medium: Medium) -> Number:
    if medium != "prose":
        return number_at(text, start, medium)
    fraction = _FRACTION.match(text, start)
    if fraction and text[start - 1 : start] != "/" and (number := read_number(fraction[0])):
        return number
    number = number_at(text, start, medium)
    if power := _RAISED_POWER.match(text, start + len(number.text)):
        factor = Fraction(10) ** int(power[1].translate(_LOWERED))
        return Number(number.text + power[0], number.value * factor, number.slack * factor)
    if suffix := _SUFFIX.match(text, start + len(number.text)):
        scale = _SUFFIXES[suffix[0]]
        return Number(number.text + suffix[0], number.value * scale, number.slack * scale)
    return number


def _is_list(match: re.Match[str], medium: Medium) -> bool:
    """`(3,4)`, `1,2,3` and the row `10 200`, as against `0,93` and `12 045`."""
    text, digits = match.string, match["digits"]
    before, after = text[max(match.start() - 40, 0) : match.start()], text[match.end() :][:40]
    if medium == "code" and match["percent"] and re.match(r" *[0-9]", after):  # a remainder
        return True
    if match["separator"] == " ":
        return medium != "prose" and " 0" not in digits
    if match["point"] != ",":
        return False
    if re.search(r"[0-9],\Z", before) or re.match(r"[.,][0-9]|,\s*(?:\\[lc]?dots|\.\.)", after):
        return True
    if re.fullmatch(r"0,[0-9]{2,}", digits) and not re.fullmatch(r"0,(?:10+|255)", digits):
        return False
    if medium == "prose":
        return before.endswith(("(", "[", "{")) and after.startswith((")", "]", "}"))
    return medium == "code" or bool(re.search(r"[(\[{][^)\]}]*\Z", before))


def _signed(text: str, mention: Mention, offset: int) -> Mention:
    before = text[max(mention.start - 24, 0) : mention.start]
    after = text[mention.end : mention.end + 24]
    mention = replace(mention, start=offset + mention.start, end=offset + mention.end)
    if before.rstrip().endswith(("±", "\\pm")):
        return replace(mention, any_sign=True)
    if mention.medium != "prose":
        before = before.rstrip()
    if not before.endswith(("-", "−")):
        return mention
    lead = before[:-1]
    if mention.medium == "prose":
        if lead[-1:].isalnum() or lead.endswith(("%", ")", "-")):  # a hyphen, as in `0.2-0.3`
            return mention
    elif _FACTOR_AFTER.match(after) or (
        _OPERAND_BEFORE.search(lead) and not _RELATION_BEFORE.search(lead)
    ):
        return replace(mention, any_sign=True)
    number = mention.number
    return replace(mention, number=replace(number, text=f"-{number.text}", value=-number.value))
