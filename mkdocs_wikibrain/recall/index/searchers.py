"""Searchers that make up for what the hook, in its hurry, left out of the index."""

from collections.abc import Mapping

import tantivy

from ...settings.project import Project
from ...wiki.wiki import Wiki
from ..search.searcher import Searcher
from .schema import IndexedPage
from .token_counts import LateCounts, count_page

Totals = Mapping[str, tuple[int, int]]


class CountingSearcher(Searcher):
    """Each page that it gives has its token counts."""

    def __init__(self, index: tantivy.Index, totals: Totals, project: Project) -> None:
        index.config_reader("manual")
        super().__init__(index, totals, project.settings.language)
        self._counts = LateCounts(project.cache_dir)

    def page(self, path: str) -> IndexedPage:
        return self._counts.complete(super().page(path))

    def page_at(self, address: tantivy.DocAddress) -> IndexedPage:
        return self._counts.complete(super().page_at(address))


class PartialSearcher(CountingSearcher):
    """It does not find the postponed pages, but can still give one that is asked for by its path."""

    def __init__(self, index: tantivy.Index, totals: Totals, wiki: Wiki, postponed: set[str]) -> None:
        super().__init__(index, totals, wiki.project)
        self._wiki, self._postponed = wiki, postponed

    def page(self, path: str) -> IndexedPage:
        if path in self._postponed and path not in self._by_path:
            from .passages import indexed_page
            from .sources import prepare_source

            source = prepare_source(self._wiki, path, self._wiki.store.text(path))
            self._by_path[path] = count_page(indexed_page(source, self.analyzer))
        return super().page(path)
