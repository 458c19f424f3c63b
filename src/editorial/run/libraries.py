"""The libraries that a snippet imports: their names on PyPI and their versions."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from sysconfig import get_path

_PACKAGES = Path(get_path("purelib"))
_DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "cv2": "opencv-python",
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
    files = [*package.rglob("*.py"), package / "topics.toml"]
    return installation_stamp(), *sorted(file.stat().st_mtime_ns for file in files)


def installed_version(name: str) -> str | None:
    return _version(name, installation_stamp())


@lru_cache(maxsize=256)
def _version(name: str, stamp: int) -> str | None:
    try:
        return metadata.version(name).partition("+")[0]
    except metadata.PackageNotFoundError:
        return None


def versions(modules: Iterable[str]) -> dict[str, str]:
    names = set()
    for package in third_party(modules):
        if installed_version(distribution(package)):
            names.add(distribution(package))
        else:  # slow, and so not the first choice
            names.update(metadata.packages_distributions().get(package, ()))
    return {name: version for name in sorted(names) if (version := installed_version(name))}
