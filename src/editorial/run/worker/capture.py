"""What the code prints, taken at the file descriptor so that C code and children count too."""

import os
import sys
from pathlib import Path

from editorial.read.printed import as_shown


class Capture:
    def __init__(self, folder: Path, root: Path) -> None:
        self._prefix = f"{root}{os.sep}"
        self.move_to(folder)
        self._stdout = sys.stdout = open(1, "w", 1, "utf-8", closefd=False)  # noqa: SIM115

    def move_to(self, folder: Path) -> None:
        for descriptor, name in ((1, "stdout"), (2, "stderr")):
            os.dup2(os.open(folder / name, os.O_WRONLY | os.O_APPEND), descriptor)
        self._printed = (folder / "stdout").open("rb")

    def take(self) -> str:
        """All that was printed since the last call."""
        if not self._stdout.closed:
            self._stdout.flush()
        return self.tidy(self._printed.read().decode(errors="replace"))

    def tidy(self, text: str) -> str:
        return as_shown(text.replace(self._prefix, ""))
