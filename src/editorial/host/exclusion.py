"""The files that `mkdocs.yml` leaves out of the site. The commands leave them out too."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import yaml
from mkdocs.exceptions import ConfigurationError
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from editorial.project import BadSettings, Project

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def matching(*patterns: "GitIgnoreSpec | None") -> Callable[[str], bool]:
    return lambda path: any(own and own.match_file(path.removeprefix("docs/")) for own in patterns)


def excluded_from(project: Project) -> Callable[[str], bool]:
    """By `exclude_docs`. MkDocs' own loading would import the theme and every plugin."""
    loader = get_yaml_loader(yaml.SafeLoader)
    loader.add_multi_constructor("", lambda *_: None)  # such as `!!python/name`
    try:
        with (project.root / "mkdocs.yml").open("rb") as file:
            settings = yaml_load(file, loader)
    except ConfigurationError as error:
        raise BadSettings(error.message) from None
    if (lines := settings.get("exclude_docs")) is None:
        return matching()
    if not isinstance(lines, str):
        raise BadSettings(
            "in mkdocs.yml, `exclude_docs` must be text with one pattern on each line"
        )
    from pathspec import GitIgnoreSpec

    return matching(GitIgnoreSpec.from_lines(lines.splitlines()))
