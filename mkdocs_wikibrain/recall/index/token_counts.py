"""The token counts of an indexed page.

Loading the tokenizer's vocabulary takes as long as the rest of a hook. So the hook indexes a changed page without
counts, and they are added when a search first finds the page.
"""

import hashlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ...pages.tokenizer import count_each
from ...state.cache import read_cache, write_cache
from .schema import IndexedPage

_MAX_PAGES = 500


def count_page(page: IndexedPage) -> IndexedPage:
    return _fill_in(page, count_each(_list_texts(page)))


class LateCounts:
    def __init__(self, cache_dir: Path) -> None:
        self._file = cache_dir / "late-counts"
        self._counted: dict[IndexedPage, IndexedPage] = {}

    def complete(self, page: IndexedPage) -> IndexedPage:
        # No citation is empty.
        if page.citation_tokens:
            return page
        if page not in self._counted:
            texts = _list_texts(page)
            known: dict[bytes, list[int]] = read_cache(self._file, dict[bytes, list[int]]) or {}
            if (key := hashlib.sha256(msgspec.msgpack.encode(texts)).digest()) not in known:
                known[key] = count_each(texts)
                write_cache(self._file, dict(list(known.items())[-_MAX_PAGES:]))
            self._counted[page] = _fill_in(page, known[key])
        return self._counted[page]


def _list_texts(page: IndexedPage) -> list[str]:
    return [page.citation, page.text, *map(page.text_of, page.passages), *(each.text for each in page.headings)]


def _fill_in(page: IndexedPage, counts: Iterable[int]) -> IndexedPage:
    """`counts` are in the order of `_list_texts`."""
    remaining = iter(counts)
    citation_tokens, tokens = islice(remaining, 2)
    passages = tuple([replace(each, tokens=next(remaining)) for each in page.passages])
    headings = tuple([replace(each, tokens=next(remaining)) for each in page.headings])
    return replace(page, citation_tokens=citation_tokens, tokens=tokens, passages=passages, headings=headings)
