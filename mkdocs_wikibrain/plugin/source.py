"""Passing a page's text and metadata to MkDocs in a form that it neither drops nor crashes on."""

from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from jinja2 import Environment, TemplateNotFound
from markdown import Markdown
from markdown.extensions import Extension
from markdown.treeprocessors import Treeprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from ..pages.meta.frontmatter import load_typed, read_frontmatter
from ..pages.parse import parse_page
from ..pages.text import decode
from ..publish.publication import Publication
from ..render.meta import sanitize_meta
from .gate import log


def read_source(publication: Publication, file: File) -> tuple[str, dict[str, Any]]:
    """The page's body and its metadata."""
    path = file.src_uri
    if page := publication.source.files.get(path):
        text = publication.text(path)
    else:  # a draft, or a page saved since the wiki was read
        on_disk = Path(file.abs_src_path or "")
        page = parse_page(path, data := on_disk.read_bytes() if on_disk.is_file() else b"")
        text = decode(data) if page.readable else ""
    if not page.readable:
        return (
            f'<div class="wikibrain-banner">This page cannot be shown: {escape(page.body.faults[0].message)}</div>',
            {},
        )
    frontmatter = read_frontmatter(text)
    source, body = text[frontmatter.start : frontmatter.end], text[frontmatter.body_start :]
    if frontmatter.fault and source:
        body += f"\n\n<pre><code>{escape(source)}</code></pre>\n"
    # Without the newline, MkDocs would take leading `KEY: value` lines for metadata and remove them.
    return f"\n{body}", sanitize_meta(load_typed(text, frontmatter), page.meta)


def drop_unsupported_meta(files: Files, environment: Environment, config: MkDocsConfig) -> None:
    def has(template: str) -> bool:
        try:
            # Not compiled: the blog plugin may not have added its filters yet.
            if environment.loader:
                environment.loader.get_source(environment, template)
        except (TemplateNotFound, OSError, ValueError):
            return False
        return True

    statuses = {"new", "deprecated", *(config.extra.get("status") or ())}
    for page in filter(None, (file.page for file in files.documentation_pages())):
        for key, template in (("template", "{}"), ("icon", ".icons/{}.svg")):
            if key in page.meta and not has(template.format(page.meta[key])):
                log.debug("%s: the theme has no %s %r", page.file.src_uri, key, page.meta.pop(key))
        # Material would mark the page in the nav with an icon that means nothing.
        if isinstance(page.meta.get("status"), str) and page.meta["status"] not in statuses:
            del page.meta["status"]


def catch_render_errors(page: Page) -> None:
    """Show why a page could not be rendered, in place of hanging the whole preview."""
    render: Callable[[MkDocsConfig, Files], None] = page.render

    def guarded(config: MkDocsConfig, files: Files) -> None:
        try:
            render(config, files)
        except Exception as error:
            log.error("%s could not be rendered: %r", page.file.src_uri, error)
            page.content = f'<div class="wikibrain-banner">This page could not be rendered: {escape(repr(error))}</div>'

    page.render = guarded  # type: ignore[method-assign]


class ParsableAddresses(Extension, Treeprocessor):
    """MkDocs crashes on an address that `urlsplit` refuses, such as `http://[host]/x`."""

    def extendMarkdown(self, md: Markdown) -> None:
        md.treeprocessors.register(self, "wikibrain-addresses", 1)

    def run(self, root: Any) -> None:
        for tag, key in (("a", "href"), ("img", "src")):
            for element in (each for each in root.iter(tag) if "//" in each.get(key, "")):
                try:
                    urlsplit(element.get(key))
                except ValueError:
                    element.set(key, quote(element.get(key), safe=":/?#=&%"))
