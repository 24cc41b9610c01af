"""Putting wikibrain's own pages and files on the site. They are no part of the wiki."""

import re
from collections.abc import Callable
from importlib.resources import files as package_files

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from msgspec import Struct

from ..lint.finding import Finding
from ..publish.output import agent_files
from ..publish.views.context import context_page
from ..publish.views.graph import graph_page
from ..publish.views.health import health_page
from ..publish.views.page import PagePanels
from ..publish.views.view import View
from ..wiki.layout import LLMS_NAME, MANIFEST_NAME, view_path
from ..wiki.wiki import Wiki
from .preview import INJECT_ROUTE

STYLESHEETS = ("assets/wikibrain/wikibrain.css", "assets/wikibrain/views.css")
_SCRIPT = "assets/wikibrain/views.js"
_TITLE = re.compile(r"\s*<h1\b.*?</h1>", re.S)


def add_own_files(files: Files, config: MkDocsConfig, wiki: Wiki, private: bool) -> dict[str, str]:
    """Returns the name of the view at each path that was added."""
    assets = package_files("mkdocs_wikibrain.render") / "assets"
    contents = {path: (assets / path.rpartition("/")[2]).read_bytes() for path in (*STYLESHEETS, _SCRIPT)}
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


class Drawn(Struct):
    """What depends on the wiki alone, and so need not wait for MkDocs to render it."""

    panels: dict[str, tuple[str, str]] = {}
    agent_files: dict[str, bytes] = {}
    tokens: dict[str, int] = {}


class Views:
    def __init__(
        self, view: View, findings: list[Finding], names: dict[str, str], proposals: Callable[[], str]
    ) -> None:
        self._view, self._findings, self._names, self._proposals = view, findings, names, proposals
        self._panels = PagePanels(view)
        self._done = Drawn()

    def drawn(self) -> Drawn:
        paths = self._view.wiki.files if self._view.wiki.settings.views.strip else ()
        return Drawn({path: self._panels.of(path) for path in paths}, self.agent_files(), self._view.tokens)

    def take(self, drawn: Drawn) -> None:
        self._done, self._view.tokens = drawn, drawn.tokens

    def agent_files(self) -> dict[str, bytes]:
        return self._done.agent_files or agent_files(self._view.publication, self._findings)

    def content_of(self, page: Page) -> str:
        path, html = page.file.src_uri, page.content or ""
        if name := self._names.get(path):
            page.edit_url = None
            script = f'<script src="{get_relative_url(_SCRIPT, page.url)}"></script>'
            return f'{html}<div class="wikibrain-view">{self._drawn(name, page)}</div>{script}'
        if not self._view.wiki.settings.views.strip:
            return html
        top, bottom = self._done.panels.get(path) or self._panels.of(path)
        at = title.end() if (title := _TITLE.match(html)) else 0
        return html[:at] + top + html[at:] + bottom

    def _drawn(self, name: str, page: Page) -> str:
        view, path = self._view, page.file.src_uri
        if name == "context":
            return context_page(view, path, get_relative_url(INJECT_ROUTE, page.url) if view.private else None)
        return (
            self._proposals() if name == "proposals" else {"health": health_page, "graph": graph_page}[name](view, path)
        )
