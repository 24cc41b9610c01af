"""Checking a draft against the bans in a brand foundation."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from ..pages.model import Brand
from ..pages.text import CJK, LineIndex, normalise_line_ends
from ..wiki.wiki import Wiki


class BrandFinding(Struct, frozen=True):
    line: int
    # "word", "phrase" or "competitor"
    kind: str
    banned: str


def find_brand(wiki: Wiki, client: str | None) -> Brand:
    page = wiki.live.get(wiki.layout.brand_path(client))
    return (page and page.body.brand) or Brand()


def bans(brand: Brand) -> Iterator[tuple[str, str]]:
    """Everything that the brand bans, as (kind, text)."""
    yield from (("word", each) for each in brand.banned_words)
    yield from (("phrase", each) for each in brand.banned_phrases)
    yield from (("competitor", each) for each in brand.banned_competitors_to_mention)


def check_draft(brand: Brand, draft: str) -> list[BrandFinding]:
    """Find banned terms as whole words, ignoring case, line breaks, emphasis and the kind of apostrophe."""
    text = _normalise(normalise_line_ends(draft))
    lines, found = LineIndex(text), []
    for kind, banned in bans(brand):
        words = re.split(r"[\s-]+", _normalise(banned).strip(" -"))
        pattern = r"[\s*_-]+".join(map(re.escape, words))
        edge = rf"[^\W_{CJK}]"
        before, after = (bool(re.match(edge, each)) for each in (words[0][:1], words[-1][-1:]))
        pattern = (f"(?<!{edge})" if before else "") + pattern + (f"(?!{edge})" if after else "")
        starts = [each.start() for each in re.finditer(pattern, text, re.I)] if words[0] else []
        found += [BrandFinding(line, kind, banned) for line in dict.fromkeys(map(lines.line_at, starts))]
    return sorted(found, key=lambda each: each.line)


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'").replace("‐", "-")
