"""What people type for KaTeX, MathJax or a LaTeX package, in words that the converter knows."""

import re

from editorial.read.macros import Macro, Macros

_SYNONYMS = {
    r"\mathbb": "mathbbm mathds Bbb",
    r"\boldsymbol": "bm pmb mathbfit",
    r"\mathit": "mathnormal",
    r"\text": "mbox hbox textnormal textup textmd",
    r"\dots": "dotso dotsc mathellipsis",
    r"\cdots": "dotsb dotsi dotsm",
    r"\cdot": "centerdot sdot",
    r"\setminus": "smallsetminus",
    r"\approx": "thickapprox",
    r"\sim": "thicksim",
    r"\enspace": "enskip",
    r"\quad": "hfill",
    r"\\": "newline cr",
    r"\operatorname*{arg\,max}": "argmax",
    r"\operatorname*{arg\,min}": "argmin",
    r"\text{LaTeX}": "LaTeX",
    "{—}": "textemdash",
    "{–}": "textendash",
    "{°}": "textdegree",
    "": "allowbreak nobreak",
}
# Every page starts with these macros. Each gives LaTeX that a notebook can show too.
COMMON: Macros = {
    **{f"\\{name}": Macro(body) for body, names in _SYNONYMS.items() for name in names.split()},
    **{f"\\{letter}": Macro(rf"\mathbb{{{letter}}}") for letter in "CENQRZ"},
    **{f"\\{name}": Macro("{#1}", 1) for name in ("mathclap", "smash", "ensuremath")},
    r"\abs": Macro(r"\left\lvert #1\right\rvert", 1),
    r"\norm": Macro(r"\left\lVert #1\right\rVert", 1),
    r"\substack": Macro(r"\begin{subarray}{c}#1\end{subarray}", 1),
}

_ENVIRONMENTS = {
    "split": (r"\begin{aligned}", r"\end{aligned}"),
    "alignedat": (r"\begin{aligned}", r"\end{aligned}"),
    "eqnarray": (r"\begin{darray}{rcl}", r"\end{darray}"),
    "eqnarray*": (r"\begin{darray}{rcl}", r"\end{darray}"),
    "alignat": (r"\begin{align}", r"\end{align}"),
    "alignat*": (r"\begin{align*}", r"\end{align*}"),
    "smallmatrix": (r"\begin{matrix}", r"\end{matrix}"),
    "displaymath": ("", ""),
}
_EDGE = re.compile(r"\\(begin|end)\s*\{([a-zA-Z]+\*?)\}(?:(?<=at\}|t\*\})\s*\{[0-9]+\})?")
_BRACED = r"(?:\\.|[^{}\\]|\{[^{}]*\})*"
_TEXT = re.compile(rf"(\\text(?:bf|it|rm|sf|tt)?)\s*\{{({_BRACED})\}}")
_MATHS_IN_TEXT = re.compile(r"(?<!\\)\$(.+?)\$")
_TAG = re.compile(rf"\\tag(\*?)\s*\{{({_BRACED})\}}")
_NUMBERED = re.compile(r"\\begin\{(?:equation|align|gather|multline)\*?\}")
_UNNUMBERED = re.compile(r"\\(?:nonumber|notag)\b|\\label\{[^{}]*\}")
_ROW_GAP = re.compile(r"\\\\\*?\[\s*-?[0-9.]+\s*[a-z]{2}\s*\]")
_STRUCTURE = re.compile(r"\\(?:begin|end|left|right)(?![A-Za-z])|\\.|%.*|[{}&]")
_FONT_SIZE = re.compile(r"\\(?:tiny|small|(?:script|footnote|normal)size|[Ll]arge|LARGE|[Hh]uge)\b")


def for_converter(latex: str, display: bool) -> str:
    latex = _EDGE.sub(_known_environment, _FONT_SIZE.sub("", latex))
    latex = _TEXT.sub(_plain_text, _ROW_GAP.sub(r"\\\\", latex))
    if _NUMBERED.search(latex):
        return latex
    return _tagged(_in_rows(_UNNUMBERED.sub("", latex)), display)


def _known_environment(edge: re.Match[str]) -> str:
    if edge[2] not in _ENVIRONMENTS:
        return edge[0]
    opening, closing = _ENVIRONMENTS[edge[2]]
    return opening if edge[1] == "begin" else closing


def _plain_text(text: re.Match[str]) -> str:
    r"""`\text{if $x$ is a_b}`: the converter takes neither maths nor a bare `_` in text."""
    pieces = _MATHS_IN_TEXT.split(text[2])
    words = (re.sub(r"(?<!\\)([_#&])", r"\\\1", piece) for piece in pieces[::2])
    pieces[::2] = [f"{text[1]}{{{piece}}}" for piece in words]
    return pieces[0] if len(pieces) == 1 else "{" + "".join(pieces) + "}"


def _in_rows(latex: str) -> str:
    r"""Outside an environment, the converter would drop `\\` and run the lines together."""
    if r"\\" not in latex:
        return latex
    inside: list[str] = []
    outermost = set()
    for token in _STRUCTURE.findall(latex):
        if token in ("{", r"\begin", r"\left"):
            inside.append(token)
        elif token in ("}", r"\end", r"\right"):
            del inside[-1:]
        elif not inside:
            outermost.add(token)
        elif token == r"\\" and inside[-1] != r"\begin":
            raise ValueError(r"`\\` cannot break a line inside `{ }` or `\left`; use `aligned`")
    if r"\\" not in outermost:
        return latex
    name = "aligned" if "&" in outermost else "gathered"
    return f"\\begin{{{name}}}{latex}\n\\end{{{name}}}"


def _tagged(latex: str, display: bool) -> str:
    tags = list(_TAG.finditer(latex))
    if not tags:
        return latex
    if len(tags) > 1:
        raise ValueError(r"one `\tag` for each line needs `\begin{align}`")
    tag, formula = tags[0], _TAG.sub("", latex)
    if display:
        return f"\\begin{{equation*}}{formula}\n{tag[0]}\\end{{equation*}}"
    return formula + (rf"\quad\text{{{tag[2]}}}" if tag[1] else rf"\quad\text{{({tag[2]})}}")
