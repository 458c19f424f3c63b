"""Code and output as HTML. Both are escaped, whatever they hold."""

import re
from functools import lru_cache
from html import escape

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from editorial.read.links import slug

_FORMATTER = HtmlFormatter(nowrap=True)
# Names, punctuation and spaces have no colour of their own, and are half of the markup.
_UNCOLOURED = re.compile(r'<span class="[npwo]">([^<]*)</span>')


def without_plain_spans(html: str) -> str:
    return _UNCOLOURED.sub(r"\1", html)


def cell_anchor(name: str) -> str:
    return f"cell-{slug(name)}"


@lru_cache(maxsize=20_000)
def code_html(code: str, language: str = "python") -> str:
    try:
        html = without_plain_spans(highlight(code, get_lexer_by_name(language), _FORMATTER))
    except ClassNotFound:
        html = escape(code)
    return f'<div class="highlight"><pre><code>{html.rstrip()}</code></pre></div>'


def output_html(text: str) -> str:
    return f'<pre class="output"><samp>{escape(text.rstrip())}</samp></pre>' if text.strip() else ""
