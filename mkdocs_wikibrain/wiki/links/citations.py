"""Telling a link that sends the reader to a page from one that cites the page or tells of its past."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import Literal

from ...pages.model import Link
from ...pages.text import LineIndex, splice
from ..wiki import Wiki

# A "pointer" may follow a page to its replacement. A "citation" means that very page. "unclear" needs a person.
Mention = Literal["pointer", "citation", "unclear"]

_SOURCES = (
    r"sources?|references|citations?|bibliography|works cited|footnotes|evidence|provenance"
    r"|history|change ?log|timeline|quellen|fuentes|источники|参考文献|来源|出典"
)
_SECTION = re.compile(rf"(?:.*:|[\d. ]*|(?:version|revision|page) )(?:{_SOURCES}):?", re.I)
_LABEL = re.compile(rf"[ >*_+-]*(?:{_SOURCES})[*_]*:", re.I)
_RETIRED = r"superseded|replaced|deprecated|retired|obsoleted?|withdrawn|retracted|archived"
_BEFORE = re.compile(
    rf"""(?:\b(?:according\ to|as\ (?:reported|found|measured|stated)\ (?:in|by)|cit(?:ed|es|ing)|sources?:
             |(?:quoted|adapted|taken|derived|migrated|moved|switched)\ (?:away\ )?(?:from|in)
             |formerly|previously|originally|used\ to|no\ longer
             |supersedes|superseded(?!\ by)|replaces|replaced(?!\ by|\ with)
             |successor\ (?:to|of)|instead\ of|in\ place\ of)[:,]?(?:\ [\w']+){{0,2}}
         |\bthe\ (?:old|older|former|previous|earlier|original|legacy|{_RETIRED})
         |^[>\ ]*>\ *(?:—|–|--))[\ *_]*$""",
    re.I | re.X,
)
_AFTER = re.compile(
    rf"[ *_,:(|—–-]*(?:(?:which|is|was|has|had|been|now|since|later) ){{0,4}}(?:{_RETIRED}|no longer|used to)\b", re.I
)
_PAST = re.compile(
    rf"""\b(?:{_RETIRED}|formerly|former|previous(?:ly)?|original(?:ly)?|earlier|legacy|predecessor|historical(?:ly)?
         |was|were|had|did|said|wrote|showed|found|reported|claimed|measured|argued|recommended|followed|decided
         |(?:we|they)\ used|unlike|(?:in|until|before|since)\ (?:\w+\ )?(?:19|20)\d\d)\b|["”»][\ ,(—–-]*\0""",
    re.I | re.X,
)
_ITEM = re.compile(r"[ \t>]*(?:[-*+] |\d+[.)] )")
_STARTS_BLOCK = re.compile(rf"{_ITEM.pattern}|[ \t>]*(?:[|#]|\[\^[^\]]+\]:|[A-Z][A-Z0-9_]*: |[—–])")
_FOOTNOTE = re.compile(r"[ \t>]*(?:\[\^[^\]\s]+\]:|\[\d+\]:? )")
_SENTENCE_END = re.compile(r"[.!?;。](?:\s|$)")
_LISTING_MARK = re.compile(r"^<!-- (/?)wikibrain:pages -->", re.M)
# How far from a link its context is looked for, so that a page of thousands of links stays quick.
_MOST_LINES, _MOST_CHARACTERS = 30, 300


class Mentions:
    """The links of one page."""

    def __init__(self, wiki: Wiki, path: str) -> None:
        self._wiki, self._path = wiki, path

    def kind(self, link: Link, replacement: str | None) -> Mention:
        if link.historical or link.rel in ("supersedes", "source", "inspired-by"):
            return "citation"
        if link.rel in ("contradicts", "superseded-by"):
            return "unclear"
        if link.in_frontmatter or link.kind == "definition" or self._is_listed(link):
            return "pointer"
        if not self._text:
            return "unclear"
        first, last = self._find_block(link.line)
        start = max(self._starts[first - 1], link.start - _MOST_CHARACTERS)
        end = min(self._starts[last], link.end + _MOST_CHARACTERS)
        before = _SENTENCE_END.split(self._extract_words(start, link.start))[-1]
        after = _SENTENCE_END.split(self._extract_words(link.end, end))[0]
        if self._is_among_sources(first) or _BEFORE.search(before) or _AFTER.match(after):
            return "citation"
        # Pointed at the replacement, "[[old]] or [[new]]" would name one page twice.
        is_compared = replacement and any(to == replacement for _, to in self._find_links(start, end))
        # New words in a heading would change its anchor.
        in_heading = self._get_line(link.line).startswith("#")
        return "unclear" if is_compared or in_heading or _PAST.search(f"{before}\0{link.label} {after}") else "pointer"

    def _find_block(self, line: int) -> tuple[int, int]:
        """The first and last line of the paragraph, field, list item or table row."""
        first = last = line
        while line - first < _MOST_LINES and self._continues(first):
            first -= 1
        while last - line < _MOST_LINES and self._continues(last + 1):
            last += 1
        return first, last

    def _continues(self, line: int) -> bool:
        text, above = self._get_line(line), self._get_line(line - 1)
        return bool(text.strip() and above.strip("- \n") and above[0] != "#" and not _STARTS_BLOCK.match(text))

    def _is_among_sources(self, line: int) -> bool:
        """In a footnote, or under a label or a heading such as "Sources" or "History"."""
        for at in range(line, max(0, line - _MOST_LINES), -1):
            text = self._get_line(at)
            if _FOOTNOTE.match(text) or (
                (label := _LABEL.match(text)) and (at == line or not text[label.end() :].strip("*_ \n"))
            ):
                return True
            if text.strip() and text[0] not in " \t" and not _ITEM.match(text):
                break
        level = 7
        for heading in reversed(self._wiki.files[self._path].body.headings):
            if heading.line < line and 1 < heading.level < level:
                if _SECTION.fullmatch(heading.text.replace("_", " ")):
                    return True
                level = heading.level
        return False

    def _is_listed(self, link: Link) -> bool:
        return [mark[1] for mark in self._listing_marks if mark.start() < link.start][-1:] == [""]

    def _extract_words(self, start: int, end: int) -> str:
        """The text between two offsets, with one word in place of each link."""
        links = [(link.start - start, link.end - start, "link") for link, _ in self._find_links(start, end)]
        return " ".join(splice(self._text[start:end], links).split("\n"))

    def _find_links(self, start: int, end: int) -> list[tuple[Link, str | None]]:
        first, last = (bisect_left(self._links, at, key=lambda each: each[0].start) for at in (start, end))
        return self._links[first:last]

    def _get_line(self, line: int) -> str:
        return self._text[self._starts[line - 1] : self._starts[line]] if 0 < line < len(self._starts) else ""

    @cached_property
    def _links(self) -> list[tuple[Link, str | None]]:
        links = ((link, target.path) for link, target in self._wiki.links(self._path) if not link.in_frontmatter)
        return sorted(links, key=lambda each: each[0].start)

    @cached_property
    def _text(self) -> str:
        """Empty if the file has changed since it was parsed, as its links are then elsewhere."""
        text, sha256 = self._wiki.store.text_and_hash(self._path)
        return text if sha256 == self._wiki.files[self._path].sha256 else ""

    @cached_property
    def _starts(self) -> list[int]:
        return LineIndex(self._text).starts

    @cached_property
    def _listing_marks(self) -> list[re.Match[str]]:
        return list(_LISTING_MARK.finditer(self._text))
