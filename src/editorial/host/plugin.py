"""The MkDocs adapter. MkDocs lays out the pages; their content is ours."""

import atexit
import gc
import logging
import os
import time
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from platformdirs import user_cache_path
from watchdog.observers.polling import PollingObserver

from editorial.findings import Finding, counted
from editorial.pipeline import Pipeline
from editorial.project import Project, page_stem
from editorial.publish import assets
from editorial.publish.addresses import Addresses
from editorial.publish.cache import HtmlCache
from editorial.publish.html import font, navigation, slots
from editorial.publish.publisher import TEMPLATES, Output, Publisher
from editorial.run.runner import cores

log = logging.getLogger("mkdocs.plugins.editorial")
_OUR_OWN = ("toc", "tables", "fenced_code")
_SPARE_WORKERS = 2  # in the preview, so that slow snippets cannot hold up a quick one


class _Observer(PollingObserver):
    """MkDocs' own looks for changes twice a second, which would be half of the wait."""

    def __init__(self, on_watching: Callable[[], None]) -> None:
        super().__init__(timeout=0.1)
        self._on_watching = on_watching

    def start(self) -> None:
        super().start()
        self._on_watching()


class EditorialPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._is_preview = False
        self._has_signalled = False
        self._is_offline = "EDITORIAL_OFFLINE" in os.environ
        self._pipeline: Pipeline | None = None
        self._server: LiveReloadServer | None = None
        self._settings: object = None
        self._frame: object = None
        self._laid_out: dict[str, tuple[Output, str]] = {}
        self._watched: set[Path] = set()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_preview = command == "serve"
        atexit.register(gc.freeze)  # or Python takes every page apart before it exits
        font.cut_in_background()

    def on_shutdown(self) -> None:
        if self._pipeline:
            self._pipeline.runner.close()
        self._pipeline = None

    def on_config(self, config: MkDocsConfig) -> None:
        self._project = Project(Path(config.config_file_path).parent.resolve())
        if Path(config.docs_dir).resolve() != self._project.root / "docs":
            raise PluginError("the pages must be in `docs/`, beside mkdocs.yml")
        if not self._pipeline:
            self._pipeline = Pipeline(self._project, cores() + _SPARE_WORKERS * self._is_preview)
            self._pipeline.on_record = self._ask_for_rebuild
        # The snippets start now, and run while MkDocs gets ready.
        self._site = self._pipeline.refresh(with_drafts=self._is_preview)
        self._findings: list[Finding] = []
        self._prepare_publisher(config)
        self._titles = self._publisher.titles(self._site)
        config.nav = _as_nav(navigation.menu(self._site, self._publisher.has_tools))
        if self._frame != (frame := (config.nav, self._settings)):
            self._frame, self._laid_out = frame, {}

    def _prepare_publisher(self, config: MkDocsConfig) -> None:
        if self._is_offline:
            config.use_directory_urls = False
        addresses = Addresses(
            config.use_directory_urls, config.site_url or "", config.repo_url or ""
        )
        settings = (addresses, Path(config.config_file_path).read_bytes())
        if settings != self._settings:
            extensions = [name for name in config.markdown_extensions if name not in _OUR_OWN]
            markdown = slots.converter(extensions, config.mdx_configs)
            has_tools = not self._is_offline
            # A site's own extension may read files that we cannot know of.
            cache = (
                None if extensions else HtmlCache(self._project, (addresses, config.mdx_configs))
            )
            self._publisher = Publisher(markdown, addresses, config.site_name, has_tools, cache)
            self._settings = settings
        config.markdown_extensions = []  # MkDocs is given no Markdown to convert
        config.extra["offline"] = self._is_offline

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        assert self._pipeline
        pages = self._pipeline.site.pages
        kept = [
            file
            for file in files
            if f"docs/{file.src_uri}" not in pages and assets.is_needed(file.src_uri)
        ]
        blanks = [File.generated(config, _as_markdown(path), content="") for path in self._titles]
        self._paths = {_as_markdown(path): path for path in self._titles}
        _cache_templates(TEMPLATES)
        # The other pages are rendered while the snippets run.
        running_last = sorted(self._titles, key=self._pipeline.is_running)
        self._outputs = {path: self._output(path) for path in running_last}
        return Files([*kept, *blanks])

    def _output(self, path: str) -> Output:
        assert self._pipeline
        record, findings = None, []
        if source := self._site.pages.get(path):
            record = self._pipeline.record(source, wait=not self._is_preview)
            findings = self._pipeline.findings(source, record)
            self._findings += findings
        return self._publisher.output(self._site, path, self._titles[path], record, findings)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        path = self._paths.get(page.file.src_uri)
        if path is None:
            return html
        output = self._outputs[path]
        before, laid_out = self._laid_out.get(path, (None, ""))
        if laid_out and before == output:
            page.meta["template"] = "unchanged.html"
        else:
            self._laid_out[path] = output, ""
        page.meta.update(_meta(output))
        page.toc = TableOfContents([AnchorLink(escape(t), a, 2) for a, t in output.contents])
        return output.html

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        for finding in sorted(set(self._findings)):
            log.error("%s", finding)
        if self._findings and not self._is_preview:
            raise PluginError(f"the pages have {counted(len(set(self._findings)), 'finding')}")
        _cache_templates(env)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        path = self._paths.get(page.file.src_uri)
        if path is None:
            return output
        ours, laid_out = self._laid_out[path]
        self._laid_out[path] = ours, laid_out or output
        return laid_out or output

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        files = self._publisher.files(self._site)
        assets.write(Path(config.site_dir), files, self._project, self._is_offline)
        self._watch_inputs()

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        self._server = server
        watched = (config.docs_dir, config.config_file_path)
        for path in watched:
            server.unwatch(path)
        server.observer = _Observer(self._repeat_early_signal)
        for path in (*watched, str(self._signal.parent)):
            server.watch(path)
        self._watch_inputs()

    @property
    def _signal(self) -> Path:
        folder = self._project.cache / "preview"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / "last-run"

    def _ask_for_rebuild(self) -> None:
        if self._is_preview:
            self._has_signalled = True
            self._signal.write_text(str(time.time_ns()))

    def _repeat_early_signal(self) -> None:
        """Nothing watches during the first build, so a run that ended then went unseen."""
        if self._has_signalled:
            self._ask_for_rebuild()

    def _watch_inputs(self) -> None:
        if self._server and self._pipeline:
            tops = {"snippets", *(path.split("/")[0] for path in self._pipeline.inputs())}
            for path in {self._project.root / top for top in tops - {"docs"}} - self._watched:
                if path.exists():
                    self._watched.add(path)
                    self._server.watch(str(path))


def _as_markdown(path: str) -> str:
    return f"{page_stem(path)}.md"


def _as_nav(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Material does not escape a title."""
    return [
        {escape(title): _as_nav(target) if isinstance(target, list) else _as_markdown(target)}
        for entry in entries
        for title, target in entry.items()
    ]


def _meta(output: Output) -> dict[str, Any]:
    return {
        "title": escape(output.title),
        "description": escape(output.description),
        "hide": ["navigation", "toc"] if output.is_wide else [],
        "script": output.script,
        "has_maths": "<math" in output.html,
        # These two tools show questions that they fetch from other pages.
        "shows_maths": "<math" in output.html or output.script in ("sheet", "sit"),
    }


def _cache_templates(environment: Environment) -> None:
    folder = user_cache_path("editorial") / "templates"
    folder.mkdir(parents=True, exist_ok=True)
    environment.bytecode_cache = FileSystemBytecodeCache(str(folder))
