"""An exception, told in the author's terms: their file, their line, and what to do."""

import traceback
from collections.abc import Iterable
from pathlib import Path

from editorial.findings import suggestion

Failure = tuple[str, int, str]
_LONGEST = 1500


class StepFailed(Exception):
    """Carries a message that needs no exception's name before it."""


def describe(
    error: BaseException, root: Path, path: str, line: int, names: Iterable[str] = ()
) -> Failure:
    """`path` and `line` are used when no frame is the author's."""
    frames = [
        (Path(frame.f_code.co_filename), number)
        for frame, number in traceback.walk_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((Path(error.filename), error.lineno or 1))
    own = [(f.relative_to(root).as_posix(), n) for f, n in frames if f.is_relative_to(root)]
    *callers, (path, line) = own or [(path, line)]
    cause = _cause(error, names).replace(f"{root}/", "")[:_LONGEST]
    trail = [f"called from {file}:{number}" for file, number in dict.fromkeys(reversed(callers))]
    return path, line, "\n".join([cause, *trail[:5]])


def _cause(error: BaseException, names: Iterable[str]) -> str:
    if isinstance(error, StepFailed):
        return str(error)
    if isinstance(error, SystemExit):
        return "the code calls `sys.exit` or `os._exit`; a snippet must run to its end"
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "the code calls `input()`, but nobody is there to type"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    if _needs_contest_machine(error):
        return "Colab's Drive and Kaggle's data are not here; see the manual's page on notebooks"
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        from editorial.run.libraries import distribution

        return f"`{error.name}` is not installed; run `pip install {distribution(error.name)}`"
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    if isinstance(error, NameError) and error.name:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        known = {*names, *frame.f_globals, *frame.f_locals}
        if error.name not in known:
            return text + suggestion(error.name, (name for name in known if name[0] != "_"))
    return text


def _needs_contest_machine(error: BaseException) -> bool:
    if isinstance(error, ModuleNotFoundError):
        return error.name in ("google", "google.colab")
    return isinstance(error, FileNotFoundError) and str(error.filename).startswith(
        ("/kaggle/", "/content/")
    )
