"""A notebook's code cell as plain Python, line for line. IPython says what is a magic."""

import ast
import re
from collections.abc import Callable
from typing import Any

from editorial.read.snippet import parse

Translator = Callable[[list[str]], list[str]]
_COMMENTS = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")
_CALL = re.compile(r"(?P<before>.*?)get_ipython\(\)\.(?P<method>\w+)\((?P<arguments>.*)\)\n?")
# IPython also takes these without their `%`, when they are all that a cell holds.
_BARE = re.compile(r"(?:pip|conda|cd|ls|cat|cp|mv|rm|mkdir) [^\n]*\s*")


def is_python(code: str) -> bool:
    try:
        parse(code)
    except SyntaxError:
        return False
    return True


def cell_magic(code: str) -> str:
    """The name after `%%`, if the cell starts with one."""
    magic = re.match(r"\s*%%(\w+)", split_comments(code)[1])
    return magic[1] if magic else ""


def split_comments(code: str) -> tuple[str, str]:
    """The comments and blank lines that a cell starts with, and the rest."""
    comments = _COMMENTS.match(code)
    assert comments
    return comments[0], code[comments.end() :]


def translate(cells: list[str]) -> list[str]:
    return list(map(to_python, cells))


def to_python(code: str) -> str:
    """Code that IPython cannot read either comes back for Python to name its fault."""
    if is_python(code):
        return code
    comments, rest = split_comments(code)
    # Colab's IPython drops the first line's indent even where later lines lack it.
    indent = rest[: len(rest) - len(rest.lstrip(" \t"))]
    rest = re.sub(f"(?m)^{indent}", "", rest)
    if cell_magic(rest):
        return comments + _cell_to_python(rest)
    if _BARE.fullmatch(rest):
        rest = f"%{rest}"
    try:
        return comments + _lines_to_python(rest)
    except (SyntaxError, ValueError, IndexError):
        return code


def _cell_to_python(code: str) -> str:
    first, _, body = code.partition("\n")
    magic, *arguments = first.removeprefix("%%").split()
    if magic in ("time", "capture"):
        return f"\n{to_python(body)}"
    if magic in ("writefile", "file") and arguments:
        mode = "a" if {"-a", "--append"} & {*arguments} else "w"
        name = " ".join(word for word in arguments if word[0] != "-").strip("\"'")
        text = body.removesuffix("\n") + "\n"
        return f"with open({name!r}, {mode!r}) as _file: _file.write({text!r})"
    return re.sub(r"(?m)^", "# ", code)


def _lines_to_python(code: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    manager: Any = TransformerManager()  # type: ignore[no-untyped-call]
    lines = [f"{line}\n" for line in code.split("\n")]
    for cleanup in manager.cleanup_transforms:
        lines = cleanup(lines)
    for _ in range(len(lines)):
        has_changed, new = manager.do_one_token_transform(lines)
        if not has_changed:
            break
        at = next(index for index, line in enumerate(new) if line != lines[index])
        joined = ["\n"] * (len(lines) - len(new))  # a command may go on over several lines
        lines = [*new[:at], f"{_call_to_python(new[at], lines[at])}\n", *joined, *new[at + 1 :]]
    return "".join(lines).removesuffix("\n")


def _call_to_python(line: str, typed: str) -> str:
    """What stands for the call that IPython made of a magic or a command."""
    call = _CALL.fullmatch(line)
    if not call:
        return line.rstrip("\n")
    before, arguments = call["before"], ast.literal_eval(f"[{call['arguments']}]")
    match call["method"], *arguments:
        case "run_line_magic", "time", statement:
            return f"{before}{statement.strip()}"
        case "run_line_magic", "cd", folder:
            folder = folder.strip().removeprefix("-q ").strip("\"'")
            return f"{before}__import__('os').chdir({folder!r})"
        case "run_line_magic", "env", words if pair := re.fullmatch(r"(\w+)[ =]+(.*)", words):
            return f"{before}__import__('os').environ[{pair[1]!r}] = {pair[2]!r}"
    stand_in = "[]  " if before.strip() else "pass  " if before else ""
    return f"{before}{stand_in}# {typed.strip()}"
