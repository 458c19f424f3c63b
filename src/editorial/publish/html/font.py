"""The maths font: the part of STIX Two Math that formulas use, cut once for each installation."""

import os
import re
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from editorial.memo import digest
from editorial.publish.html import glyphs

_RANGES = (
    "20-7e,a0,a8,ac,af,b0-b7,d7,f7,131,237,2c6-2dc,300-30c,332,338,391-3c9,3d1,3d5,3f1,3f5,"
    "2009-200b,2013-2016,2018-201d,2020-2026,2032-2034,203e,2057,2061-2064,20d7,20db-20dc,"
    "2102,210b-2115,2119-211d,2124,212c,2130-2133,2190-2195,21a6,21d0-21d4,"
    "2200-222b,2234-2237,223c,2243-2248,2254,2260-226b,227a-2287,2295-2299,22a4-22a5,22c0-22c6,"
    "22ee-22f1,2308-230b,23de-23df,25a0-25b3,2713,27c2,27e8-27e9,27f5-27fc,2a7d-2a7e,2aaf-2ab0,"
    "1d400-1d467,1d49c-1d4b5,1d538-1d550,1d6c2-1d71b,1d7ce-1d7d9"
)
_SPANS = (span.split("-") for span in _RANGES.split(","))
# A character that the cut lacks. Only a page that has one loads the whole font.
RARE = re.compile(
    "[^" + "".join("-".join(rf"\U{end:0>8}" for end in span) for span in _SPANS) + r"\s]"
)
_cuts: list[Future[subprocess.CompletedProcess[bytes]]] = []


def _inside(package: str, path: str) -> Path:
    spec = find_spec(package)  # without importing it
    assert spec and spec.origin
    return Path(spec.origin).parent / path


def licence_file() -> Path:
    return _inside("matplotlib", "mpl-data/fonts/ttf/LICENSE_STIX")


def whole_font_file() -> Path:
    return _inside("ziamath", "fonts/STIXTwoMath-Regular.ttf")


def _original_and_cut() -> tuple[Path, Path]:
    original = whole_font_file()
    recipe = Path(__file__).read_bytes() + Path(glyphs.__file__).read_bytes()
    name = digest(recipe + b"%d" % original.stat().st_size)
    return original, user_cache_path("editorial", ensure_exists=True) / f"maths-{name}.woff2"


def cut_in_background() -> None:
    """On another core, so that a first build finds the font ready."""
    if not _original_and_cut()[1].exists():
        command = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.font_file()"]
        _cuts.append(ThreadPoolExecutor().submit(subprocess.run, command))


def font_file() -> Path:
    wait(_cuts)
    original, cut = _original_and_cut()
    if not cut.exists():
        from fontTools import subset

        staged = cut.with_suffix(f".{os.getpid()}")
        options = subset.Options(flavor="woff2", hinting=False, layout_features=["ssty", "dtls"])
        font, subsetter = subset.load_font(original, options), subset.Subsetter(options)
        subsetter.populate(unicodes=subset.parse_unicodes(_RANGES))
        subsetter.subset(font)
        glyphs.repair(font)
        subset.save_font(font, staged, options)
        staged.replace(cut)
    return cut
