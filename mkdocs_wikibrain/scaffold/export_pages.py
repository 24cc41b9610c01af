"""Each page as Markdown that needs no plugin: links resolved, includes pasted in, and banners written out."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator
from html import escape
from typing import Any
from urllib.parse import quote, unquote

import yaml

from ..pages.fields import FIELD
from ..pages.meta.frontmatter import load_typed, read_frontmatter
from ..pages.parse import Document
from ..pages.text import UnreadableError, splice
from ..publish.publication import Publication
from ..render.meta import sanitize_meta
from ..render.page import SitePages
from ..render.source import KeepEveryLine
from ..settings.project import read_site_config
from ..wiki.layout import MARKDOWN_SUFFIXES, folder_of, inside
from ..wiki.links.paths import markdown_link, relative_path
from ..wiki.links.rewrite import Edit
from ..wiki.text.pasting import paste_includes

_THEME_TEMPLATES = ("main.html", "base.html", "blog.html", "blog-post.html", "redirect.html")
_BANNER = re.compile(r'^<div( class="wikibrain-banner[^>]*)>(.*)</div>$', re.M)


class ExportedPages(SitePages):
    def __init__(self, publication: Publication, exported: Collection[str]) -> None:
        super().__init__(publication.source, publication.url_of, publication.notes_of)
        self._publication, self._exported = publication, exported

    def url(self, source: str, target: str) -> str:
        """From the site's root: Zensical rewrites a relative address in HTML, and MkDocs does not."""
        return self._wiki.project.site.base_path + quote(self._url_of(target))

    def anchor(self, source: str, target: str) -> str:
        return markdown_link(source, target, self._wiki.title(target))

    def export(self, path: str) -> str:
        wiki, page = self._wiki, self._wiki.files[path]
        if not page.readable:
            return f"This page cannot be shown: {escape(page.body.faults[0].message)}\n"
        if page.meta.redirect and (target := wiki.resolver.named(path, f"/{path}")).path and not target.problem:
            address = quote(relative_path(self._url_of(path), self._url_of(target.path)))
            refresh = f'<meta http-equiv="refresh" content="0; url={address}">'
            body = f"# Moved\n\n<div>{refresh}</div>\n\nThis page is now {self.anchor(path, target.path)}.\n"
            return _add_frontmatter({"search": {"exclude": True}}, body)
        text = self._publication.text(path)
        frontmatter = read_frontmatter(text)
        meta = sanitize_meta(load_typed(text, frontmatter), page.meta)
        # A generator fails on a template that it lacks, and Material would draw a status as an icon that means nothing.
        meta.pop("status", None)
        if "template" in meta and not self._has_template(meta["template"]):
            del meta["template"]
        try:
            body = self.prepare(path, paste_includes(wiki, path, text[frontmatter.body_start :]))
            # Markdown is read inside a span, so the generator resolves the banner's link.
            body = _BANNER.sub(r'<span\1 style="display: block">\2</span>', body)
            body = "\n".join(KeepEveryLine().run(body.split("\n")))
            document = Document(body, has_frontmatter=False)
            body = splice(body, [*self._unlink_absent(path, document), *_break_fields(document)])
        except UnreadableError as error:
            body = f"This page cannot be shown: {escape(str(error))}\n"
        return _add_frontmatter(meta, body)

    def _has_template(self, name: str) -> bool:
        project = self._wiki.project
        theme = read_site_config(project.config_file).get("theme") if project.config_file else None
        folder = theme.get("custom_dir") if isinstance(theme, dict) else None
        return name in _THEME_TEMPLATES or (isinstance(folder, str) and os.path.isfile(project.root / folder / name))

    def _unlink_absent(self, path: str, document: Document) -> Iterator[Edit]:
        """A link to a draft or to one of the plugin's views would be dead."""
        for link in document.links:
            wanted = posixpath.normpath(inside(folder_of(path), unquote(link.target.partition("#")[0])))
            if link.kind == "html" or not wanted.endswith(MARKDOWN_SUFFIXES) or wanted in self._exported:
                continue
            if wanted.startswith("wikibrain/") or self._wiki.resolver.resolve(path, link).problem:
                yield link.start, link.end, "" if link.kind == "definition" else link.label


def _break_fields(document: Document) -> Iterator[Edit]:
    """Two spaces at a line's end keep the field below it from running on."""
    for pair in re.finditer(r"(?<=\S)\n(?=(.+))", document.structure.prose):
        if FIELD.match(pair[1]):
            yield pair.start(), pair.start(), "  "


def _add_frontmatter(meta: dict[str, Any], body: str) -> str:
    """With neither it nor the empty line, a generator would take leading `KEY: value` lines for metadata."""
    if not meta:
        return body if body.startswith("#") else f"\n{body}"
    return f"---\n{yaml.safe_dump(meta, allow_unicode=True, sort_keys=False)}---\n{body}"
