"""The step that sees what a snippet downloads with pooch, and holds each file to its pin."""

import hashlib
import inspect
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, Self, TypedDict

from editorial.check.report import Report
from editorial.read.places import Place, Top
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import END, Request, Step

OFFERED = "offered-folder.txt"  # in pooch's cache: the last folder given to `editorial data`
_SHA256 = re.compile(r"(?:sha256:)?([0-9a-f]{64})", re.IGNORECASE)


class Download(TypedDict):
    url: str
    file: str  # its name in pooch's cache
    size: int
    sha256: str  # of the file or, for an archive with no hash, of its `members`
    members: NotRequired[list[str]]


class Downloads(TypedDict):
    downloads: list[Download]


def members_digest(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()


def files_in(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.rglob("*")) if file.is_file()]


def pin_of(file: Path, members: Sequence[str] = ()) -> str:
    """The hash of the file or, if they are given, of these members of an archive."""
    if not members:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    try:
        with zipfile.ZipFile(file) as archive:
            wanted = tuple(f"{member.rstrip('/')}/" for member in members)
            names = (name for name in archive.namelist() if f"{name}/".startswith(wanted))
            return members_digest(map(archive.read, sorted(names)))
    except zipfile.BadZipFile:
        return ""


def _take_offered(target: Path, pins: set[str], members: Sequence[str]) -> None:
    """`editorial data` fills the cache by the records, and a new or failed page has none."""
    note = target.with_name(OFFERED)
    if note.is_file() and not target.exists():
        files = files_in(Path(note.read_text("utf-8")))
        if source := next((file for file in files if pin_of(file, members) in pins), None):
            shutil.copyfile(source, target)


class _Retriever:
    """Stands in for `pooch.retrieve`, and calls it."""

    def __init__(self, pooch: Any, pins: Iterable[str]) -> None:
        self.seen: dict[str, Download] = {}
        self._pooch = pooch
        self._retrieve = pooch.retrieve
        self._pins = set(pins)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        given = inspect.signature(self._retrieve).bind(*arguments, **options).arguments
        url, pin = given["url"], _SHA256.fullmatch(given.get("known_hash") or "")
        members = getattr(given.get("processor"), "members", None)
        if not re.match(r"https?://", url):
            raise StepFailed(f"the address {url} must start with https://")
        if given.get("path"):
            raise StepFailed(f"leave out `path` for {url}, so that each user keeps one copy")
        if not pin and (given.get("known_hash") or not members or not url.endswith(".zip")):
            raise StepFailed(f'{url} needs its SHA-256, as `known_hash="sha256:…"`')
        name = given.get("fname") or self._pooch.utils.unique_file_name(url)
        file = self._pooch.os_cache("pooch") / name
        if pin:
            _take_offered(file, {pin[1].lower()}, ())
        else:
            _take_offered(file, self._pins, members or ())
        try:
            found = self._retrieve(*arguments, **options)
        except OSError as error:  # which every error of `requests` is
            advice = "With no network, fill the cache by `editorial data FOLDER`."
            raise StepFailed(
                f"{url} cannot be downloaded: {_root_cause(error)}\n{advice}"
            ) from None
        except ValueError as error:
            raise StepFailed(f"{url} is not the file that is pinned: {error}") from None
        download = Download(url=url, file=name, size=file.stat().st_size, sha256="")
        if pin:
            download["sha256"] = pin[1].lower()
        else:
            download["sha256"] = self._pinned_members(url, file, found)
            download["members"] = list(members or ())
        self.seen[url] = download
        return found

    def _pinned_members(self, url: str, archive: Path, files: list[str]) -> str:
        """GitHub does not promise an archive's bytes, so the snippet pins what it reads."""
        digest = members_digest(Path(file).read_bytes() for file in sorted(files))
        if files and digest in self._pins:
            return digest
        shutil.rmtree(f"{archive}.unzip", ignore_errors=True)
        archive.unlink()
        found = f"members with the SHA-256 {digest}" if files else "none of these members"
        raise StepFailed(f"{url} has {found}, which is not what the snippet pins")


def _root_cause(error: BaseException) -> str:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(error)


@dataclass(frozen=True)
class Watch(Request[Downloads]):
    pins: tuple[str, ...]  # every hash in the snippet's text

    def prepare(self, session: Session) -> None:
        import pooch

        pooch.retrieve = _Retriever(pooch, self.pins)
        # If the run is killed in the middle, the half of a file goes with the scratch folder.
        stage = pooch.core.temporary_file
        pooch.core.temporary_file = lambda path: stage(str(session.scratch))

    def run(self, session: Session) -> Downloads:
        import pooch

        return {"downloads": list(pooch.retrieve.seen.values())}


@dataclass(eq=False)
class Fetching(Step[Downloads]):
    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        top = place.subject
        if isinstance(top, Top) and "pooch" in place.snippet.imported:
            pins = tuple(map(str.lower, _SHA256.findall(place.snippet.text)))
            yield cls(Watch("", pins), END, 1, top)

    def check(self, report: Report, result: Downloads) -> None:
        meta = report.page.meta
        if result["downloads"] and not meta.slow:
            report.add(
                0, "a page that downloads says `slow: true`, so that quick tests need no network"
            )
        if result["downloads"] and not meta.licence:
            report.add(
                0, "a page that downloads needs `licence`: whose data it is, and on what terms"
            )
