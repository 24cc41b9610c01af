"""Finding many phrases in the prose of many pages.

What was found is cached, so a later run reads only the pages that changed, unless there are new phrases.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property

from ahocorasick_rs import AhoCorasick
from msgspec import Struct

from ..pages.model import Page
from ..pages.text import CJK
from ..state.cache import read_cache, write_cache
from .wiki import Wiki

_INSIDE_A_WORD = re.compile(rf"(?<=[^\W{CJK}])(?=[^\W{CJK}])")
# An index's entry repeats the summary of the page that it lists.
_HEADING_OR_ENTRY = re.compile(r"#|[-*+] \[(?![ xX]\])")
_CONTEXT = 24
_MOST_FOR_A_PHRASE = 20


class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    phrase: str
    line: int
    before: str
    written: str
    after: str


class _Found(Struct):
    phrases: set[str] = set()
    by_page: dict[str, tuple[str, list[Occurrence]]] = {}


def folded(text: str) -> str:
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
    cache_file = wiki.project.cache_dir / f"phrases-{purpose}"
    known = read_cache(cache_file, _Found) or _Found()
    wanted = set(phrases)
    every, new = _Finder(wanted, as_mentions), _Finder(wanted - known.phrases, as_mentions)
    found, is_changed = _Found(wanted, {}), wanted != known.phrases
    for path, page in wiki.live.items():
        sha256, occurrences = known.by_page.get(path, ("", []))
        if sha256 != page.sha256:
            (text, sha256), is_changed = wiki.text_and_hash(path), True
            occurrences = every.find(page, text)
        elif wanted != known.phrases:
            occurrences = [each for each in occurrences if each.phrase in wanted]
            occurrences += new.find(page, wiki.text(path)) if new.phrases else []
            occurrences.sort(key=lambda each: (each.line, each.phrase))
        found.by_page[path] = sha256, occurrences
    if is_changed:
        write_cache(cache_file, found)
    return {path: occurrences for path, (_, occurrences) in found.by_page.items() if occurrences}


class _Finder:
    def __init__(self, phrases: set[str], as_mentions: bool) -> None:
        self.phrases = sorted(phrases)
        self._as_mentions = as_mentions
        self._most = 1 if as_mentions else _MOST_FOR_A_PHRASE

    @cached_property
    def _automaton(self) -> AhoCorasick:
        return AhoCorasick(self.phrases)

    def find(self, page: Page, text: str) -> list[Occurrence]:
        matches = self._automaton.find_matches_as_indexes(folded(text), overlapping=True)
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
