"""The `editorial` command."""

import argparse
import io
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from editorial.commands import UsageError
from editorial.project import BadSettings, NoProject, Project


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,3})/([0-9]{1,3})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"`{text}` is not like 2/4")
    return int(match[1]), int(match[2])


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not float(text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive number of seconds")
    return float(text)


def _shifts(text: str) -> range:
    match = re.fullmatch(r"(?:([0-9]{1,9})\.\.)?([0-9]{1,9})", text)
    shifts = range(int(match[1] or 1), int(match[2]) + 1) if match else range(0)
    if not 1 <= len(shifts) <= 1000 or 0 in shifts:
        raise argparse.ArgumentTypeError(f"`{text}` is not like 5 or 11..15, with up to 1000 seeds")
    return shifts


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", text) or not 1 <= int(text) <= 1000:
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
    mode.add_argument("--reseed", type=_shifts, metavar="N|A..B", help="try other seeds")

    mutate = commands.add_parser("mutate", help="find wrong solutions that a checker accepts")
    mutate.add_argument("paths", nargs="*", metavar="PATH", help="pages, snippets or folders")
    mutate.add_argument("--count", type=_count, default=10, metavar="N", help="mutants of each")
    mutate.add_argument("--seed", type=int, default=0, metavar="N", help="choose other mutants")

    new = commands.add_parser("new", help="start a problem as a working draft")
    new.add_argument("name", help="such as usaaio/2027/round-1/1-some-title")
    new.add_argument(
        "--from", dest="original", type=Path, metavar="FILE", help="a notebook or a Markdown file"
    )
    init = commands.add_parser("init", help="start a site of your own")
    init.add_argument("folder", type=Path)
    data = commands.add_parser("data", help="fill the cache of downloads from a folder")
    data.add_argument("folder", type=Path)
    commands.add_parser("runtime", help="fetch the browser's Python and editor, to host them")
    offline = commands.add_parser("offline", help="make a zip of the site that reads from disk")
    offline.add_argument("file", nargs="?", type=Path, default=Path("editorials.zip"))
    return parser


def _run(command: str, options: dict[str, Any], folder: Path) -> int:
    """Each command imports only what it needs: an unchanged build should feel instant."""
    match command:
        case "init":
            from editorial.commands.new import init

            return init(**options)
        case "new" if options["original"]:
            from editorial.commands.adopt.drafting import new_from

            return new_from(Project.around(folder), **options)
        case "new":
            from editorial.commands.new import new

            return new(Project.around(folder), options["name"])
        case "mutate":
            from editorial.commands.mutate import mutate

            return mutate(Project.around(folder), **options)
        case "data":
            from editorial.commands.data import fill_cache

            return fill_cache(Project.around(folder), **options)
        case "runtime":
            from editorial.commands.runtime import fetch_runtime

            return fetch_runtime(Project.around(folder))
        case "offline":
            from editorial.commands.offline import offline

            return offline(Project.around(folder), **options)
        case _:
            from editorial.commands.build import Options, build

            return build(Project.around(folder), Options(**options))


def main(arguments: Sequence[str] | None = None, folder: Path | None = None) -> int:
    """`folder` is where the project is looked for; by default, the current one."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = vars(_parser().parse_args(arguments))
    try:
        return _run(options.pop("command"), options, folder or Path())
    except (UsageError, NoProject, BadSettings) as error:
        print(f"editorial: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"editorial: {error.filename or 'a file'}: {error.strerror}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
