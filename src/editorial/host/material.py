"""The files of Material that a site needs. MkDocs would list its 14,000 icons to find them."""

from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

FOLDER = Path(str(resources.files("material")), "templates")
_OWN_SEARCH = ("assets/javascripts/lunr/", "assets/javascripts/workers/")


def assets(config: MkDocsConfig) -> Iterator[File]:
    for file in FOLDER.glob("assets/**/*.*"):
        path = file.relative_to(FOLDER).as_posix()
        if not path.startswith(_OWN_SEARCH) and not path.endswith(".map"):
            yield File(path, str(FOLDER), config.site_dir, config.use_directory_urls)
