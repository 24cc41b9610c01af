"""The plugin: each MkDocs event is delegated to the module that does the work."""

import logging
import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import unquote

from jinja2 import Environment
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import clean_directory
from mkdocs.utils.templates import TemplateContext

from ..lint.finding import LintReport
from ..lint.formats import pluralize
from ..lint.run import lint
from ..pages.text import UnreadableError
from ..publish.output import write_files
from ..publish.publication import Publication
from ..publish.views.view import View
from ..render.extension import WikibrainExtension
from ..render.front_page import FRONT_PAGE
from ..render.page import SitePages, strike_through
from ..wiki.layout import LLMS_NAME, name_of, view_path
from ..wiki.wiki import Wiki
from ..workers.background import Background
from . import privacy, source
from .front_page import add_front_page
from .gate import AlreadyChecked, log, report_findings
from .live import RebuildErrors, with_live_views
from .mode import Mode, detect_mode, relax_strict_mode
from .output import OutputCheck
from .pages import PageSources
from .project import ConfiguredProject, as_plugin_error
from .same_folder import allow_same_folder
from .search import adapt_search
from .translations import is_later_language, localize_links
from .views import STYLESHEETS, Views, add_own_files

if TYPE_CHECKING:
    from .preview import Preview


class WikibrainPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    _mode: Mode
    _wiki: Wiki
    _publication: Publication
    _report: LintReport
    _pages: SitePages
    _view_names: dict[str, str]
    _views: Views
    _output_check: OutputCheck
    _agent_files: dict[str, bytes]
    _sources: PageSources
    # The page that is also shown at `/`, for want of an index.
    _home: str | None

    def __init__(self) -> None:
        self._command, self._dirty = "build", False
        self._is_rebuild = False
        self._project = ConfiguredProject()
        self._background = Background()
        # A site that may hold a withheld client, until its output has been checked.
        self._unchecked_site: str | None = None
        self._already_checked = AlreadyChecked()
        self._server: LiveReloadServer | None = None
        self._watched: set[Path] = set()

    @cached_property
    def _preview(self) -> "Preview":
        """Imported here, since it brings in the whole engine and a build does not need it."""
        from .preview import Preview

        return Preview(lambda: self._wiki)

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """Only store the options. `on_config` validates them, with the code that every interface uses."""
        self._project.options = options
        allow_same_folder()
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._command, self._dirty = command, dirty

    def on_config(self, config: MkDocsConfig) -> None:
        # A server stays on its first address, whatever dev_addr is changed to while it runs.
        if not self._is_rebuild:
            self._mode = detect_mode(config, self._command, self._dirty)
        if self._mode.serving:
            relax_strict_mode()
        if "wikibrain" not in config.markdown_extensions:
            config.markdown_extensions.append(WikibrainExtension())  # type: ignore[arg-type]
        config.markdown_extensions.append(source.ParsableAddresses())  # type: ignore[arg-type]
        config.extra_css[:0] = [each for each in STYLESHEETS if each not in config.extra_css]
        self._already_checked.start()
        self._project.lift_client_guard(config)

    @event_priority(100)
    def _withhold(self, files: Files, /, *, config: MkDocsConfig) -> None:
        """Runs first, so that no other plugin sees a withheld client."""
        self._wiki = self._project.load_wiki(config)
        self._watch_named_files()
        self._publication = Publication(self._wiki, all_clients=self._mode.private)
        privacy.withhold_files(files, self._publication)
        privacy.withhold_from_config(config, self._publication)
        self._sources = PageSources()
        # For a rebuild that fails before `on_env` has made the final one.
        self._output_check = OutputCheck(self._publication, files, config)
        self._unchecked_site = config.site_dir if self._publication.withheld else None

    @event_priority(-110)
    def _gate(self, files: Files, /, *, config: MkDocsConfig) -> None:
        """Runs last, so that other plugins' pages count as link targets. mkdocs-static-i18n runs at -100."""
        privacy.withhold_files(files, self._publication)
        wiki = self._wiki
        built = {file.src_uri for file in files if file.inclusion is not InclusionLevel.EXCLUDED}
        wiki = wiki.with_changes({}, frozenset(built - wiki.files.keys() - wiki.left_out.keys()))
        self._view_names = add_own_files(files, config, wiki, self._mode.private)
        _place_pages(files, wiki)

        def url_of(path: str) -> str:
            file = files.get_file_from_path(path)
            if file and (file.src_uri == path or not wiki.project.site.plugins.i18n):
                return unquote(file.url).removeprefix("./")
            # A page of another language than this build's.
            return wiki.url(path)

        self._publication = Publication(wiki, all_clients=self._mode.private, url_of=url_of)
        self._pages = SitePages(
            self._publication.source, url_of, self._publication.notes_of, bool(self._publication.withheld)
        )
        self._home = add_front_page(files, config, self._publication)
        self._already_checked.wiki = wiki
        if not is_later_language(config):
            self._report_on(wiki, config)
        if self._mode.dirty:
            privacy.clear_outdated(Path(config.site_dir), self._publication)
        self._views = self._make_views(self._publication, config)

    def _report_on(self, wiki: Wiki, config: MkDocsConfig) -> None:
        try:
            with as_plugin_error():
                self._report = lint(wiki)
                report_findings(wiki, self._report, strict=config.strict, serving=self._mode.serving)
        except PluginError:
            clean_directory(config.site_dir)
            raise
        for mistake in self._publication.unknown_clients():
            log.warning("%s", mistake)
        if withheld := self._publication.withheld:
            log.info("withheld %s: %s (see publish_clients)", pluralize(len(withheld), "client"), ", ".join(withheld))

    def _make_views(self, publication: Publication, config: MkDocsConfig) -> Views:
        mode = self._mode
        view = View(
            publication,
            self._report.findings,
            self._pages.url,
            serving=mode.serving,
            private=mode.private,
            strict=config.strict,
        )
        return Views(view, self._report.findings, self._view_names, lambda: self._preview, self._is_rebuild)

    on_files = CombinedEvent(_withhold, _gate)

    @event_priority(-90)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        privacy.withhold_from_nav(nav, self._publication)
        # MkDocs now renders every page on one core. A dirty build renders only a few.
        self._background = Background()
        if not self._mode.dirty:
            self._sources.prepare_ahead(self._publication, self._pages, files, self._background)
        self._views.render_ahead(self._background)
        self._background.start()

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        if self._mode.serving:
            source.catch_render_errors(page)

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        return self._sources.read(self._publication, page.file)

    @event_priority(100)
    def _restore_meta(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._sources.restore_meta(page)

    @event_priority(-50)
    def _prepare(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        path = page.file.src_uri
        if redirect := self._pages.redirect(path):
            page.meta["search"] = {"exclude": True}
            return redirect
        try:
            if path == FRONT_PAGE and self._home:
                return self._pages.prepare_as_front_page(self._home, markdown)
            markdown = self._sources.prepare(self._pages, path, markdown)
            return localize_links(self._publication.source, path, markdown, files, config, self._pages.url)
        except UnreadableError as error:
            return f"This page cannot be shown: {error}"

    on_page_markdown = CombinedEvent(_restore_meta, _prepare)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        status = self._find_status(page)
        if status != "current":
            # Every theme shows the title in its nav.
            page.title = f"{page.title} ({status})"
        return strike_through(html) if status == "superseded" else html

    def _find_status(self, page: Page) -> str:
        wiki, path = self._publication.source, page.file.src_uri
        return wiki.status(path) if path in wiki.pages else "current"

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        source.drop_unsupported_meta(files, env, config)
        adapt_search(config, self._find_status)
        if (publication := privacy.without_unbuilt_pages(self._publication, files)) is not self._publication:
            self._background.close()
            self._publication, self._views = publication, self._make_views(publication, config)
        self._output_check = OutputCheck(publication, files, config)

    @event_priority(-100)
    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> None:
        """Runs last, so that the site's search has indexed the page without its figures and backlinks."""
        page.content = self._views.render_content(page)
        self._output_check.before_writing(page.file)

    @event_priority(-50)
    def _write_agent_files(self, *, config: MkDocsConfig) -> None:
        """After mkdocs-llmstxt, whose copy of an index.md is not what the manifest describes."""
        self._already_checked.stop()
        if not is_later_language(config):
            # They cover every language. A later one's build writes them again, over its empty placeholders.
            self._agent_files = self._views.agent_files()
        self._background.close()
        files, is_taken = self._agent_files, self._wiki.project.site.plugins.writes_llms_txt
        try:
            write_files(Path(config.site_dir), {k: v for k, v in files.items() if not (is_taken and k == LLMS_NAME)})
        except OSError as error:
            log.error("%s cannot be written: %s", error.filename, error.strerror)
            if not self._mode.serving:
                raise PluginError("wikibrain: the manifest could not be written") from None

    @event_priority(-math.inf)
    def _check_output(self, *, config: MkDocsConfig) -> None:
        """Check for leaks after every other plugin has written its files."""
        try:
            self._output_check.finish()
        except PluginError as error:
            if not self._mode.serving:
                raise
            log.error("%s", str(error).removeprefix("wikibrain: "))
        self._unchecked_site = None

    on_post_build = CombinedEvent(_write_agent_files, _check_output)

    def on_build_error(self, *, error: Exception) -> None:
        self._already_checked.stop()
        self._background.close()
        if self._unchecked_site:
            self._output_check.close()
            clean_directory(self._unchecked_site)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., None]) -> None:
        errors = RebuildErrors()

        def rebuild() -> None:
            """After a failed rebuild MkDocs leaves every request hanging; agents get the manifest regardless."""
            try:
                with errors.recording(logging.getLogger(build.log.name.partition(".")[0])):
                    builder()
            except Exception as error:
                log.error("the site could not be rebuilt: %s", error)
                self._write_agent_files(config=config)
                self._check_output(config=config)

        server.builder, self._is_rebuild = rebuild, True
        site: Any = server.get_app()
        site = with_live_views(site, server.mount_path, lambda url: self._views.live_view_at(url))
        site = errors.wrap(site, private=self._mode.private)
        server.set_app(self._preview.wrap(site, server.mount_path, self._view_url) if self._mode.private else site)
        self._server = server
        self._watch_named_files()

    def _watch_named_files(self) -> None:
        """Called on each build, since the settings can change while serving."""
        for file in self._project.named_files():
            if self._server and file not in self._watched and file.is_file():
                self._watched.add(file)
                self._server.watch(str(file))

    def _view_url(self, name: str) -> str | None:
        path = view_path(name)
        return self._publication.url_of(path) if path in self._view_names else None


def _place_pages(files: Files, wiki: Wiki) -> None:
    for file in files.documentation_pages():
        if (page := wiki.files.get(file.src_uri)) is None:
            continue
        if page.meta.redirect:
            file.inclusion = InclusionLevel.NOT_IN_NAV
        if name_of(file.src_uri) == wiki.project.preset.index_name != "index.md":
            # MkDocs knows only index.md and README.md as a folder's home page.
            file.name = "index"
            for derived in ("dest_uri", "url", "abs_dest_path"):
                vars(file).pop(derived, None)
