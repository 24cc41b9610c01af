"""Rules about a page's size, and about copies."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, combinations

from ...pages.model import Page
from ...pages.sketch import estimate_similarity, hashes_in
from ...pages.tokenizer import count_tokens
from ...wiki.layout import is_index
from ...wiki.per_page import OnePage, per_page
from ...wiki.wiki import Wiki
from ..finding import Problem
from ..page_rule import on_each_page
from ..rule import rule

NEARLY_THE_SAME = 0.75
_COMPARED_WITH = 6


@rule("oversized", severity="warning", presets={"open": "off"})
@on_each_page
def oversized(page: OnePage) -> Iterator[Problem]:
    """A page over `max_page_tokens` (10,000).

    It never fits a bundle whole, so agents see it only in pieces. Transcripts and retired pages are exempt.
    The examples take `max_page_tokens: 20`.

    Bad:
        ==> development/everything.md
        DEPLOY: build, test, tag, push, migrate, restart, watch, announce
        ROLLBACK: stop, restore, migrate down, restart, watch, announce

    Good:
        ==> development/deploys.md
        DEPLOY: build, test, tag, push
    """
    limit = page.settings.max_page_tokens
    # A token is at least one byte, so a smaller page need not be counted.
    is_counted = page.size > limit and page.holds_knowledge and not (page.is_retired or page.place.transcript)
    if is_counted and (tokens := count_tokens(page.read_text())) > limit:
        yield Problem(page.path, 1, f"{tokens:,} tokens, over the limit of {limit:,}; split it by subject", "size")


@rule("duplicate-page", severity="warning", presets={"open": "off"}, unsafe_fix="duplicates.merge_duplicates")
def duplicate_page(wiki: Wiki, pages: Sequence[Page]) -> Iterator[Problem]:
    """Two pages in one scope with the same title, or with nearly the same text.

    One gets corrected and the other does not. Two clients may each have a page of the same title, and index
    pages may share theirs.

    Bad:
        ==> development/deploys.md
        # Deploying
        ==> development/releases.md
        # Deploying

    Good:
        ==> development/deploys.md
        # Deploying
        ==> development/releases.md
        # Release notes
    """
    for copy, (original, is_same_text) in duplicates(wiki, pages).items():
        what = "nearly the same text" if is_same_text else "the same title"
        message = f"{what} as {original}; merge them, or supersede one"
        yield Problem(copy, wiki.files[copy].line_of("title"), message, original)


def duplicates(wiki: Wiki, pages: Sequence[Page]) -> dict[str, tuple[str, bool]]:
    """For each copy among `pages`: the page that it repeats, and whether it repeats its text and not only its title."""
    compared = _select_alike(wiki, pages) if len(pages) < len(wiki.pages) else wiki.live
    by_title: dict[Hashable, list[str]] = defaultdict(list)
    by_text: dict[Hashable, list[str]] = defaultdict(list)
    for path, page in compared.items():
        if page.meta.title and not is_index(path):
            by_title[page.meta.title.casefold()].append(path)
    # Near copies almost surely agree on two of their smallest hashes, and other pages almost never do.
    smallest = {path: hashes_in(each) for path, each in _read_smallest_hashes(wiki, compared.values()).items()}
    shared = {each for each, count in Counter(chain.from_iterable(smallest.values())).items() if count > 1}
    for path, hashes in smallest.items():
        for pair in combinations(filter(shared.__contains__, hashes), 2):
            by_text[pair].append(path)
    found = {copy: (original, False) for copy, original in _pair_within_scope(wiki, by_title)}
    for copy, original in sorted(set(_pair_within_scope(wiki, by_text)), reverse=True):
        if estimate_similarity(wiki.files[copy].body.sketch, wiki.files[original].body.sketch) >= NEARLY_THE_SAME:
            found[copy] = original, True
    wanted = {page.path for page in pages}
    return {copy: each for copy, each in found.items() if copy in wanted}


def _select_alike(wiki: Wiki, pages: Sequence[Page]) -> dict[str, Page]:
    """The live pages that share their title, or one of their smallest hashes, with one of these."""
    live, titles = wiki.live, {page.meta.title.casefold() for page in pages if not is_index(page.path)}
    alike = {path for path, page in live.items() if page.meta.title.casefold() in titles} if titles else set()
    if hashes := {each for packed in _read_smallest_hashes(wiki, pages).values() for each in hashes_in(packed)}:
        smallest = _read_smallest_hashes(wiki, live.values())
        alike.update(path for path, packed in smallest.items() if not hashes.isdisjoint(hashes_in(packed)))
    return {path: live[path] for path in sorted(alike)}


@per_page(bytes)
def _read_smallest_hashes(page: OnePage) -> bytes:
    return page.body.sketch[:40]


def _pair_within_scope(wiki: Wiki, groups: dict[Hashable, list[str]]) -> Iterator[tuple[str, str]]:
    """(later, earlier) pairs that one reader can see together, with a client's or an imported page as the later one."""
    for group in [group for group in groups.values() if len(group) > 1]:
        earlier: dict[str | None, list[str]] = defaultdict(list)
        for path in sorted(group, key=lambda path: (wiki.place(path).client is not None, wiki.files[path].meta.prose)):
            client = wiki.place(path).client
            known = earlier[None] + earlier[client] if client else earlier[None]
            # The first is compared last, so that it is the one named.
            yield from ((path, other) for other in [*known[:0:-1][:_COMPARED_WITH], *known[:1]])
            earlier[client] = [*earlier[client][:1], *earlier[client][1:][-_COMPARED_WITH:], path]
