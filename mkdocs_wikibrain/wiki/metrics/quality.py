"""A page's quality, from 0 to 10: whether it has what makes it findable, checkable and connected."""

import re

from ...pages.text import CJK
from ..links.names import normalize_name
from ..wiki import Wiki

_OPENS_LEANING = re.compile(r"(?:this|these|it|they|see|here|todo|tbd)\b")
_POINTERS = ("see above", "see below", "the following")
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\s{CJK}]+")


def missing_qualities(wiki: Wiki, path: str) -> dict[str, int]:
    """What the page does not have, and the points that each would bring."""
    page = wiki.files[path]
    meta = page.meta
    cites = meta.sources or wiki.graph.summaries[path].cites_source
    has = {
        "a summary": meta.summary,
        "a summary that stands alone": _stands_alone(meta.summary, meta.title),
        "tags": meta.tags,
        "a confidence with a date": (meta.confidence is not None or meta.sources) and wiki.freshness.updated(path),
        "a specific claim that can be checked": page.body.is_checkable,
        "a link to it": path in wiki.graph.linked_to,
        "a link to another page": wiki.graph.outbound[path],
        "a typed link": page.relations,
    }
    return {name: 1 for name, present in has.items() if not present} | ({} if cites else {"cited sources": 2})


def _stands_alone(summary: str, title: str) -> bool:
    if len(summary.split(None, 4) if summary.isascii() else _WORD.findall(summary)) < 5:
        return False
    text = summary.lower()
    leans = _OPENS_LEANING.match(text) or text.endswith(":") or any(each in text for each in _POINTERS)
    return not leans and (len(summary) > 2 * len(title) or normalize_name(summary) != normalize_name(title))


def quality(wiki: Wiki, path: str) -> int:
    return 10 - sum(missing_qualities(wiki, path).values())


def quality_verdict(score: int) -> str:
    return "rewrite" if score < 5 else "improve" if score < 8 else "fine"
