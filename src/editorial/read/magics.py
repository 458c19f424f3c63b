"""A notebook's code cell as plain Python, line for line."""

import re

from editorial.read.snippet import parse

_LINE = re.compile(r"(?m)^(?P<indent>[ \t]*)(?:%(?P<magic>[a-z_]+)|!(?!=))[ \t]*(?P<rest>.*)")
_CELL = re.compile(r"\s*%%(?P<magic>\w+)[ \t]*(?P<rest>.*)")
_SILENT = ("matplotlib", "config", "load_ext", "reload_ext", "autoreload", "timeit")


def to_python(code: str) -> tuple[str, bool]:
    """The code, and whether it still prints what the cell printed."""
    if cell := _CELL.match(code):
        body, gap = code[cell.end() :], "\n" * cell[0].count("\n")
        if cell["magic"] == "writefile":
            return f"{gap}open({cell['rest'].strip()!r}, 'w').write({body[1:]!r});", False
        if cell["magic"] not in ("time", "capture"):
            return re.sub(r"(?m)^", "# ", code), False
        python, is_faithful = to_python(body)
        return gap + python, is_faithful and cell["magic"] == "time"
    try:
        parse(code)
    except SyntaxError:
        magics = {line["magic"] for line in _LINE.finditer(code)}
        return _LINE.sub(_line_to_python, code), magics <= {"time", *_SILENT}
    return code, True


def _line_to_python(line: re.Match[str]) -> str:
    rest = line["rest"].strip()
    match line["magic"]:
        case "time":
            python = rest
        case "cd":
            python = f"__import__('os').chdir({rest!r})"
        case "env" if setting := re.fullmatch(r"(\w+)[ =]+(.*)", rest):
            python = f"__import__('os').environ[{setting[1]!r}] = {setting[2]!r}"
        case _:
            python = f"pass  # {line[0].strip()}" if line["indent"] else f"# {line[0].strip()}"
    return line["indent"] + python
