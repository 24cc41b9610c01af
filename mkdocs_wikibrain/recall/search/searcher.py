"""Querying the index within a scope.

tantivy's own statistics count every client's pages, and deleted ones too. Those given here count the live
documents of one scope, so a score tells nothing of another client and does not depend on the index's history.
"""

import math
from collections.abc import Collection, Iterable, Mapping

import msgspec
import tantivy
from tantivy import Occur, Query

from ...wiki.layout import Place
from ...wiki.scope import Scope
from ..index.analyzer import analyzer_for
from ..index.schema import IndexedPage
from ..index.term_weights import scores_for

_MAX_CACHED_PAGES = 12_000
_decode = msgspec.msgpack.Decoder(IndexedPage).decode


def partition_of(place: Place) -> str:
    """The index partition of a page. All pages of one partition have the same readers."""
    return f"client/{place.client}" if place.client else place.layer or "top"


def idf(pages: int, pages_with_term: int) -> float:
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
            if len(self._by_address) > _MAX_CACHED_PAGES:
                self._by_address, self._by_path = {}, {}
            page = _decode(self.tantivy.doc(address)["page"][0])
            self._by_address[key] = self._by_path[page.path] = page
        return page


class ScopedSearcher:
    def __init__(self, searcher: Searcher, scope: Scope) -> None:
        self._searcher, self.analyzer, self.page = searcher, searcher.analyzer, searcher.page
        partitions = ["top", *scope.layers, *(f"client/{client}" for client in scope.clients)]
        totals = [searcher.totals[partition] for partition in partitions if partition in searcher.totals]
        self.pages: int = sum(count for count, _ in totals)
        self.mean_length = max(1.0, sum(length for _, length in totals) / max(1, self.pages))
        # For so few values a union of terms is several times faster than a set, and no filter is faster still.
        union = Query.boolean_query([(Occur.Should, self._term(each, "partition")) for each in partitions])
        self._filters = [] if searcher.totals.keys() <= set(partitions) else [union]
        self._frequencies: dict[str, int] = {}

    def pages_with(self, term: str) -> int:
        index = self._searcher.tantivy
        if term not in self._frequencies and index.doc_freq("terms", term):
            query = Query.const_score_query(_restrict(self._term(term), self._filters), 0.0)
            self._frequencies[term] = index.search(query, 1).count  # type: ignore[attr-defined]
        return self._frequencies.get(term, 0)

    def best_pages(
        self, weights: Mapping[str, float], title_terms: list[str], among: Collection[str] | None, count: int
    ) -> list[IndexedPage]:
        """The pages with the highest indexed term weights. Ties are broken by a hash of the path."""
        index = self._searcher.tantivy
        clauses = [
            (Occur.Should, Query.const_score_query(self._term(graded_term), score))
            for graded_term, score in scores_for(weights, title_terms)
        ]
        paths = [] if among is None else [Query.term_set_query(self._searcher.schema, "path", list(among))]
        query = _restrict(Query.boolean_query(clauses), [*self._filters, *paths])
        limit = 4 * count
        # Widen the search until it includes every page that ties for last place.
        while len(hits := index.search(query, limit, count=False).hits) == limit and hits[-1][0] == hits[count - 1][0]:
            limit *= 16
        tiebreaks = index.fast_field_values("tiebreak", [address for _, address in hits])
        ordered = sorted(zip(hits, tiebreaks, strict=True), key=lambda each: (-each[0][0], each[1]))
        return [self._searcher.page_at(address) for (_, address), _ in ordered[:count]]

    def _term(self, term: str, field: str = "terms") -> Query:
        return Query.term_query(self._searcher.schema, field, term, index_option="basic")


def _restrict(query: Query, filters: Iterable[Query]) -> Query:
    """The matches that pass every filter, with the same scores."""
    parts = [query, *(Query.const_score_query(each, 0.0) for each in filters)]
    return Query.boolean_query([(Occur.Must, part) for part in parts])
