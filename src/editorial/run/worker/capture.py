"""What the code prints, taken at the file descriptor so that C code and children count too."""

import os
import re
import sys
from pathlib import Path

_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]{6,}")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def as_shown(text: str) -> str:
    """As a terminal would leave it, and without the addresses that differ in every run."""
    lines = _COLOUR.sub("", text).replace("\r\n", "\n").split("\n")
    return _ADDRESS.sub("0x...", "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))


class Capture:
    def __init__(self, folder: Path, root: Path) -> None:
        self._prefix = f"{root}{os.sep}"
        for descriptor, name in ((1, "stdout"), (2, "stderr")):
            os.dup2(os.open(folder / name, os.O_WRONLY | os.O_APPEND), descriptor)
        self._stdout = sys.stdout = open(1, "w", 1, "utf-8", closefd=False)  # noqa: SIM115
        self._printed = (folder / "stdout").open("rb")

    def take(self) -> str:
        """All that was printed since the last call."""
        if not self._stdout.closed:
            self._stdout.flush()
        return as_shown(self._printed.read().decode(errors="replace").replace(self._prefix, ""))
