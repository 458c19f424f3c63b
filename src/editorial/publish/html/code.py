"""Code and output as HTML. Both are escaped, whatever they hold."""

import keyword
import re
from functools import lru_cache
from html import escape

from pygments import highlight, token
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import RegexLexer, words
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from editorial.read.links import slug

_FORMATTER = HtmlFormatter(nowrap=True)
# Names, punctuation and spaces have no colour of their own, and are half of the markup.
_UNCOLOURED = re.compile(r'<span class="[npwo]">([^<]*)</span>')


class _PythonLexer(RegexLexer):
    """Only what the theme colours. Pygments' full lexer took a quarter of a build's time."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"[^\w#'\"]+", token.Text),
            (r"#.*", token.Comment.Single),
            (r"""(?is)[rbf]{0,2}(\"{3}|'{3}|["'])(?:\\.|[^\\])*?\1""", token.String),
            (r"(?:(?<=\bdef )|(?<=\bclass ))\w+", token.Name.Function),
            (words(keyword.kwlist, suffix=r"\b"), token.Keyword),
            (r"[0-9]\w*(?:\.[0-9]*)?(?:e-?[0-9]+|(?<=e)-[0-9]+)?", token.Number),
            (r"\w+(?:\.[A-Za-z_]\w*)*|.", token.Text),
        ]
    }


_PYTHON = _PythonLexer()


def without_plain_spans(html: str) -> str:
    return _UNCOLOURED.sub(r"\1", html)


def cell_anchor(name: str) -> str:
    return f"cell-{slug(name)}"


@lru_cache(maxsize=20_000)
def code_html(code: str, language: str = "python") -> str:
    try:
        lexer = _PYTHON if language == "python" else get_lexer_by_name(language)
        html = without_plain_spans(highlight(code, lexer, _FORMATTER))
    except ClassNotFound:
        html = escape(code)
    return f'<div class="highlight"><pre><code>{html.rstrip()}</code></pre></div>'


def output_html(text: str) -> str:
    return (
        f'<pre class="ed-output"><samp>{escape(text.rstrip())}</samp></pre>' if text.strip() else ""
    )
