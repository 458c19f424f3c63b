"""Finds chains such as `a = b ≈ c` in LaTeX and in prose, and splits them into their sides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from editorial.check.calculator import Symbol
from editorial.check.mentions import Medium, number_at
from editorial.check.passages import Passage
from editorial.read.nodes import Binding, Claim, Text
from editorial.read.numbers import Number, read_number

_LATEX = re.compile(
    r"""
      (?P<blank>\s+|~|\\[,;:! ]
        | \\(?:left|right|[bB]igg?[lr]?|displaystyle|boxed|(?:math|text)bf)(?![a-z]))
    | (?P<stop>\\(?:q?quad|tag|Rightarrow|implies|iff|Longrightarrow|[lgn]eq?)(?![a-z])|[,;<>]
        | \\(?:begin|end)\{(?:align|gather|split|equation)[a-z]*\*?\}
        | \\text\{\s*(?:and|so|or|but|then)\s*\} | \.(?![0-9]|\\(?:overline|bar|dot)\b))
    | \\[dt]?frac\s?(?P<two>[0-9]{1,2})
    | \\log_(?:2|\{2\}|\{10\})
    | \\(?:begin|end)(?=\{) | \\[A-Za-z]+ | \\. | (?P<digit>\.?[0-9]) | .
    """,
    re.VERBOSE | re.DOTALL,
)
_PROSE = re.compile(
    r"""
      (?P<stop>\n[ \t>]*(?:[-*+]|[0-9]+\.)\s|\n\s*\n|[.,:!](?![0-9])|[;|`?"])
    | (?P<power>(?<=[0-9)])(?:\*\*|[ ]\*\*[ ])(?=[-0-9(])) | (?P<blank>\s|\*\*|\\(?=\*))
    | [=<>!]= | [^\W\d²³]\w* | (?P<digit>\.?[0-9]) | .
    """,
    re.VERBOSE | re.DOTALL,
)
_SAME = {
    **dict.fromkeys((r"\cdot", r"\times", r"\ast", "×", "·", "⋅"), "*"),
    **dict.fromkeys((r"\div", "÷"), "/"),
    **dict.fromkeys((r"\dfrac", r"\tfrac", r"\cfrac"), r"\frac"),
    "−": "-",
    r"\approx": "≈",
    "√": r"\sqrt",
    "π": r"\pi",
    r"\log_{2}": r"\log_2",
    r"\log_{10}": r"\log_10",
}
_IN_PROSE = {"sqrt": r"\sqrt", "ln": r"\ln", "exp": r"\exp", "log2": r"\log_2"}
_RAISED = {"²": "2", "³": "3"}
_STOP, _OTHER = "stop", "other"
_OPENING = ("(", "[", "{", r"\{", r"\begin")
_CLOSING = (")", "]", "}", r"\}", r"\end")
_RELATIONS = ("=", "≈")
_RELATION = re.compile(r"=|≈|\\approx")
_DIGIT = re.compile(r"(?<![_0-9])(?<![A-Za-z]\^)[0-9]|(?:\^[0-9]+|\\pi|\be)\s*\Z")
# Next to these words, the numbers are only a piece of the side.
_OPERATOR_WORD = re.compile(
    r"[b-zB-HJ-Z]|[α-ω]|\w*[_0-9]\w*|of|times|plus|minus|over|choose|twice|half|squared|cubed"
    r"|log|sin|cos|tan|tanh|root|remainder|other"
)


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    text: str = ""
    number: Number | None = None
    is_bound: bool = False

    @property
    def symbol(self) -> Symbol:
        return self.number.value if self.number else self.text


@dataclass
class Side:
    relation: str  # what joins it to the side before
    tokens: list[Token] = field(default_factory=list)

    @property
    def numbers(self) -> list[Token]:
        return [token for token in self.tokens if token.number]

    @property
    def lone(self) -> Number | None:
        """The number, if the side is nothing more."""
        rest = [token for token in self.tokens if token.text not in ("-", "{", "}")]
        return rest[0].number if len(rest) == 1 else None


def chains(passage: Passage) -> Iterator[list[Side]]:
    text = "".join(node.text for node in passage.nodes if isinstance(node, Text | Claim))
    relations = _RELATION.split(text)
    if not any(map(_DIGIT.search, relations[:-1])) or not any(map(_DIGIT.search, relations[1:])):
        return
    tokens = list(_tokens(passage))
    runs = _latex_runs(tokens) if passage.medium == "maths" else _prose_runs(tokens)
    yield from (sides for sides in map(_sides, runs) if len(sides) > 1)


def _tokens(passage: Passage) -> Iterator[Token]:
    for node in passage.nodes:
        if isinstance(node, Text):
            yield from _scan(node.text, node.start, passage.medium)
        elif isinstance(node, Claim):
            number = node.written if isinstance(node, Binding) else read_number(node.text)
            end = node.start + len(node.text)
            if isinstance(number, Number):
                yield Token(node.start, end, number=number, is_bound=True)
            else:
                yield Token(node.start, end, _OTHER)
        else:
            yield Token(node.start, node.start, _OTHER if node.children else _STOP)


def _scan(text: str, offset: int, medium: Medium) -> Iterator[Token]:
    pattern, position = _LATEX if medium == "maths" else _PROSE, 0
    while match := pattern.match(text, position):
        start, position = offset + match.start(), match.end()
        end, word = offset + position, match[0]
        if match.lastgroup == "digit":
            number = number_at(text, match.start(), medium)
            position = match.start() + len(number.text)
            yield Token(start, offset + position, number=number)
        elif match.lastgroup == "two":
            yield Token(start, end, r"\frac")
            yield from (Token(end, end, number=read_number(digit)) for digit in match["two"])
        elif word in _RAISED:
            yield from (Token(start, end, "^"), Token(end, end, number=read_number(_RAISED[word])))
        elif match.lastgroup == "power":
            yield Token(start, end, "^")
        elif match.lastgroup == "stop":
            yield Token(start, end, _STOP)
        elif match.lastgroup != "blank":
            yield Token(start, end, _SAME.get(word) or _IN_PROSE.get(word, word))


def _latex_runs(tokens: list[Token]) -> Iterator[list[Token]]:
    """A row that starts with a relation or an operator goes on from the row above."""
    run: list[Token] = []
    depth = 0
    for index, token in enumerate(tokens):
        depth += (token.text in _OPENING) - (token.text in _CLOSING)
        if depth == 0 and token.text in ("&", "\\\\"):
            ahead = [later.text for later in tokens[index + 1 : index + 4]]
            ahead = [text for text in ahead if text not in ("&", _STOP)]
            if ahead[:1] and ahead[0] in (*_RELATIONS, "+", "-", "*"):
                continue
            if run and run[-1].text in _RELATIONS:
                continue
        elif depth or token.text != _STOP:
            is_nested = depth and token.text in _RELATIONS
            run.append(Token(token.start, token.end, _OTHER) if is_nested else token)
            continue
        yield run
        run = []
    yield run


def _is_word(token: Token) -> bool:
    return token.text[:1].isalpha()


def _prose_runs(tokens: list[Token]) -> Iterator[list[Token]]:
    """What stands between words. A word that belongs to the sum stays, and makes it algebra."""
    groups = [list(group) for _, group in groupby(tokens, _is_word)]
    for index, run in enumerate(groups):
        if not any(token.text in _RELATIONS for token in run):
            continue
        before = groups[index - 1][-1] if index else None
        after = groups[index + 1][0] if index + 1 < len(groups) else None
        inner = _without_asides(run)
        if before and inner[0] is run[0] and before.text != _STOP:
            is_joined = before.end == run[0].start or run[0].text == "-"
            if is_joined or _OPERATOR_WORD.fullmatch(before.text):
                inner = [before, *inner]
        if after and inner[-1] is run[-1] and after.text not in (_STOP, "of"):
            is_joined = after.start == run[-1].end and after.text.isascii()
            if is_joined or _OPERATOR_WORD.fullmatch(after.text):
                inner = [*inner, after]
        yield inner


def _without_asides(run: list[Token]) -> list[Token]:
    """Without the brackets of the sentence, as in `(2 + 2 = 4, say)` and `= 4 (see below)`."""
    relations = [index for index, token in enumerate(run) if token.text in _RELATIONS]
    start, end, unclosed = 0, len(run), []
    for index, token in enumerate(run):
        if token.text == "(":
            is_after_result = index == relations[-1] + 2 and run[index - 1].number
            if is_after_result and run[index - 1].end < token.start:  # `= 6 (2 × 3)`
                return _without_asides(run[:index])
            unclosed.append(index)
        elif token.text == ")" and unclosed:
            if unclosed.pop() < relations[0] < index and index > relations[-1]:
                return _without_asides(run[:index])
        elif token.text == ")" and index > relations[-1]:
            end = min(end, index)
    for index in unclosed:
        if index < relations[0]:
            start = index + 1
        elif index > relations[-1]:
            end = min(end, index)
    return run[start:end]


def _sides(run: list[Token]) -> list[Side]:
    sides = [Side("")]
    for token in run:
        if token.text in _RELATIONS:
            sides.append(Side(token.text))
        else:
            sides[-1].tokens.append(token)
    return sides
