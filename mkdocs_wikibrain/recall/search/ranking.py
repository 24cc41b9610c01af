"""Ranking pages together with their passages."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from ...wiki.metrics.confidence import confidence
from ...wiki.wiki import Wiki
from ..index.analyzer import is_spelling
from ..index.schema import IndexedPage, join_terms
from .postings import Counts, count_pair, make_counter
from .query import Query
from .searcher import ScopedSearcher
from .spelling import spelling_factors

# BM25's parameters: term frequency saturation, and length normalisation.
_K1, _B = 1.2, 0.75
# Field boosts, relative to the body: for the title, an alias or a tag; and for a heading.
_NAME, _HEADING = 2.0, 1.5
_PASSAGE_LENGTH = 100
# The share of a page's score that its best passage decides.
_PASSAGE_SHARE = 0.4
_EXACT_TITLE = 1.5
_PRIORITY = {"high": 1.2, "medium": 1.0, "low": 0.8}
_STALE = 0.7
CANDIDATES = 30
_SPELLED = 10


class Match(Struct, gc=False):
    page: IndexedPage
    score: float
    # For each passage: its own score together with the page's, or 0 if it holds no term of the query.
    passages: list[float]
    # The query's key terms that the page contains.
    terms: list[str]
    is_named: bool
    # How often the whole page has each of the query's terms, if it has it.
    occurrences: dict[str, int]
    # The superseded page whose match this one inherits.
    replaces: str = ""


def page_weight(wiki: Wiki, path: str) -> float:
    """The factor by which priority, age and confidence scale a page's score. Usage never counts."""
    trust = confidence(wiki, path)
    weight = _PRIORITY[wiki.files[path].meta.priority] * (1.0 if trust is None else 0.7 + 0.35 * trust)
    return weight * _STALE if wiki.freshness.is_stale(path) else weight


def rank(
    wiki: Wiki, searcher: ScopedSearcher, query: Query, among: Collection[str] | None = None, limit: int = 0
) -> list[Match]:
    """Live pages of the scoped wiki, best first. tantivy picks the candidates, which are then scored in detail."""
    if not query.key_terms:
        return []
    matches: dict[str, Match] = {}
    pages = searcher.best_pages(query.weights, query.title_terms, among, min(limit, searcher.pages) + CANDIDATES)
    if query.names and (joints := {term: weight for term, weight in query.weights.items() if is_spelling(term)}):
        # One mention of a name must not be crowded out by pages that are full of its words.
        found = {page.path for page in pages}
        pages += [page for page in searcher.best_pages(joints, [], among, _SPELLED) if page.path not in found]
    spelled = spelling_factors(query.names, wiki, pages)
    for page in pages:
        match = score_page(page, query, searcher)
        if not match.terms:
            continue
        scale(match, spelled[page.path])
        if query.title_terms and join_terms(query.title_terms) in page.names:
            scale(match, _EXACT_TITLE)
        if page.path not in wiki.live:
            if not (replacement := wiki.replacement(page.path)) or replacement not in wiki.live:
                continue
            match = _inherit_score(match, score_page(searcher.page(replacement), query, searcher))
        scale(match, page_weight(wiki, match.page.path))
        if (previous := matches.get(match.page.path)) is None or previous.score < match.score:
            matches[match.page.path] = match
        matches[match.page.path].replaces = match.replaces or (previous.replaces if previous else "")
    return sort_matches(matches.values())


def sort_matches(matches: Collection[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: (-match.score, match.page.path))


def scale(match: Match, factor: float) -> None:
    if factor != 1:
        match.score *= factor
        match.passages = [score * factor for score in match.passages]


def _inherit_score(old: Match, new: Match) -> Match:
    if old.score > new.score:
        passages = [score * old.score / new.score for score in new.passages] if new.score else new.passages
        new = Match(new.page, old.score, passages, old.terms, old.is_named, new.occurrences)
    new.replaces = old.page.path
    return new


def score_page(page: IndexedPage, query: Query, searcher: ScopedSearcher) -> Match:
    heading_texts = [heading.terms for heading in page.headings]
    all_headings = "".join(heading_texts)
    page_norm = _K1 * (1 - _B + _B * page.length / searcher.mean_length)
    norms = [_K1 * (1 - _B + _B * passage.length / _PASSAGE_LENGTH) for passage in page.passages]
    own, matched = [0.0] * len(norms), set[int]()
    page_score, is_named = 0.0, False

    def add(needle: str, weight: float, in_passages: Counts) -> int:
        """Returns how often the page has it."""
        nonlocal page_score, is_named
        in_name, in_headings = page.name_terms.count(needle), all_headings.count(needle)
        in_body = sum(in_passages.values()) + page.summary_terms.count(needle)
        if not (in_body or in_name or in_headings):
            return 0
        frequency = in_body + _NAME * in_name + _HEADING * in_headings
        page_score += weight * frequency / (frequency + page_norm)
        counts: Mapping[int, float] = in_passages
        if in_headings:
            above = {index for index, text in enumerate(heading_texts) if needle in text}
            below = (index for index, passage in enumerate(page.passages) if not above.isdisjoint(passage.headings))
            counts = {**counts, **{index: counts.get(index, 0) + _HEADING for index in below}}
        matched.update(counts)
        if in_name:
            is_named = is_named or needle.strip() in query.key_terms
            counts = {index: counts.get(index, 0) + in_name for index in range(len(own))}
        for index, count in counts.items():
            own[index] += weight * count / (count + norms[index])
        return in_body + in_name + in_headings

    count_term, found, occurrences = make_counter(page), dict[str, Counts](), dict[str, int]()
    for term, weight in query.weights.items():
        if total := add(f" {term} ", weight, in_passages := count_term(term)):
            found[term], occurrences[term] = in_passages, total
    for one, other, pair, weight in query.pairs:
        if one in found and other in found:
            add(pair, weight, count_pair(page, pair, found[one], found[other]))
    shared = (1 - _PASSAGE_SHARE) * page_score
    passages = [shared + _PASSAGE_SHARE * score if index in matched else 0.0 for index, score in enumerate(own)]
    best = shared + _PASSAGE_SHARE * max(own, default=0.0)
    return Match(page, best, passages, [term for term in found if term in query.key_terms], is_named, occurrences)
