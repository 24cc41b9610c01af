"""Asking the index, within a scope.

tantivy's own statistics count every client's pages, and deleted ones too. Those given here count the live
documents of one scope, so a score tells nothing of another client and does not depend on the index's history.
"""

import math
from collections.abc import Collection, Iterator, Mapping

import msgspec
import tantivy
from tantivy import Occur, Query

from ..wiki.layout import Place
from ..wiki.scope import Scope
from .indexed import IndexedPage
from .terms import analyzer_for

_REMEMBERED_PAGES = 12_000
_decode = msgspec.msgpack.Decoder(IndexedPage).decode


def zone_of(place: Place) -> str:
    """Pages of one zone have the same readers."""
    return f"client/{place.client}" if place.client else place.layer or "top"


def rarity(pages: int, pages_with_term: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (pages - pages_with_term + 0.5) / (pages_with_term + 0.5))


class Searcher:
    def __init__(self, index: tantivy.Index, totals: Mapping[str, tuple[int, int]], language: str) -> None:
        self.schema, self.tantivy, self.totals = index.schema, index.searcher(), totals
        self.analyzer = analyzer_for(language)
        self._by_address: dict[tuple[int, int], IndexedPage] = {}
        self._by_path: dict[str, IndexedPage] = {}
        self._scoped: dict[Scope, ScopedSearcher] = {}

    def within(self, scope: Scope) -> "ScopedSearcher":
        if scope not in self._scoped:
            self._scoped[scope] = ScopedSearcher(self, scope)
        return self._scoped[scope]

    def page(self, path: str) -> IndexedPage:
        if page := self._by_path.get(path):
            return page
        ((_, address),) = self.tantivy.search(Query.term_query(self.schema, "path", path), 1, count=False).hits
        return self.page_at(address)

    def page_at(self, address: tantivy.DocAddress) -> IndexedPage:
        key = (address.segment_ord, address.doc)
        if (page := self._by_address.get(key)) is None:
            if len(self._by_address) > _REMEMBERED_PAGES:
                self._by_address, self._by_path = {}, {}
            page = _decode(self.tantivy.doc(address)["page"][0])
            self._by_address[key] = self._by_path[page.path] = page
        return page


class ScopedSearcher:
    def __init__(self, searcher: Searcher, scope: Scope) -> None:
        self._searcher, self.analyzer, self.page = searcher, searcher.analyzer, searcher.page
        zones = ["top", *scope.layers, *(f"client/{client}" for client in scope.clients)]
        totals = [searcher.totals[zone] for zone in zones if zone in searcher.totals]
        self.pages = sum(count for count, _ in totals)
        self.mean_length = max(1.0, sum(length for _, length in totals) / max(1, self.pages))
        self._only = self._one_of("zone", zones)
        self._frequencies: dict[str, int] = {}

    def pages_with(self, term: str) -> int:
        if (count := self._frequencies.get(term)) is None:
            query = Query.boolean_query([(Occur.Must, self._term(term)), (Occur.Must, self._only)])
            count = self._searcher.tantivy.search(query, 1).count  # type: ignore[attr-defined]
            if count:
                self._frequencies[term] = count
        return count

    def best_pages(
        self, weights: Mapping[str, float], among: Collection[str] | None, at_once: int
    ) -> Iterator[IndexedPage]:
        """The pages that hold any of the terms, by tantivy's BM25 with these weights in place of its own."""
        index = self._searcher.tantivy
        everything = max(index.num_docs, 1)
        clauses = []
        for term, weight in weights.items():
            its_own = rarity(everything, min(everything, index.doc_freq("terms", term)))
            clauses.append((Occur.Should, Query.boost_query(self._term(term), weight / max(its_own, 0.01))))
        parts = [Query.boolean_query(clauses), self._only, *([] if among is None else [self._one_of("path", among)])]
        query = Query.boolean_query([(Occur.Must, part) for part in parts])
        offset = 0
        while hits := index.search(query, at_once, count=False, offset=offset).hits:
            yield from (self._searcher.page_at(address) for _, address in hits)
            offset, at_once = offset + at_once, at_once * 4

    def _term(self, term: str) -> Query:
        return Query.term_query(self._searcher.schema, "terms", term, index_option="freq")

    def _one_of(self, field: str, values: Collection[str]) -> Query:
        return Query.const_score_query(Query.term_set_query(self._searcher.schema, field, list(values)), 0.0)
