"""Preferring the pages that spell a name as the query does: `FAST_PATH` before "the path is fast"."""

import re
from collections.abc import Collection, Mapping

from msgspec import Struct

from ...wiki.wiki import Wiki
from ..index.analyzer import Analyzer, unescape
from ..index.schema import IndexedPage

_MAX_NAMES = 8
# What is left of the score of a page without the name, when the name is the whole query.
_WITHOUT = 0.1
# How far a page falls short with the name in another letter case, or only as part of a longer name.
_OTHER_CASE, _INSIDE = 0.7, 0.85
_WORD = re.compile(r"(?<![\w@$.-])(?:--?|[.@$])?\w{1,100}(?:(?:::|->|[-./:@=\\])\w{1,100}){0,20}", re.A)
_PLAIN = re.compile(r"[A-Z]?[a-z]*|\d+|[A-Z]")
_PROSE_LIKE = re.compile(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)+|[A-Z0-9][A-Za-z0-9]*")


class Name(Struct, frozen=True):
    """An identifier, flag, path, version or acronym in a query."""

    text: str
    # The share of the query that rests on it.
    share: float


def names_in(text: str, weights: Mapping[str, float], analyzer: Analyzer) -> list[Name]:
    total, names = sum(weights.values()), []
    for word in dict.fromkeys(_WORD.findall(text[:2000])) if total else ():
        if not _PLAIN.fullmatch(word):
            terms = dict.fromkeys(analyzer.terms(word) + analyzer.spellings(word))
            share = sum(weights.get(term, 0.0) for term in terms) / total
            # Hyphens and capitals are also ordinary prose, so they decide only when they are most of the query.
            names.append(Name(word, share**3 if _PROSE_LIKE.fullmatch(word) else share))
    return sorted((each for each in names if each.share > 0.1), key=lambda each: -each.share)[:_MAX_NAMES]


def spelling_factors(names: Collection[Name], wiki: Wiki, pages: Collection[IndexedPage]) -> dict[str, float]:
    """What each page's score is scaled by. A name that none of them spells changes nothing."""
    factors = {page.path: 1.0 for page in pages}
    if names:
        texts = {page.path: _searched_text(wiki, page) for page in pages}
        for name in names:
            shortfalls = {path: _shortfall(name.text, text) for path, text in texts.items()}
            least = min(shortfalls.values(), default=0.0)
            for path, shortfall in shortfalls.items():
                factors[path] *= 1 - name.share * (1 - _WITHOUT ** (shortfall - least))
    return factors


def _searched_text(wiki: Wiki, page: IndexedPage) -> str:
    meta = wiki.files[page.path].meta
    return unescape("\n".join([page.title, *meta.aliases, *meta.tags, page.summary, page.text]))


def _shortfall(name: str, text: str) -> float:
    """0 if the text has exactly this name, up to 1 if it does not have it at all."""
    if name in text and _has_whole(name, text):
        return 0.0
    if (lower := name.lower()) not in (lower_text := text.lower()):
        return 1.0
    return _OTHER_CASE if _has_whole(lower, lower_text) else _INSIDE


def _has_whole(name: str, text: str) -> bool:
    """`1.2.3` is whole in `v1.2.3`, but not in `1.2.30` or `1.2.3.4`; nor is `--force` in `--force-with-lease`."""
    before, after = (
        (r"(?<![\d.])", r"(?!\w|[-.]\d)") if name[0].isdigit() else (r"(?<![^\W_]|-)(?<!\w_)", r"(?!\w|-\w)")
    )
    # A pattern that starts with plain text is found many times faster, so what precedes it is checked afterwards.
    return bool(re.search(f"{re.escape(name)}(?<={before}.{{{len(name)}}}){after}", text, re.A))
