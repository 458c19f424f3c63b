"""Material's layout round a page. It is a third of a build, and seldom changes with the text."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Template
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from editorial.memo import Memo, fingerprint

_HOLE = "<!--content-->"
_NOT_SHOWN = ("config_file_path", "site_dir", "dev_addr", "strict", "plugins", "hooks", "theme")


@dataclass
class Layouts:
    memo: Memo
    config: MkDocsConfig

    def __post_init__(self) -> None:
        config = self.config
        shown = {key: value for key, value in config.items() if key not in _NOT_SHOWN}
        self._frame = fingerprint((shown, dict(config.theme)))
        # A site's own templates and plugins may use anything, and the content in any way.
        self._is_ours_alone = len(config.plugins) == 1 and not config.theme.custom_dir

    def laid_out(self, page: Page, template: Template, context: dict[str, Any]) -> str:
        if not self._is_ours_alone:
            return template.render(context)
        content, page.content = page.content, _HOLE
        name = f"layout {page.file.src_uri} {self.config.site_url}"
        facts = self._frame, page.meta, [(link.id, link.title) for link in page.toc]
        layout = self.memo.stored(name, lambda *_: template.render(context), *facts)
        page.content = content
        return layout.replace(_HOLE, content or "", 1)
