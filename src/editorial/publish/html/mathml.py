"""The converter's MathML, changed so that Chromium, Firefox and WebKit all draw it well."""

import re

from editorial.publish.html.font import RARE

_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        ("&ApplyFunction;", "\u2061"),
        # The font ignores these selectors of a symbol's style.
        ("[\ufe00\ufe01]", ""),
        # Chromium has no `menclose`, so the style sheet draws boxes and strokes in every browser.
        ('<mrow class="menclose-[a-z]+"></mrow>', ""),
        ('<menclose notation="([a-z ]+)">', r'<mrow class="ed-enclosed" data-notation="\1">'),
        ("</menclose>", "</mrow>"),
        # Only Firefox stretches a line to the width of what it covers.
        (
            '<mo stretchy="true">\u0332</mo></m(over|under)>',
            r'<mspace class="ed-line"></mspace></m\1>',
        ),
        ('<mo stretchy="true">~</mo>', '<mo stretchy="true">\u0303</mo>'),
        ('<mtable([^>]*) style="width: 100%"', r'<mtable\1 class="ed-numbered"'),
        # A last `\hline` comes as a row of one empty cell, and so would span only one column.
        (
            '<mtr><mtd style="border-top:[^>]*></mtd></mtr></mtable>',
            '<mtr class="ed-last-rule"></mtr></mtable>',
        ),
    )
]
_ROW_EDGE = re.compile(r"(<mrow\b[^>]*>|</mrow>)")
_BRACKETED = re.compile(
    r"<mrow><mo([^>]*>[(\[{⟨⌊⌈|‖]</mo>.*)<mo([^>]*>[^<]+</mo>)</mrow>", re.DOTALL
)
_TALL = re.compile(r"<m(?:frac|table|sqrt|root|under|phantom|padded)|<mover>|size=|[∏-∑∫-∮⋀-⋃]")
_TOKEN = re.compile(r"<(m[ino])\b([^>]*)>([^<]+)")


def repaired(mathml: str) -> str:
    for pattern, replacement in _REPAIRS:
        mathml = pattern.sub(replacement, mathml)
    mathml = _with_plain_brackets(mathml)
    return _TOKEN.sub(_with_font, mathml) if RARE.search(mathml) else mathml


def _with_font(token: re.Match[str]) -> str:
    tag, attributes, text = token.groups()
    return f'<{tag}{attributes} class="ed-rare">{text}' if RARE.search(text) else token[0]


def _with_plain_brackets(mathml: str) -> str:
    r"""Around one line of text, `\left(` is loose in Chromium and out of place in WebKit."""
    if "<mrow><mo" not in mathml:
        return mathml
    rows = [""]  # those that are open, outermost first
    for piece in _ROW_EDGE.split(mathml):
        if piece == "</mrow>":
            row = _unstretched(rows.pop() + piece)
            rows[-1] += row
        elif piece.startswith("<mrow"):
            rows.append(piece)
        else:
            rows[-1] += piece
    return rows[0]


def _unstretched(row: str) -> str:
    parts = _BRACKETED.fullmatch(row)
    if not parts or _TALL.search(row) or "stretchy" in parts[1].partition(">")[0] + parts[2]:
        return row
    return f'<mrow><mo stretchy="false"{parts[1]}<mo stretchy="false"{parts[2]}</mrow>'
