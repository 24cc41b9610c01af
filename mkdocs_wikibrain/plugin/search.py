"""Giving the site's search its own version of each page, which no other plugin sees."""

from collections.abc import Callable
from copy import copy
from functools import partial

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from ..render.search_text import rewrite_for_search


def adapt_search(config: MkDocsConfig, status_of: Callable[[Page], str]) -> None:
    """MkDocs' search plugin and Material's both make a new `search_index` for each build."""

    def add_entry(add: Callable[[Page], None], page: Page) -> None:
        indexed = copy(page)
        indexed.content = rewrite_for_search(page.content or "", page.title or "", status_of(page))
        add(indexed)

    for plugin in config.plugins.values():
        index = getattr(plugin, "search_index", None)
        if index is not None and (add := getattr(type(index), "add_entry_from_context", None)):
            index.add_entry_from_context = partial(add_entry, partial(add, index))
