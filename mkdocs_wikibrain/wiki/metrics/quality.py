"""A page's quality, from 0 to 10: whether it has what makes it findable, checkable and connected."""

import re
from collections.abc import Collection, Iterator

from ...pages.model import Page
from ...pages.text import CJK
from ..links.names import normalize_name
from ..per_page import OnePage, per_page
from ..wiki import Wiki

_OPENS_LEANING = re.compile(r"(?:this|these|it|they|see|here|todo|tbd)\b")
_POINTERS = ("see above", "see below", "the following")
_WORD = re.compile(rf"[{CJK}]{{1,2}}|[^\s{CJK}]+")


def missing_qualities(wiki: Wiki, path: str) -> dict[str, int]:
    """What the page does not have, and the points that each would bring."""
    return next(find_missing_qualities(wiki, [wiki.files[path]]))[1]


def find_missing_qualities(wiki: Wiki, pages: Collection[Page]) -> Iterator[tuple[str, dict[str, int]]]:
    graph, own = wiki.graph, _judge_text(wiki, pages)
    for page in pages:
        path, meta = page.path, page.meta
        stands_alone, is_checkable = own[path]
        has = {
            "a summary": meta.summary,
            "a summary that stands alone": stands_alone,
            "tags": meta.tags,
            "a confidence with a date": (meta.confidence is not None or meta.sources) and wiki.freshness.updated(path),
            "a specific claim that can be checked": is_checkable,
            "a link to it": path in graph.linked_to,
            "a link to another page": graph.outbound[path],
            "a typed link": page.relations,
        }
        missing = {name: 1 for name, present in has.items() if not present}
        if not (meta.sources or graph.summaries[path].cites_source):
            missing["cited sources"] = 2
        yield path, missing


@per_page(tuple[bool, bool])
def _judge_text(page: OnePage) -> tuple[bool, bool]:
    return _stands_alone(page.meta.summary, page.meta.title), page.body.is_checkable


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
