"""A task or a query as weighted terms."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from msgspec import Struct

from ..errors import WikibrainError
from .indexed import spaced
from .searcher import ScopedSearcher, rarity

MAX_BYTES = 100 * 1024
# Of a long task, the rarest words say what it is about.
_MOST_TERMS = 40
_MOST_DISTINCT = 400
_SYNONYM = 0.8
_ADJACENT = 0.25
# One Chinese, Japanese or Korean character says less than the pairs that it is in.
_CHARACTER = 0.5


class Query(Struct, frozen=True):
    # Only terms that some page in the scope holds.
    weights: dict[str, float]
    # What to count in a passage's terms, and the weight of each: single terms, then pairs that stood side by side.
    needles: list[tuple[str, float]]
    pairs: list[tuple[str, str, str, float]]
    # The weight of all that was asked, found or not.
    total: float
    spelled: str


def check_length(text: str) -> None:
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise WikibrainError("the task or query is past the limit of 100 KB; give its essence")


def read_query(text: str, searcher: ScopedSearcher, synonyms: Mapping[str, tuple[str, ...]]) -> Query:
    terms = searcher.analyzer.query_terms(text)
    emphasis = {
        term: min(count, 4) ** 0.5 * (_CHARACTER if is_character(term) else 1)
        for term, count in Counter(terms).most_common(_MOST_DISTINCT)
    }
    asked = {term: each * rarity(searcher.pages, searcher.pages_with(term)) for term, each in emphasis.items()}
    weights = {term: weight for term, weight in asked.items() if searcher.pages_with(term)}
    for term in _synonyms_of(spaced(terms), searcher, synonyms):
        if term not in weights and (count := searcher.pages_with(term)):
            weights[term] = _SYNONYM * rarity(searcher.pages, count)
    weights = dict(sorted(weights.items(), key=lambda each: (-each[1], each[0]))[:_MOST_TERMS])
    pairs = [
        (f" {one} ", f" {other} ", f" {one}  {other} ", _ADJACENT * (weights[one] + weights[other]) / 2)
        for one, other in dict.fromkeys(pairwise(terms))
        if one in weights and other in weights and one < "\u3040"
    ]
    needles = [(f" {term} ", weight) for term, weight in weights.items()]
    return Query(
        weights, needles, pairs[:_MOST_TERMS], sum(asked.values()), spaced(searcher.analyzer.terms(text[:300]))
    )


def is_character(term: str) -> bool:
    return len(term) == 1 and term >= "\u3040"


def _synonyms_of(asked: str, searcher: ScopedSearcher, synonyms: Mapping[str, tuple[str, ...]]) -> list[str]:
    found = []
    for name, others in synonyms.items():
        group = [terms for phrase in (name, *others) if (terms := searcher.analyzer.query_terms(phrase))]
        if any(spaced(terms) in asked for terms in group):
            found += [term for terms in group for term in terms]
    return found
