"""How often a term occurs in each passage of a page."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial

from ..index.schema import IndexedPage, Passage

# By the index of each passage that has the term.
Counts = Mapping[int, int]

# A page with this many passages matches most queries. Any other is always scanned.
_LONG = 64
# Inverting a page takes about as long as this many scans of it, which a process that answers one task seldom reaches.
_SCANS_BEFORE_INVERTING = 50


def make_counter(page: IndexedPage) -> Callable[[str], Counts]:
    return _make_long_counter(page.passages) if len(page.passages) >= _LONG else _make_scanner(page.passages)


def count_pair(page: IndexedPage, pair: str, one: Counts, other: Counts) -> Counts:
    """`pair` is two terms as `join_terms` writes them, and `one` and `other` are their own counts."""
    return {index: count for index in one if index in other and (count := page.passages[index].terms.count(pair))}


def _make_scanner(passages: tuple[Passage, ...]) -> Callable[[str], Counts]:
    texts = list(enumerate(passage.terms for passage in passages))

    def scan(term: str) -> Counts:
        # Looking for the bare term first is twice as fast, as every fourth character is a space.
        return {index: count for index, text in texts if term in text and (count := text.count(f" {term} "))}

    return scan


# Keyed by content, so it outlasts an update of the index.
@lru_cache(maxsize=128)
def _make_long_counter(passages: tuple[Passage, ...]) -> Callable[[str], Counts]:
    scan, postings, asked = _make_scanner(passages), cache(partial(_invert, passages)), itertools.count()
    return lambda term: scan(term) if next(asked) < _SCANS_BEFORE_INVERTING else postings().get(term, {})


def _invert(passages: tuple[Passage, ...]) -> dict[str, dict[int, int]]:
    postings: dict[str, dict[int, int]] = {}
    for index, passage in enumerate(passages):
        for term, count in Counter(passage.terms.split()).items():
            postings.setdefault(term, {})[index] = count
    return postings
