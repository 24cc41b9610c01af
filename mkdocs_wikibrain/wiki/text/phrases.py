"""Finding many phrases in the prose of many pages.

What was found is cached, so a later run reads only the pages that changed, unless there are new phrases.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Collection, Sequence
from functools import cached_property

import msgspec
from msgspec import Struct

from ...pages.keywords import Keywords
from ...pages.model import Page
from ...pages.text import CJK
from ...state.cache import read_cache, write_cache
from ...workers.batches import in_batches
from ..scope import cache_key
from ..wiki import Wiki

_INSIDE_A_WORD = re.compile(rf"(?<=[^\W{CJK}])(?=[^\W{CJK}])")
# An index's entry repeats the summary of the page that it lists.
_HEADING_OR_ENTRY = re.compile(r"#|[-*+] \[(?![ xX]\])")
_CONTEXT = 24
_MOST_FOR_A_PHRASE = 20
# Below this many pages, searching them again is quicker than writing the cache.
_WORTH_SAVING = 20


class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    phrase: str
    line: int
    before: str
    written: str
    after: str


# For each page: the hash of the text that was searched, and what it holds.
_ByPage = dict[str, tuple[str, list[Occurrence]]]


class _Found(Struct):
    phrases: set[str] = set()
    by_page: _ByPage = {}


def fold_case(text: str) -> str:
    """As phrases are compared. The length stays the same, which `lower` alone does not ensure for İ."""
    return text.replace("İ", "i").lower().replace("\n", " ").replace("’", "'")


def find_phrases(
    wiki: Wiki, purpose: str, phrases: Collection[str], as_mentions: bool = False
) -> dict[str, list[Occurrence]]:
    """Where the live pages have each folded phrase as whole words, outside code, links and frontmatter.

    `as_mentions` gives only a phrase's first place in a page, and none where a link would not be put.
    """
    if not phrases:
        return {}
    cache_file = wiki.project.cache_dir / f"phrases-{purpose}-{cache_key(wiki.scope)}"
    known = read_cache(cache_file, _Found) or _Found()
    wanted, live = set(phrases), wiki.live
    by_page = {path: each for path, each in known.by_page.items() if path in live and each[0] == live[path].sha256}
    changed, has_other_phrases = [path for path in live if path not in by_page], wanted != known.phrases
    if has_other_phrases:
        added = PhraseFinder(wanted - known.phrases, as_mentions).search(wiki, list(by_page))
        for path, (sha256, occurrences) in by_page.items():
            both = [each for each in occurrences if each.phrase in wanted] + added.get(path, ("", []))[1]
            by_page[path] = sha256, sorted(both, key=lambda each: (each.line, each.phrase))
    by_page |= PhraseFinder(wanted, as_mentions).search(wiki, changed)
    if has_other_phrases or len(changed) >= _WORTH_SAVING:
        write_cache(cache_file, _Found(wanted, by_page))
    return {path: occurrences for path in live if (occurrences := by_page[path][1])}


class PhraseFinder:
    def __init__(self, phrases: set[str], as_mentions: bool) -> None:
        self.phrases = sorted(phrases)
        self._as_mentions = as_mentions
        self._most = 1 if as_mentions else _MOST_FOR_A_PHRASE

    @cached_property
    def _automaton(self) -> Keywords[str]:
        return Keywords(self.phrases)

    def search(self, wiki: Wiki, paths: list[str]) -> _ByPage:
        def packed(batch: Sequence[str]) -> bytes:
            texts = {path: wiki.store.text_and_hash(path) for path in batch}
            found = {path: (sha256, self.find(wiki.files[path], text)) for path, (text, sha256) in texts.items()}
            return msgspec.msgpack.encode(found)

        batches = in_batches("Looking for names", packed, paths if self.phrases else [])
        return {path: each for batch in batches for path, each in msgspec.msgpack.decode(batch, type=_ByPage).items()}

    def find(self, page: Page, text: str) -> list[Occurrence]:
        matches = self._automaton.find(fold_case(text))
        hidden = array("I", page.body.not_prose) if matches else array("I")
        counts: dict[int, int] = {}
        found = []
        for index, start, end in matches:
            # The offsets are starts and ends in turn, so an odd position is inside a span.
            if counts.get(index, 0) >= self._most or bisect_right(hidden, start) % 2:
                continue
            if self._as_mentions and _HEADING_OR_ENTRY.match(text, text.rfind("\n", 0, start) + 1):
                continue
            if _is_edge(text, start) and _is_edge(text, end):
                counts[index] = counts.get(index, 0) + 1
                before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
                found.append(
                    Occurrence(self.phrases[index], text.count("\n", 0, start) + 1, before, text[start:end], after)
                )
        return sorted(found, key=lambda each: (each.line, each.phrase))


def _is_edge(text: str, at: int) -> bool:
    return not _INSIDE_A_WORD.match(text, at)
