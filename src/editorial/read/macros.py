r"""LaTeX macros. They are written out before anything else reads a formula, so that it also shows
in a notebook that lacks the cell with the `\newcommand`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from editorial import limits

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*|#[1-9]|.", re.DOTALL)
_WORD = re.compile(r"\\[A-Za-z]+")
DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command|DeclareMathOperator|g?def|let)(?![A-Za-z])"
)


@dataclass(frozen=True)
class Macro:
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, which is then optional


Macros = Mapping[str, Macro]


class Tokens:
    """The part of a formula that is still to be read."""

    def __init__(self, latex: str) -> None:
        self._reversed: list[str] = []
        self.put_back(latex)

    def __bool__(self) -> bool:
        return bool(self._reversed)

    def put_back(self, latex: str) -> None:
        self._reversed += reversed(_TOKEN.findall(latex))

    def take(self) -> str:
        return self._reversed.pop()

    def peek(self) -> str:
        """The next token that is not a space."""
        while self._reversed and self._reversed[-1].isspace():
            self.take()
        return self._reversed[-1] if self._reversed else ""

    def skips(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def argument(self, command: str) -> str:
        if self.peek() in ("", "}"):
            raise ValueError(f"`{command}` lacks an argument")
        return self._until("}", command) if self.skips("{") else self.take()

    def option(self, command: str) -> str | None:
        return self._until("]", command) if self.skips("[") else None

    def _until(self, closing: str, command: str) -> str:
        taken: list[str] = []
        depth = 0
        while self:
            token = self.take()
            if token == closing and depth == 0:
                return "".join(taken)
            depth += {"{": 1, "}": -1}.get(token, 0)
            taken.append(token)
        raise ValueError(f"an argument of `{command}` lacks its `{closing}`")


def expand(latex: str, macros: Macros) -> tuple[str, Macros]:
    """The formula without macros or definitions, and the macros known after it."""
    if macros.keys().isdisjoint(_WORD.findall(latex)) and not DEFINITION.search(latex):
        return latex, macros
    tokens, written, room = Tokens(latex), [], limits.FORMULA_CHARACTERS
    while tokens:
        token = tokens.take()
        if DEFINITION.fullmatch(token):
            macros = {**macros, **_definition(token, tokens, macros)}
        elif token in macros:
            body = _filled(token, macros[token], tokens)
            room -= len(body) + 1
            if room < 0:
                raise ValueError(f"`{token}` grows without end; does it use itself?")
            tokens.put_back(body)
        else:
            written.append(token)
    return _joined(written), macros


def _definition(command: str, tokens: Tokens, macros: Macros) -> Macros:
    star = "*" if tokens.skips("*") else ""
    name = tokens.argument(command).strip()
    if not _WORD.fullmatch(name):
        raise ValueError(rf"`{command}` needs a name of letters, such as `\loss`, not `{name}`")
    if command == r"\DeclareMathOperator":
        return {name: Macro(rf"\operatorname{star}{{{tokens.argument(command)}}}")}
    if command == r"\let":
        tokens.skips("=")
        other = tokens.argument(command)
        return {name: macros.get(other, Macro(other))}
    if command.endswith("def"):
        count = 0
        while tokens.skips(f"#{count + 1}"):
            count += 1
        if tokens.peek() != "{":
            raise ValueError(rf"`{command}` takes only `#1#2` before its `{{`")
        return {name: Macro(tokens.argument(command), count)}
    number, default = (tokens.option(command) or "0").strip(), tokens.option(command)
    if not re.fullmatch("[0-9]", number):
        raise ValueError(f"`{command}` takes 0 to 9 arguments, not `{number}`")
    macro = Macro(tokens.argument(command), int(number), default)
    return {} if command == r"\providecommand" and name in macros else {name: macro}


def _filled(name: str, macro: Macro, tokens: Tokens) -> str:
    values = []
    if macro.default is not None:
        option = tokens.option(name)
        values.append(macro.default if option is None else option)
    values += [tokens.argument(name) for _ in range(macro.arguments - len(values))]
    given = {f"#{number}": value for number, value in enumerate(values, 1)}
    return _joined(given.get(token, token) for token in _TOKEN.findall(macro.body))


def _joined(pieces: Iterable[str]) -> str:
    r"""`\alpha` and then `x` must not become `\alphax`."""
    latex, ends_in_word = "", False
    for piece in filter(None, pieces):
        latex += f" {piece}" if ends_in_word and piece[0].isalpha() else piece
        ends_in_word = bool(re.search(r"\\[A-Za-z]+\Z", piece))
    return latex
