"""The ids that a page has on the built site, made by the site's own slugifier."""

import importlib
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from ..errors import WikibrainError
from ..pages.model import Heading, Page
from ..settings.site import Site
from ..settings.yaml_file import PythonName
from .names import loose

# The theme's, the tabs extension's, code line numbers and text fragments: none of them is in the Markdown.
_NOT_IN_SOURCE = re.compile(r"top$|__|:~:")


class Anchors:
    def __init__(self, site: Site) -> None:
        self._site = site

    def find(self, page: Page, anchor: str, by_name: bool) -> str | None:
        """The id that an anchor stands for. A wikilink may also name a heading or a `^block`."""
        body = page.body
        if anchor in body.html_ids or _NOT_IN_SOURCE.match(anchor):
            return anchor
        if anchor.startswith("^"):
            return anchor if anchor[1:] in body.block_ids else None
        ids = self.heading_ids(body.headings)
        if anchor in ids or (not self._site.is_mkdocs and anchor in _code_host_ids(body.headings)):
            return anchor
        return self.heading_named(page, anchor.rpartition("#")[2]) if by_name else None

    def heading_named(self, page: Page, name: str) -> str | None:
        key, headings = loose(name), page.body.headings
        for heading, anchor in zip(headings, self.heading_ids(headings), strict=True):
            if key and key in (loose(heading.text), loose(anchor)):
                return anchor
        return None

    def heading_ids(self, headings: tuple[Heading, ...]) -> list[str]:
        from markdown.extensions.toc import unique

        uses_attributes = self._site.heading_attributes
        explicit = [heading.explicit_id if uses_attributes else "" for heading in headings]
        taken, counters = set(filter(None, explicit)), dict[str, int]()
        texts = [heading.text if uses_attributes else heading.full_text or heading.text for heading in headings]
        return [own or unique(self._slugify(text), taken, counters) for own, text in zip(explicit, texts, strict=True)]

    @cached_property
    def _slugify(self) -> Callable[[str], str]:
        function: Any = self._site.slugify or PythonName("markdown.extensions.toc.slugify")
        if isinstance(named := function, PythonName):
            module, _, name = named.name.rpartition(".")
            try:
                function = getattr(importlib.import_module(module), name)
            except (ImportError, AttributeError, ValueError) as error:
                raise WikibrainError(f"toc's slugify, {named.name}, cannot be loaded: {error}") from None
            function = function if named.call_with is None else function(**named.call_with)
        return lru_cache(maxsize=None)(lambda text: str(function(text, self._site.slug_separator)))


def _code_host_ids(headings: tuple[Heading, ...]) -> set[str]:
    """The anchors of GitHub and GitLab, where a bare folder is read."""
    ids: set[str] = set()
    counts: dict[str, int] = {}
    for heading in headings:
        slug = re.sub(r"[^\w -]", "", heading.text.lower()).replace(" ", "-")
        counts[slug] = counts.get(slug, -1) + 1
        ids.add(f"{slug}-{counts[slug]}" if counts[slug] else slug)
    return ids
