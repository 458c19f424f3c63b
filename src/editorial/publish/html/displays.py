"""A notebook's tables, maths and Markdown as HTML. All that the code gave is escaped."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from editorial.publish.html.code import output_html
from editorial.publish.html.maths import latex_html
from editorial.run.worker.displayed import Output, TableCell

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_TABLE = '<div class="ed-scrolls"><table class="ed-plain">', "</table></div>"
# Headings would join the page's own, and a picture would be fetched from another host.
_TAGS = {
    "heading_open": '<p class="ed-step">',
    "heading_close": "</p>",
    "table_open": _TABLE[0],
    "table_close": _TABLE[1],
}


def display_html(output: Output) -> str:
    if "unshown" in output:
        return f'<p class="ed-not-run">{escape(output["unshown"])} shows only in the notebook.</p>'
    if "table" in output:
        return f'<div class="ed-shown">{_table(output["table"])}</div>'
    source = output.get("latex") or output.get("markdown", "")
    try:
        return f'<div class="ed-shown">{_reader("markdown" in output).render(source)}</div>'
    except ValueError:  # a formula that cannot be drawn
        return output_html(output.get("text") or source)


def _table(rows: Sequence[Sequence[TableCell]]) -> str:
    return "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows).join(_TABLE)


def _cell(cell: TableCell) -> str:
    text, is_heading, columns, rows = cell
    tag = "th" if is_heading and text else "td"
    spans = {"colspan": int(columns), "rowspan": int(rows)}
    attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
    return f"<{tag}{attributes}>{escape(text)}</{tag}>"


@cache
def _reader(is_markdown: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    reader = MarkdownIt("js-default" if is_markdown else "zero").disable("image")
    reader.use(amsmath_plugin)
    reader.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    for rule, tag in _TAGS.items():
        reader.add_render_rule(rule, lambda *_, tag=tag: tag)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        reader.add_render_rule(rule, _maths)
    return reader


def _maths(renderer: Any, tokens: Sequence[Any], index: int, *_: Any) -> str:
    latex = tokens[index].content
    # SymPy and `Math` ask for a display in this way. A wide one must be able to scroll.
    is_display = tokens[index].type != "math_inline" or latex.startswith(r"\displaystyle")
    return latex_html(latex, is_display)
