"""Search results: pages, each with its matching lines."""

from msgspec import Struct

from ...pages.text import one_line
from ...wiki.wiki import Wiki
from ..listing import Filters
from .query import Query, read_query
from .ranking import Match, rank
from .searcher import ScopedSearcher

_LINES = 3
_LINE_LENGTH = 240


class MatchingLine(Struct, frozen=True):
    line: int
    text: str


class Hit(Struct, frozen=True):
    path: str
    title: str
    score: float
    snippet: str
    lines: list[MatchingLine]
    stale: bool
    # A superseded page that matched, and that this one replaces.
    replaces: str | None


def search(wiki: Wiki, searcher: ScopedSearcher, text: str, filters: Filters, limit: int) -> list[Hit]:
    query = read_query(text, searcher, wiki.settings.synonyms)
    among = None
    if filters != Filters():
        among = {path for path in wiki.live if filters.admit(wiki, path)}
        among |= {path for path in wiki.pages.keys() - wiki.live.keys() if wiki.replacement(path) in among}
    hits = []
    for match in rank(wiki, searcher, query, among, limit)[:limit]:
        path, lines = match.page.path, _matching_lines(match, query, searcher)
        lines = _with_raw_line(wiki, path, lines, query, searcher)
        snippet = "\n".join(each.text for each in lines) or match.page.summary
        snippet = snippet or one_line(match.page.text[: 2 * _LINE_LENGTH], _LINE_LENGTH)
        score = float(f"{match.score:.4g}")
        hits.append(
            Hit(path, match.page.title, score, snippet, lines, wiki.freshness.is_stale(path), match.replaces or None)
        )
    return hits


def _matching_lines(match: Match, query: Query, searcher: ScopedSearcher) -> list[MatchingLine]:
    page, scored = match.page, {}
    for score, index in sorted(((-score, index) for index, score in enumerate(match.passages) if score))[:_LINES]:
        passage = page.passages[index]
        # From the end of the passage before, to take in the headings between them.
        start = page.passages[index - 1].end if index else 0
        for number, line in enumerate(page.text[start : passage.end].split("\n"), page.text.count("\n", 0, start)):
            if weight := _weight(line, query, searcher):
                scored[number] = (-weight, score, number, line)
    best = sorted(sorted(scored.values())[:_LINES], key=lambda each: each[2])
    return [MatchingLine(max(1, page.file_line(number)), _excerpt(line, query, searcher)) for *_, number, line in best]


def _with_raw_line(
    wiki: Wiki, path: str, lines: list[MatchingLine], query: Query, searcher: ScopedSearcher
) -> list[MatchingLine]:
    """For an ingested source, its best sentence comes first if the page has none as good."""
    from ..index.raw_sources import find_raw_lines, read_raw_source

    number, text = read_raw_source(wiki, path)
    if not text:
        return lines
    best = max(find_raw_lines(text, query.key_terms), key=lambda each: _weight(each, query, searcher), default="")
    if _weight(best, query, searcher) <= max((_weight(each.text, query, searcher) for each in lines), default=0):
        return lines
    return [MatchingLine(number, _excerpt(best, query, searcher)), *lines][:_LINES]


def _weight(text: str, query: Query, searcher: ScopedSearcher) -> float:
    terms = {*searcher.analyzer.terms(text), *searcher.analyzer.spellings(text)}
    return sum(weight for term, weight in query.weights.items() if term in terms)


def _excerpt(line: str, query: Query, searcher: ScopedSearcher) -> str:
    if len(line := one_line(line)) <= _LINE_LENGTH:
        return line
    starts = range(0, min(len(line), 20_000) - _LINE_LENGTH // 2, _LINE_LENGTH // 2)
    start = max(starts, key=lambda at: _weight(line[at : at + _LINE_LENGTH], query, searcher))
    end = start + _LINE_LENGTH
    return f"{'…' if start > 0 else ''}{line[start:end].strip()}{'…' if end < len(line) else ''}"
