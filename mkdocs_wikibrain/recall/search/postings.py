"""How often a term occurs in each passage of a page."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache

from ..index.schema import IndexedPage, Passage

# By the index of each passage that has the term.
Counts = Mapping[int, int]

# A page with this many passages matches most queries, so it is inverted once. Any other is quicker to scan.
_LONG = 64


def make_counter(page: IndexedPage) -> Callable[[str], Counts]:
    if len(page.passages) >= _LONG:
        postings = _invert(page.passages)
        return lambda term: postings.get(term, {})
    texts = list(enumerate(passage.terms for passage in page.passages))

    def scan(term: str) -> Counts:
        # Looking for the bare term first is twice as fast, as every fourth character is a space.
        return {index: count for index, text in texts if term in text and (count := text.count(f" {term} "))}

    return scan


def count_pair(page: IndexedPage, pair: str, one: Counts, other: Counts) -> Counts:
    """`pair` is two terms as `join_terms` writes them, and `one` and `other` are their own counts."""
    return {index: count for index in one if index in other and (count := page.passages[index].terms.count(pair))}


# Keyed by content, so it outlasts an update of the index.
@lru_cache(maxsize=128)
def _invert(passages: tuple[Passage, ...]) -> dict[str, dict[int, int]]:
    postings: dict[str, dict[int, int]] = {}
    for index, passage in enumerate(passages):
        for term, count in Counter(passage.terms.split()).items():
            postings.setdefault(term, {})[index] = count
    return postings
