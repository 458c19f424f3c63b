"""The `editorial` command."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from editorial.commands import UsageError
from editorial.project import NoProject, Project


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,3})/([0-9]{1,3})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"`{text}` is not like 2/4")
    return int(match[1]), int(match[2])


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not float(text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive number of seconds")
    return float(text)


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1000:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 1 to 1000")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="editorial")
    commands = parser.add_subparsers(dest="command", required=True)

    build = commands.add_parser("build", help="run what is stale and check the pages")
    build.add_argument("paths", nargs="*", metavar="PATH", help="pages, snippets or folders")
    build.add_argument("--force", action="store_true", help="run them whether stale or not")
    build.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="limit for each snippet")
    build.add_argument("--shard", type=_shard, metavar="K/N", help="take share K of N")
    build.add_argument("--since", default="", metavar="REVISION", help="run what differs from it")
    mode = build.add_mutually_exclusive_group()
    mode.add_argument("--update", action="store_true", help="rewrite stale numbers and outputs")
    mode.add_argument("--verify", action="store_true", help="run afresh; fail on a stale record")
    mode.add_argument("--reseed", type=_count, default=0, metavar="N", help="try N other seeds")
    return parser


def main(arguments: Sequence[str] | None = None, folder: Path | None = None) -> int:
    """`folder` is where the project is looked for; by default, the current one."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = vars(_parser().parse_args(arguments))
    try:
        # Each command imports only what it needs: an unchanged build should feel instant.
        match options.pop("command"):
            case _:
                from editorial.commands.build import Options, build

                return build(Project.around(folder or Path()), Options(**options))
    except (UsageError, NoProject) as error:
        print(f"editorial: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
