"""A task or a query as weighted terms."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from msgspec import Struct

from ...errors import WikibrainError
from ..index.analyzer import Analyzer, is_cjk_character, lone_cjk_characters
from ..index.schema import join_terms
from .searcher import ScopedSearcher, idf
from .spelling import Name, names_in

MAX_BYTES = 100 * 1024
# A long task is cut to this many of its rarest terms.
_MAX_TERMS = 64
_SYNONYM = 0.8
_ADJACENT = 0.25
# One Chinese, Japanese or Korean character says less than the pairs that it is in.
_CHARACTER = 0.5
# The punctuation of a name, on top of its words.
_SPELLING = 0.3


class Query(Struct, frozen=True):
    # Only terms that some page in the scope holds.
    weights: dict[str, float]
    # Two terms that stood side by side, both as a passage would have them, and the weight of that.
    pairs: list[tuple[str, str, str, float]]
    # The terms that make a page a match. A character of a longer word only adds to a match's score.
    key_terms: frozenset[str]
    # The total weight of the query, including terms that no page has.
    total: float
    # The query's terms in order, for matching a title exactly. Empty if it is too long to be a title.
    title_terms: list[str]
    text: str
    # Every term in order, without synonyms or spellings.
    terms: list[str]
    names: list[Name]


def check_length(text: str) -> None:
    if len(text) > MAX_BYTES or len(text.encode(errors="replace")) > MAX_BYTES:
        raise WikibrainError("the task or query is past the limit of 100 KB; give its essence")


def read_query(text: str, searcher: ScopedSearcher, synonyms: Mapping[str, tuple[str, ...]]) -> Query:
    terms = searcher.analyzer.query_terms(text)
    emphasis = {
        term: min(count, 4) ** 0.5 * (_CHARACTER if is_cjk_character(term) else 1)
        for term, count in Counter(terms).items()
    }
    asked = {term: each * idf(searcher.pages, searcher.pages_with(term)) for term, each in emphasis.items()}
    weights = {term: weight for term, weight in asked.items() if searcher.pages_with(term)}
    # A word that no page has counts half: it may be the task's subject, or only small talk.
    total = (sum(asked.values()) + sum(weights.values())) / 2
    for term in _find_synonyms(join_terms(terms), searcher, synonyms):
        if term not in weights and (count := searcher.pages_with(term)):
            weights[term] = _SYNONYM * idf(searcher.pages, count)
    for term in searcher.analyzer.spellings(text):
        if count := searcher.pages_with(term):
            weights[term] = _SPELLING * idf(searcher.pages, count)
    weights = dict(sorted(weights.items(), key=lambda each: (-each[1], each[0]))[:_MAX_TERMS])
    pairs = [
        (one, other, join_terms([one, other]), _ADJACENT * (weights[one] + weights[other]) / 2)
        for one, other in dict.fromkeys(pairwise(terms))
        if one in weights and other in weights and one < "\u3040"
    ]
    lone = lone_cjk_characters(" ".join([text, *synonyms, *(each for group in synonyms.values() for each in group)]))
    key_terms = frozenset(term for term in weights if not is_cjk_character(term) or term in lone)
    title_terms = searcher.analyzer.terms(text) if len(text) <= 300 else []
    names = names_in(text, weights, searcher.analyzer)
    return Query(weights, pairs[:_MAX_TERMS], key_terms, total, title_terms, text, terms, names)


def original_words(query: Query, analyzer: Analyzer) -> dict[str, str]:
    """The word behind each term, so that a reason says "charged" and not its stem."""
    words = dict.fromkeys(re.findall(r"[^\W_]+(?:\+\+|#)?", query.text[:2000]))
    return {term: word for word in reversed(words) for term in analyzer.terms(word) if term < "\u3040"}


def _find_synonyms(asked: str, searcher: ScopedSearcher, synonyms: Mapping[str, tuple[str, ...]]) -> list[str]:
    found = []
    for name, others in synonyms.items():
        group = [terms for phrase in (name, *others) if (terms := searcher.analyzer.query_terms(phrase))]
        if any(join_terms(terms) in asked for terms in group):
            found += [term for terms in group for term in terms]
    return found
