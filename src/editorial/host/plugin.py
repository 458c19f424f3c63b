"""The MkDocs adapter. MkDocs lays out the pages; their content is ours."""

import atexit
import gc
import logging
import os
import signal
from functools import partial
from html import escape
from pathlib import Path
from threading import Timer
from typing import Any, cast

import click
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils.templates import TemplateContext
from platformdirs import user_cache_path
from rjsmin import jsmin

from editorial.findings import Finding, counted
from editorial.host import exclusion, material
from editorial.host.ahead import work_behind, working_ahead
from editorial.host.layout import Layouts
from editorial.host.scripts import modules_of
from editorial.host.watcher import Watcher
from editorial.memo import Content
from editorial.pipeline import Pipeline
from editorial.project import Project, is_page, page_stem
from editorial.publish import assets
from editorial.publish.addresses import Addresses
from editorial.publish.html import font, navigation
from editorial.publish.publisher import TEMPLATES, Output, Publisher
from editorial.publish.rendering import Settings
from editorial.run.record import Record
from editorial.run.runner import Runner, cores

log = logging.getLogger("mkdocs.plugins.editorial")
_OUR_OWN = ("toc", "tables", "fenced_code")
_FEW_PAGES = 8  # making so many afresh is not worth another process
_MANY_PAGES = 80  # with so many results to make, the preview shows the pages before it checks them
_IDLE_SECONDS = 0.2
_SPARE_WORKERS = 2  # in the preview, so that slow snippets cannot hold up a quick one


class EditorialPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._is_preview = False
        self._is_offline = "EDITORIAL_OFFLINE" in os.environ
        self._pipeline: Pipeline | None = None
        self._watcher: Watcher | None = None
        self._is_serving = False  # it is not, during the preview's first build

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_preview = command == "serve"
        atexit.register(gc.freeze)  # or Python takes every page apart before it exits
        # A build keeps nearly all that it makes, so looking for garbage is wasted time.
        gc.set_threshold(100_000)
        font.cut_in_background()

    def on_shutdown(self) -> None:
        if self._pipeline:
            self._pipeline.runner.close()
        self._pipeline = None

    def on_config(self, config: MkDocsConfig) -> None:
        self._project = Project(Path(config.config_file_path).parent.resolve())
        if Path(config.docs_dir).resolve() != self._project.root / "docs":
            raise PluginError("the pages must be in `docs/`, beside mkdocs.yml")
        if config.nav:
            raise PluginError(
                "remove `nav` from mkdocs.yml: the menu is made from the folders and `order`"
            )
        self._pipeline = pipeline = self._pipeline or self._open_pipeline()
        drafts = None if self._is_preview else config.draft_docs
        pipeline.is_excluded = exclusion.matching(config.exclude_docs, drafts)
        pipeline.memo.refresh()
        self._site = pipeline.site(with_drafts=self._is_preview)
        # The snippets start now, and run while MkDocs gets ready.
        pipeline.start(pipeline.stale(self._site.pages), may_resume=bool(self._watcher))
        self._findings: list[Finding] = []
        self._publisher = Publisher(
            self._site, self._settings(config), config.site_name, not self._is_offline
        )
        self._records: dict[str, Record | None] = {}
        self._files: dict[str, Content] = {}
        config.markdown_extensions = []  # MkDocs is given no Markdown to convert
        config.extra["offline"] = self._is_offline
        config.nav = _as_nav(navigation.menu(self._site, has_tools=not self._is_offline))
        self._layouts = Layouts(pipeline.memo, config)

    def _open_pipeline(self) -> Pipeline:
        command = click.get_current_context(silent=True)
        # A preview that will not refresh has to wait for everything, as a build does.
        if not self._is_preview or (command and not command.params.get("livereload", True)):
            return Pipeline(self._project)
        self._watcher = Watcher(self._project)
        return Pipeline(self._project, Runner(self._project, workers=cores() + _SPARE_WORKERS))

    def _settings(self, config: MkDocsConfig) -> Settings:
        if self._is_offline:
            config.use_directory_urls = False
        return Settings(
            Addresses(config.use_directory_urls, config.site_url or "", config.repo_url or ""),
            extensions=[name for name in config.markdown_extensions if name not in _OUR_OWN],
            extension_settings=config.mdx_configs,
        )

    @event_priority(-100)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Material's folder is left out for as long as MkDocs lists the theme's files."""
        self._theme_folders = config.theme.dirs
        config.theme.dirs = [own for own in config.theme.dirs if Path(own) != material.FOLDER]

    @event_priority(100)
    def _restore_material(self, files: Files, /, *, config: MkDocsConfig) -> None:
        config.theme.dirs = self._theme_folders
        for file in material.assets(config):
            if file.src_uri not in files.src_uris:
                files.append(file)

    def _replace_pages(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        assert self._pipeline
        pages, titles = self._pipeline.pages, self._publisher.titles
        private = pages.pictures_only_outside(self._site.pages)
        kept = [
            file
            for file in files
            if not is_page(file.src_uri)
            and not pages.listing(f"docs/{file.src_uri}")
            and f"docs/{file.src_uri}" not in private
            and not file.src_uri.endswith("/types.d.ts")
        ]
        for file in kept:
            if file.src_uri.startswith("assets/editorial/") and file.src_uri.endswith(".js"):
                file.content_bytes = jsmin(file.content_bytes)
        blanks = [
            File.generated(
                config, _as_markdown(path), content="", inclusion=InclusionLevel.INCLUDED
            )
            for path in titles
        ]
        self._paths = {_as_markdown(path): path for path in titles}
        self._make_outputs(self._pipeline)
        return Files([*kept, *blanks])

    on_files = CombinedEvent(_restore_material, _replace_pages)

    def _make_outputs(self, pipeline: Pipeline) -> None:
        _cache_templates(TEMPLATES)
        # The other pages are rendered while the snippets run.
        paths = sorted(self._publisher.titles, key=pipeline.is_running)
        is_idle = not any(map(pipeline.is_running, paths))
        to_make = pipeline.memo.stored_anew if is_idle else 0
        self._is_hasty = bool(self._watcher) and not self._is_serving and to_make > _MANY_PAGES
        if not (is_idle or self._watcher):  # a first page is slow, so it is tried while we wait
            self._publisher.output(paths[-1], None, [], is_checked=False)
        make = partial(self._output, is_checked=not self._is_hasty)
        with working_ahead(make, paths if to_make > _FEW_PAGES else []):
            self._outputs = {path: make(path) for path in paths}

    def _output(self, path: str, is_checked: bool = True) -> Output:
        assert self._pipeline
        record, findings = None, []
        if page := self._site.pages.get(path):
            if self._watcher:
                record = self._pipeline.record_so_far(path, self._watcher.ask_for_rebuild)
            else:
                record = self._pipeline.record(path)
            self._records[path] = record
            self._files |= self._publisher.shown_files(page, record)
            if is_checked:
                findings = self._pipeline.findings(path, record)
                self._findings += findings
                self._files |= self._publisher.fetched_files(page, record)
        return self._publisher.output(path, record, findings, is_checked)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        path = self._paths.get(page.file.src_uri)
        if path is None:
            return html
        output = self._outputs[path]
        page.meta.update(_meta(output))
        page.toc = TableOfContents([AnchorLink(escape(t), a, 2) for a, t in output.contents])
        return output.html

    @event_priority(100)
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        env.loader = FileSystemLoader(config.theme.dirs)
        for finding in sorted(set(self._findings)):
            log.error("%s", finding)
        if self._findings and not self._is_preview:
            raise PluginError(f"the pages have {counted(len(set(self._findings)), 'finding')}")
        _cache_templates(env)
        self._main = env.get_template("main.html")

    @event_priority(-100)  # once every other plugin has added to the context
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if page.file.src_uri in self._paths:
            names = cast(dict[str, Any], context)
            names["laid_out"] = self._layouts.laid_out(page, self._main, names)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        assert self._pipeline
        files = self._files | self._publisher.indexes(self._records)
        if not self._is_hasty:
            files |= self._publisher.paper_notebooks(self._records)
            self._pipeline.memo.remove_unused_files()
        assets.write(Path(config.site_dir), files, self._project, self._is_offline)
        if self._is_hasty and self._watcher:
            work_behind(self._output, list(self._site.pages), self._watcher.ask_for_rebuild)
        self._watch_inputs()
        if self._is_serving:  # the last build's garbage goes once the browser has its page
            Timer(_IDLE_SECONDS, gc.collect).start()

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Any) -> None:
        assert self._watcher
        self._is_serving = True
        _end_as_on_ctrl_c()
        gc.freeze()
        self._watcher.take_over(server)
        self._watch_inputs()

    def _watch_inputs(self) -> None:
        if self._watcher and self._pipeline:
            self._watcher.watch_inputs(self._pipeline.inputs())


def _end_as_on_ctrl_c() -> None:
    """Or a closed terminal would leave MkDocs' copy of the site among the temporary files."""
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)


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
        "template": "laid-out.html",
        "title": escape(output.title),
        "description": escape(output.description),
        "hide": ["navigation", "toc"] if output.is_wide else [],
        "script": output.script,
        # A problem can be read without its script, but a tool shows nothing until all are there.
        "modules": modules_of(output.script) if output.script not in ("", "problem") else [],
        "has_maths": "<math" in output.html,
        # These two tools show questions that they fetch from other pages.
        "shows_maths": "<math" in output.html
        or output.script in ("drill", "review", "sheet", "sit"),
    }


def _cache_templates(environment: Environment) -> None:
    folder = user_cache_path("editorial") / "templates"
    folder.mkdir(parents=True, exist_ok=True)
    environment.bytecode_cache = FileSystemBytecodeCache(str(folder))
