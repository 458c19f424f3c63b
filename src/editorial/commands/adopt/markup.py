"""HTML tables and lists, as Markdown. What stands in a cell or an item stays as it was typed."""

import re

_SPAN = re.compile(r"""(?i)(col|row)span\s*=\s*["']?([0-9]{1,2})""")
_WRAPPERS = re.compile(r"(?i)</(?:t[dhr]|li)>|</?t(?:head|body|foot)\b[^<>]*>")
_CAPTION = re.compile(r"(?is)<caption[^<>]*>(.*?)</caption>")
# Each matches the innermost one only.
TABLE = r"<table\b[^<>]*>(?P<inside>(?:(?!<table\b)[\s\S])*?)</table>"
LIST = r"<(?P<kind>[uo])l\b[^<>]*>(?P<inside>(?:(?!<[uo]l\b)[\s\S])*?)</(?P=kind)l>"


def table(found: re.Match[str]) -> str:
    """Markdown has no merged cells, so the rest of each is left empty."""
    html = _WRAPPERS.sub("", _CAPTION.sub("", found["inside"]))
    rows = re.split(r"(?i)<tr\b[^<>]*>", html)[1:]
    grid: dict[tuple[int, int], str] = {}
    for row, cells in enumerate(rows):
        pieces, column = re.split(r"(?i)<t[dh]\b([^<>]*)>", cells)[1:], 0
        for attributes, words in zip(pieces[::2], pieces[1::2], strict=True):
            while (row, column) in grid:
                column += 1
            spans = {way.lower(): int(count) for way, count in _SPAN.findall(attributes)}
            for down in range(spans.get("row", 1)):
                grid |= {(row + down, column + right): "" for right in range(spans.get("col", 1))}
            grid[row, column] = _in_cell(words)
    if not grid:
        return found[0]
    columns = range(max(column for _, column in grid) + 1)
    lines = [[grid.get((row, column), "") for column in columns] for row in range(len(rows))]
    if not re.search(r"(?i)<th\b", rows[0]):
        lines.insert(0, [""] * len(columns))
    lines.insert(1, ["---"] * len(columns))
    caption = "".join(f"{words.strip()}\n\n" for words in _CAPTION.findall(found["inside"]))
    return f"\n\n{caption}" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"


def _in_cell(words: str) -> str:
    """Inside code or maths, a `|` does not end the cell."""
    words = " ".join(words.split())
    return re.sub(r"(`[^`]*`|\$[^$]*\$)|\|", lambda found: found[1] or r"\|", words)


def items(found: re.Match[str]) -> str:
    lead, *entries = re.split(r"(?i)<li\b[^<>]*>", _WRAPPERS.sub("", found["inside"]))
    markdown = ""
    for number, entry in enumerate(entries, 1):
        marker = f"{number}. " if found["kind"].lower() == "o" else "- "
        words, _, sublist = entry.strip().partition("\n\n")
        lines = [" ".join(words.split()), *filter(str.strip, sublist.split("\n"))]
        markdown += marker + f"\n{' ' * len(marker)}".join(lines) + "\n"
    return f"{lead.strip()}\n\n{markdown}\n"
