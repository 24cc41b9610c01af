"""A page's quality, from 0 to 10: whether it has what makes it findable, checkable and connected."""

import re

from ..pages.text import CJK
from .names import loose
from .wiki import Wiki

_LEANS_ON_THE_PAGE = re.compile(
    r"^(?:this|these|it|they|see|here|todo|tbd)\b|\b(?:see (?:above|below)|the following)\b|:$", re.I
)
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\s{CJK}]+")


def lacks(wiki: Wiki, path: str) -> dict[str, int]:
    """What the page does not have, and the points that each would bring."""
    page = wiki.files[path]
    meta = page.meta
    cites = meta.sources or any(
        link.rel == "source" or wiki.place(target.path or "").raw for link, target in wiki.links(path)
    )
    has = {
        "a summary": meta.summary,
        "a summary that stands alone": _stands_alone(meta.summary, meta.title),
        "tags": meta.tags,
        "a confidence with a date": (meta.confidence is not None or meta.sources) and wiki.updated(path),
        "a specific claim that can be checked": page.body.is_checkable,
        "a link to it": path in wiki.inbound,
        "a link to another page": wiki.outbound[path],
        "a typed link": page.relations,
    }
    return {name: 1 for name, present in has.items() if not present} | ({} if cites else {"cited sources": 2})


def _stands_alone(summary: str, title: str) -> bool:
    return (
        len(_WORD.findall(summary)) >= 5 and not _LEANS_ON_THE_PAGE.search(summary) and loose(summary) != loose(title)
    )


def quality(wiki: Wiki, path: str) -> int:
    return 10 - sum(lacks(wiki, path).values())


def quality_verdict(score: int) -> str:
    return "rewrite" if score < 5 else "improve" if score < 8 else "fine"
