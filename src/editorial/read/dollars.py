"""Tells `$ a_i $`, which Jupyter shows as maths, from the words between two prices."""

import re

_PAIR = re.compile(r"\$(?P<body>(?:\\.|[^$\\`])+)\$(?![0-9])", re.DOTALL)
_COMMAND = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?")
_SENTENCE = re.compile(r"(?:\b[A-Za-z]{2,}[,.]?\s+){3}|^\s*[0-9][0-9.,]*\s+[A-Za-z]{3}")
_LATEX = re.compile(r"[\\^_=]")
_WORDS = re.compile(
    r"""
      [A-Za-z]{2}[,.]?\s+\w | \w[,.]?\s+[A-Za-z]{2} | ^\s*(?:and|or|to)?\s*$
    | ^\s*[,.;:)] | [,;:(/+–-]\s*$ | (?:^|\s)\|\s
    """,
    re.VERBOSE,
)


def spaced_formula(text: str, start: int, end: int) -> re.Match[str] | None:
    """The formula that opens at `start`, if there is one with a space just inside a `$`."""
    pair = _PAIR.match(text, start, end)
    if not pair or _SENTENCE.search(_COMMAND.sub("+", pair["body"])):
        return None
    body, following = pair["body"], text[pair.end() : pair.end() + 1]
    if not body[0].isspace() and (following.isalpha() or following == "\\"):
        return None  # the second `$` opens a formula
    follows_amount = text[max(start - 2, 0) : start].rstrip()[-1:].isdigit()
    return pair if _LATEX.search(body) or not (follows_amount or _WORDS.search(body)) else None
