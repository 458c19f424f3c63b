"""Runs stale snippets, stores their figures and checks the pages. The same as `editorial build`."""

import sys
from pathlib import Path

from editorial.cli import main

if __name__ == "__main__":
    sys.exit(main(["build", *sys.argv[1:]], Path(__file__).parent))
