"""Fenced code, wherever it is nested: in a list, a quotation or a block."""

import re

from editorial.findings import suggestion
from editorial.read.nodes import Fence
from editorial.read.source import Source

PREFIX = r"(?:[ \t>]|(?:[-*+]|[0-9]+[.)]) )*+"  # the lists and quotations that a line is in
OPENING = re.compile(rf"(?P<prefix>{PREFIX})(?P<marks>`{{3,}}(?!.*`)|~{{3,}})(?P<info>.*)")
_INFO = re.compile(r"[\s{.]*(?P<language>[\w+#-]*)(?P<options>.*?)\}?")
_OPTION = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
_ALIASES = {"py": "python", "py3": "python", "python3": "python", "ipython": "python"}
_ALIASES |= {"ipython3": "python", "doctest": "pycon", "python-console": "pycon", "txt": "text"}
_OURS = ("python", "pycon", "output", "text", "math")


def read_fence(
    source: Source, start: int, code_start: int, opening: re.Match[str]
) -> tuple[Fence, int]:
    """The fence whose first line is `opening`, and the offset just past it."""
    marks, prefix = opening["marks"], opening["prefix"]
    quoting = " \t>" if ">" in prefix else " \t"
    closer = re.compile(rf"^[{quoting}]*{marks}{marks[0]}*[ \t]*$\n?", re.MULTILINE)
    if closing := closer.search(source.text, code_start):
        code_end, end = closing.span()
    else:
        source.report(start, f"this code block is not closed by a line with {marks}")
        code_end = end = len(source.text)
    margin = re.compile(rf"^[{quoting}]{{0,{len(prefix)}}}", re.MULTILINE)
    code = margin.sub("", source.text[code_start:code_end])

    info = _INFO.fullmatch(opening["info"])
    assert info
    language = _ALIASES.get(info["language"].lower(), info["language"].lower())
    if language in ("", "python") and code.lstrip().startswith(">>>"):
        language = "pycon"
    if language and language not in _OURS and not _is_language(language):
        source.report(start, f"`{language}` is not a known language{suggestion(language, _OURS)}")
    fence = Fence(start, prefix, language if closing else "", code, code_start, code_end)
    for name, *values in _OPTION.findall(info["options"]):
        if name.lower() != "skip":
            source.report(start, f"a code block has no option `{name}`{suggestion(name, ['skip'])}")
        elif reason := "".join(values).strip():
            fence.skip = reason
        else:
            source.report(start, 'say why this block does not run: `skip="the reason"`')
    return fence, end


def _is_language(name: str) -> bool:
    from pygments.lexers import get_all_lexers  # slow to import, and seldom needed

    return any(name in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
