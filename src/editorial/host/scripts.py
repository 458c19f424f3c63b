"""Which modules a tool imports, so that a browser can ask for all of them at once."""

import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("theme") / "assets" / "editorial" / "practice"
_IMPORT = re.compile(r'^(?:import|export) (?:[^;]*? from )?"\./([\w-]+)\.js";', re.MULTILINE)


def modules_of(script: str) -> list[str]:
    """Without those that it loads only when they are needed."""
    found = [script]
    for name in found:
        imported = _IMPORT.findall((_FOLDER / f"{name}.js").read_text("utf-8"))
        found += [own for own in dict.fromkeys(imported) if own not in found]
    return found
