"""Putting wikibrain's own pages and files on the site. They are no part of the wiki."""

import re
from collections.abc import Callable
from functools import partial
from importlib.resources import files as package_files
from typing import TYPE_CHECKING

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ..lint.finding import Finding
from ..publish.output import agent_files
from ..publish.views.context import context_page
from ..publish.views.graph import graph_page
from ..publish.views.health import health_page
from ..publish.views.page import PagePanels
from ..publish.views.view import View
from ..wiki.layout import LLMS_NAME, MANIFEST_NAME, view_path
from ..wiki.wiki import Wiki
from ..workers.background import Background
from .live import INJECT_ROUTE, live_region

if TYPE_CHECKING:
    from .preview import Preview

STYLESHEETS = ("assets/wikibrain/wikibrain.css", "assets/wikibrain/views.css", "assets/wikibrain/graph.css")
_SCRIPT = "assets/wikibrain/views.js"
_OWN_SCRIPTS = {"graph": "assets/wikibrain/graph.js"}
# They change while no page does: with use, and with each proposal.
_LIVE_VIEWS = ("health", "proposals")
_TITLE = re.compile(r"\s*<h1\b.*?</h1>", re.S)


def add_own_files(files: Files, config: MkDocsConfig, wiki: Wiki, private: bool) -> dict[str, str]:
    """Returns the name of the view at each path that was added."""
    assets = package_files("mkdocs_wikibrain.render") / "assets"
    paths = (*STYLESHEETS, _SCRIPT, *_OWN_SCRIPTS.values())
    contents = {path: (assets / path.rpartition("/")[2]).read_bytes() for path in paths}
    # The manifest is written after the build. It is listed now so that links to it get the right URL.
    contents |= {MANIFEST_NAME: b"", LLMS_NAME: b""}
    wanted = [name for name in ("health", "graph", "context", "proposals") if getattr(wiki.settings.views, name)]
    # A file of the wiki's own at the same path wins.
    views = {
        view_path(name): name
        for name in wanted
        if (private or name != "proposals") and not files.get_file_from_path(view_path(name))
    }
    top = "---\ntitle: {0}\nhide: [toc]\nsearch: {{exclude: true}}\n---\n# {0}\n"
    contents |= {path: top.format(name.capitalize()).encode() for path, name in views.items()}
    for path, content in contents.items():
        if files.get_file_from_path(path) is None:
            files.append(File.generated(config, path, content=content, inclusion=InclusionLevel.INCLUDED))
    if config.nav is not None and (unlisted := [path for path in views if path not in wiki.project.site.nav]):
        config.nav = [*config.nav, {"Wikibrain": unlisted}]
    return views


class Views:
    def __init__(
        self,
        view: View,
        findings: list[Finding],
        names: dict[str, str],
        preview: Callable[[], "Preview"],
        is_live: bool,
    ) -> None:
        """With `is_live`, a server is known to draw the live views for each request, so the build leaves them empty."""
        self._left_empty = _LIVE_VIEWS if is_live else ()
        self._view, self._names, self._preview = view, names, preview
        self._panels = PagePanels(view)
        self._panels_ahead: Callable[[], dict[str, tuple[str, str]]] = dict
        self._views_ahead: dict[str, Callable[[], str]] = {}
        self.agent_files: Callable[[], dict[str, bytes]] = partial(agent_files, view.publication, findings)

    def render_ahead(self, background: Background) -> None:
        """What depends on the wiki alone need not wait for MkDocs. The jobs are in the order that it needs them."""
        paths = self._view.wiki.files if self._view.wiki.settings.views.strip else ()
        self._panels_ahead = background.add(lambda: {path: self._panels.render(path) for path in paths})
        for path, name in self._names.items():
            if name not in ("proposals", *self._left_empty):
                self._views_ahead[path] = background.add(partial(self._view_at, path))
        self.agent_files = background.add(self.agent_files)

    def render_content(self, page: Page) -> str:
        path, html = page.file.src_uri, page.content or ""
        if path in self._names:
            page.edit_url = None
            name = self._names[path]
            script = f'<script src="{get_relative_url(_OWN_SCRIPTS.get(name, _SCRIPT), page.url)}"></script>'
            body = "" if name in self._left_empty else self._views_ahead.get(path, partial(self._view_at, path))()
            if self._view.serving and name in _LIVE_VIEWS:
                body = live_region(body)
            return f'{html}<div class="wikibrain-view">{body}</div>{script}'
        if not self._view.wiki.settings.views.strip:
            return html
        top, bottom = self._panels_ahead().get(path) or self._panels.render(path)
        at = title.end() if (title := _TITLE.match(html)) else 0
        return html[:at] + top + html[at:] + bottom

    def live_view_at(self, url: str) -> Callable[[], str] | None:
        for path, name in self._names.items():
            if name in _LIVE_VIEWS and self._view.publication.url_of(path) == url:
                return partial(self._view_at, path)
        return None

    def _view_at(self, path: str) -> str:
        view, name = self._view, self._names[path]
        if name == "context":
            route = get_relative_url(INJECT_ROUTE, view.publication.url_of(path))
            return context_page(view, path, route if view.private else None)
        if name == "health":
            if (review := view_path("proposals")) not in self._names:
                return health_page(view, path)
            url = get_relative_url(view.publication.url_of(review), view.publication.url_of(path))
            return health_page(view, path, self._preview().proposal_dates(), url)
        return self._preview().proposals() if name == "proposals" else graph_page(view, path)
