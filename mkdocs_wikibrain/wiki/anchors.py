"""The ids that a page has on the built site, made by the site's own slugifier."""

import importlib
import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from ..errors import WikibrainError
from ..pages.model import Heading, Page
from ..settings.site import Site, Slugs
from ..settings.yaml_file import PythonName
from .names import loose

# The theme's, the tabs extension's, code line numbers and text fragments: none of them is in the Markdown.
_NOT_IN_SOURCE = re.compile(r"top$|__|:~:")
_ICON = re.compile(r"(?<!\w):[a-z0-9_+-]+:(?!\w)")


class Anchors:
    def __init__(self, site: Site) -> None:
        self._site = site
        # Both by the hash of a page's bytes.
        self._ids: dict[str, frozenset[str]] = {}
        self._names: dict[str, dict[str, str]] = {}

    def find(self, page: Page, anchor: str, by_name: bool) -> str | None:
        """The id that an anchor stands for. A wikilink may also name a heading or a `^block`."""
        if _NOT_IN_SOURCE.match(anchor) or anchor in self.ids(page):
            return anchor
        if anchor.startswith("^"):
            return None
        name = anchor.rpartition("#")[2]
        if by_name and (named := self.heading_named(page, name)):
            return named
        if page.body.is_partly_generated:
            return self._heading_slug(name) if by_name and " " in name else anchor
        return None

    def ids(self, page: Page) -> frozenset[str]:
        """Every id that the page's own text makes."""
        if page.sha256 not in self._ids:
            body = page.body
            headings = self.heading_ids(body.headings)
            ids = {*headings, *body.html_ids, *(f"^{name}" for name in body.block_ids)}
            if not self._site.is_mkdocs:
                ids |= _code_host_ids(body.headings)
            elif self._site.tab_slugs.slugify:
                ids.update(self._tab_ids(page, headings, set(ids)))
            self._ids[page.sha256] = frozenset(ids)
        return self._ids[page.sha256]

    def heading_named(self, page: Page, name: str) -> str | None:
        if page.sha256 not in self._names:
            pairs = list(zip(page.body.headings, self.heading_ids(page.body.headings), strict=True))
            self._names[page.sha256] = {
                key: anchor
                for heading, anchor in reversed(pairs)
                for key in (loose(heading.text), loose(anchor))
                if key
            }
        return self._names[page.sha256].get(loose(name))

    def heading_ids(self, headings: tuple[Heading, ...]) -> list[str]:
        from markdown.extensions.toc import unique

        uses_attributes = self._site.heading_attributes
        explicit = [heading.explicit_id if uses_attributes else "" for heading in headings]
        taken, counters = set(filter(None, explicit)), dict[str, int]()
        texts = [heading.text if uses_attributes else heading.full_text or heading.text for heading in headings]
        pairs = zip(explicit, texts, strict=True)
        return [own or unique(self._heading_slug(text), taken, counters) for own, text in pairs]

    def _tab_ids(self, page: Page, heading_ids: list[str], taken: set[str]) -> list[str]:
        from markdown.extensions.toc import unique

        slugs, heading_lines = self._site.tab_slugs, [heading.line for heading in page.body.headings]
        ids, counters = [], dict[str, int]()
        for line, label in page.body.tabs:
            above = bisect_left(heading_lines, line) if slugs.under_heading else 0
            prefix = heading_ids[above - 1] + slugs.separator if above else ""
            ids.append(unique(prefix[:500] + self._tab_slug(label), taken, counters))
        return ids

    @cached_property
    def _heading_slug(self) -> Callable[[str], str]:
        return _slugifier(self._site.heading_slugs, self._site.has_icons)

    @cached_property
    def _tab_slug(self) -> Callable[[str], str]:
        return _slugifier(self._site.tab_slugs, self._site.has_icons)


def _slugifier(slugs: Slugs, has_icons: bool) -> Callable[[str], str]:
    function: Any = slugs.slugify or PythonName("markdown.extensions.toc.slugify")
    try:
        if isinstance(named := function, PythonName):
            module, _, name = named.name.rpartition(".")
            function = getattr(importlib.import_module(module), name)
            function = function if named.call_with is None else function(**named.call_with)
        function("a", slugs.separator)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise WikibrainError(f"markdown_extensions: the slugify option cannot be used: {error}") from None

    @cache
    def slugify(text: str) -> str:
        return str(function(" ".join(_ICON.sub("", text).split()) if has_icons else text, slugs.separator))

    return slugify


def _code_host_ids(headings: tuple[Heading, ...]) -> set[str]:
    """The anchors of GitHub and GitLab, where a bare folder is read."""
    ids: set[str] = set()
    counts: dict[str, int] = {}
    for heading in headings:
        slug = re.sub(r"[^\w -]", "", heading.text.lower()).replace(" ", "-")
        counts[slug] = counts.get(slug, -1) + 1
        ids.add(f"{slug}-{counts[slug]}" if counts[slug] else slug)
    return ids
