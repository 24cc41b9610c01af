"""The addresses and anchors that other plugins add to a site: translations, the blog's pages, redirects and tags."""

import posixpath
import re
from collections.abc import Mapping
from functools import cached_property

from ...pages.model import Page
from ...settings.project import Project
from ...settings.site_plugins import Tags
from ..layout import inside
from ..loading.file_store import FileStore
from .anchors import make_slugifier
from .translations import split_locale, stand_ins


class SitePaths:
    def __init__(
        self, project: Project, pages: Mapping[str, Page], attachments: frozenset[str], store: FileStore
    ) -> None:
        self._store, self._pages, self._attachments = store, pages, attachments
        self._plugins = project.site.plugins
        self._redirects = {posixpath.normpath(old): new for old, new in self._plugins.redirects}
        self._tag_anchors: dict[str, frozenset[str]] = {}

    def find_locale(self, path: str) -> str:
        return split_locale(self._plugins.i18n, path)[0] if self._plugins.i18n else ""

    def find_file(self, source: str, wanted: str) -> str | None:
        """The file that the site has for an exact path, in the language of the page `source`."""
        paths = stand_ins(self._plugins.i18n, source, wanted) if self._plugins.i18n else (wanted,)
        return next((path for path in paths if path in self._pages or path in self._attachments), None)

    def find(self, source: str, wanted: str) -> str | None:
        """Where a path or a URL leads that is no file's own. An old address leads to its new page."""
        plugins = self._plugins
        if not (plugins.i18n or plugins.blogs or self._redirects):
            return None
        bare = wanted.removesuffix("index.html").removesuffix(".html").rstrip("/")
        guesses = [wanted, f"{bare}.md", inside("" if bare == "." else bare, "index.md")]
        for guess in guesses:
            if found := self.find_file(source, guess) or self._blog_pages.get(guess) or self._follow(source, guess):
                return found
        locale, _, rest = wanted.partition("/")
        if plugins.i18n and not plugins.i18n.has_folders and locale in plugins.i18n.locales[1:]:
            # The URL of a translation starts with its language.
            return self.find(f"index.{locale}.md", rest or ".")
        return None

    def moved_off_site(self, path: str) -> str | None:
        """The web address that mkdocs-redirects sends an old path to."""
        return new if _is_url(new := self._redirects.get(path, "")) else None

    def _follow(self, source: str, old: str) -> str | None:
        if (new := self._redirects.get(old)) is None:
            return None
        path = new.partition("#")[0]
        return old if _is_url(new) else self.find_file(source, path) or self._blog_pages.get(path)

    @cached_property
    def _blog_pages(self) -> dict[str, str]:
        from .blog import blog_pages

        blogs = (blog_pages(self._store, blog, self._pages) for blog in self._plugins.blogs)
        return {path: found for pages in blogs for path, found in pages.items()}

    def place_of_post(self, path: str) -> str:
        """The path that decides a page's URL. Only a blog post's is not its own."""
        return self._post_places.get(path, path)

    @cached_property
    def _post_places(self) -> dict[str, str]:
        return {found: place for place, found in self._blog_pages.items()}

    def has_tag_anchor(self, path: str, anchor: str) -> bool:
        """Whether the page lists the site's tags, and the anchor is that of one in use."""
        if path not in self._tag_anchors:
            listed = (self._list_anchors(tags) for tags in self._plugins.tags if self.lists_tags(tags, path))
            self._tag_anchors[path] = frozenset[str]().union(*listed)
        return anchor in self._tag_anchors[path]

    def lists_tags(self, tags: Tags, path: str) -> bool:
        directive = rf"<!--\s*{re.escape(tags.directive)}"
        return path == tags.listing_page or bool(re.search(directive, self._store.text(path)))

    def _list_anchors(self, tags: Tags) -> set[str]:
        names = {name for page in self._pages.values() for name in page.meta.tags}
        for path in self._pages:
            # As they are written, which a slug may depend on.
            written = self._store.typed_frontmatter(path).get(tags.name_property)
            names.update(map(str, written) if isinstance(written, list) else ())
        slugify, separator = make_slugifier(tags.slugs, False), tags.hierarchy_separator
        steps = [list(map(slugify, name.split(separator) if separator else [name])) for name in names]
        slugs = {separator.join(parts[: count + 1]) for parts in steps for count in range(len(parts))}
        return {tags.anchor_format.replace("{slug}", slug) for slug in slugs}


def _is_url(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))
