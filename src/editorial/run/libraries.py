"""The libraries that a snippet imports: their names on PyPI and their versions."""

import re
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from sysconfig import get_path

_PACKAGES = Path(get_path("purelib"))
# Importing these starts no thread and changes nothing that another page could notice.
PRELOADED = ("numpy", "scipy", "sklearn", "pandas", "matplotlib", "sympy", "torch")
_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "yaml": "pyyaml",
    "umap": "umap-learn",
    "mpl_toolkits": "matplotlib",
}


def distribution(module: str) -> str:
    package = module.partition(".")[0]
    return _DISTRIBUTIONS.get(package, package)


def third_party(modules: Iterable[str]) -> set[str]:
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names


def installation_stamp() -> int:
    """Changes whenever something is installed or removed."""
    return _PACKAGES.stat().st_mtime_ns


def engine_stamp() -> tuple[int, ...]:
    """Changes with the installation, and also when someone edits the engine itself."""
    package = Path(__file__).parents[1]
    files = [*package.rglob("*.py"), *package.rglob("*.html"), package / "topics.toml"]
    return installation_stamp(), *sorted(file.stat().st_mtime_ns for file in files)


def installed_version(name: str) -> str | None:
    return _version(name, installation_stamp())


@lru_cache(maxsize=256)
def _version(name: str, stamp: int) -> str | None:
    try:
        return metadata.version(name).partition("+")[0]
    except metadata.PackageNotFoundError:
        return None


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@lru_cache(maxsize=1)
def _providers(stamp: int) -> Mapping[str, list[str]]:
    return metadata.packages_distributions()


def versions(modules: Iterable[str]) -> dict[str, str]:
    """Of the installed libraries that hold these modules."""
    names = set()
    for package in third_party(modules):
        if installed_version(distribution(package)):
            names.add(distribution(package))
        else:  # slow, and so not the first choice
            names.update(_providers(installation_stamp()).get(package, ()))
    canonical = sorted(map(_canonical, names))
    return {name: version for name in canonical if (version := installed_version(name))}


def with_requirements(names: Iterable[str]) -> set[str]:
    """These libraries, and all the installed ones that they need."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found and installed_version(name):
            found.add(name)
            waiting += _requirements(name, installation_stamp())
    return found


@lru_cache(maxsize=256)
def _requirements(name: str, stamp: int) -> list[str]:
    """An optional one counts if it may be preloaded, since its import could then go unseen."""
    from packaging.requirements import Requirement

    preloaded = set(map(distribution, PRELOADED))
    return [
        _canonical(needed.name)
        for needed in map(Requirement, metadata.requires(name) or ())
        if needed.name in preloaded or not needed.marker or needed.marker.evaluate({"extra": ""})
    ]
