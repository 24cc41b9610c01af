"""On each page: a strip of figures at the top, and its connections at the bottom."""

import contextlib
from collections import defaultdict

from msgspec import Struct

from ...pages.meta.confidence_history import read_history
from ...pages.meta.frontmatter import read_frontmatter
from ...pages.parse import Document
from ...wiki.metrics.confidence import confidence
from ...wiki.metrics.quality import missing_qualities, quality_verdict
from ...wiki.scope import Scope
from ...wiki.wiki import Wiki
from .actions import confirm_button
from .sources import cited_sources
from .view import Ref, View, render

_DRAWN_ON_A_SIDE = 7
_ROW = 24
# How each type of link reads from its source, and from its target.
_RELATIONS = {
    "depends-on": ("Depends on", "Needed by"),
    "extends": ("Extends", "Extended by"),
    "supersedes": ("Supersedes", "Superseded by"),
    "superseded-by": ("Superseded by", "Supersedes"),
    "inspired-by": ("Inspired by", "Inspired"),
    "contradicts": ("Contradicts", "Contradicted by"),
}


class Neighbour(Struct, frozen=True, gc=False):
    page: Ref
    y: int
    is_typed: bool


class PagePanels:
    def __init__(self, view: View) -> None:
        self._view = view

    def render(self, path: str) -> tuple[str, str]:
        """The HTML that goes below a page's title, and below its end."""
        view = self._view
        found = view.findings_on.get(path) if view.serving else None
        findings = render("findings", findings=found) if found else ""
        if path not in view.wiki.pages:
            return findings, ""
        # Only a preview on this machine tells a shared page's reader which clients rely on it.
        place = view.wiki.place(path)
        wiki = view.wiki if view.private or place.roster else view.wiki.scoped(Scope.of(place.client))
        return self._strip(wiki, path) + findings, self._connections(wiki, path)

    def _strip(self, wiki: Wiki, path: str) -> str:
        meta, missing = wiki.files[path].meta, missing_qualities(wiki, path)
        score, trust = 10 - sum(missing.values()), confidence(wiki, path)
        history = _history(wiki, path) if trust is not None else []
        levels = [*(base for _, base in history), trust or 0]
        return render(
            "strip",
            layer=wiki.layer(path),
            domain=wiki.place(path).client or wiki.domain(path),
            path=path,
            confirm=confirm_button(self._view, path),
            states=[*(self._view.doubts(path) or [wiki.status(path)]), *["unreviewed"] * (meta.explored is False)],
            owner=meta.owner,
            sources=cited_sources(self._view, path),
            source_count=meta.sources,
            fresh_until=wiki.freshness.fresh_until(path),
            age=wiki.freshness.age(path),
            updated=wiki.freshness.updated(path),
            confidence=trust,
            history=history,
            sparkline=" ".join(
                f"{2 + 36 * index / max(1, len(history)):.0f},{13 - 12 * level:.1f}"
                for index, level in enumerate(levels)
            ),
            quality=score,
            verdict=quality_verdict(score),
            lacks=list(missing),
            tokens=self._view.tokens[path],
        )

    def _connections(self, wiki: Wiki, path: str) -> str:
        inbound, outbound = wiki.graph.inbound.get(path, []), sorted(wiki.graph.outbound[path])
        if not inbound and not outbound:
            return ""
        relations: dict[str, dict[str, None]] = defaultdict(dict)
        for rel in dict.fromkeys(link.rel for link in wiki.files[path].relations if link.rel in _RELATIONS):
            relations[_RELATIONS[rel][0]] |= dict.fromkeys(wiki.related(path, rel))
        for source in inbound:
            for link in wiki.files[source].relations:
                if link.rel in _RELATIONS and wiki.resolver.resolve(source, link).path == path:
                    relations[_RELATIONS[link.rel][1]][source] = None
        # The picture has room for only so many of the pages that this one links to.
        rows = {**relations, "Backlinks": inbound, "Links to": outbound if len(outbound) > _DRAWN_ON_A_SIDE else []}
        typed = {other for others in relations.values() for other in others}
        height = _ROW * min(_DRAWN_ON_A_SIDE, max(len(inbound), len(outbound), 2)) + 24

        def side(paths: list[str]) -> list[Neighbour]:
            drawn = sorted(paths, key=lambda each: each not in typed)[:_DRAWN_ON_A_SIDE]
            top = (height + 22 - _ROW * (len(drawn) - 1)) // 2
            return [
                Neighbour(self._view.ref(path, each), top + _ROW * row, each in typed) for row, each in enumerate(drawn)
            ]

        return render(
            "connections",
            rows=[(name, [self._view.ref(path, each) for each in paths]) for name, paths in rows.items() if paths],
            sides=[(len(inbound), side(inbound)), (len(outbound), side(outbound))],
            height=height,
        )


def _history(wiki: Wiki, path: str) -> list[tuple[str, float]]:
    """The date and the base of each change of confidence that the page records."""
    if "confidence_history" not in (text := wiki.store.text(path)):
        found = read_history(Document(text)) if "confidence" in text.lower() else None
        entries = sorted(found.entries, key=lambda each: each.date) if found else []
        return [(each.date, each.confidence) for each in entries[-12:]]
    value = read_frontmatter(text).values.get("confidence_history")
    history = []
    for entry in value.plain() if value and isinstance(value.data, list) else ():
        with contextlib.suppress(KeyError, TypeError, ValueError):
            history += [(str(entry["date"]), base)] if 0 <= (base := float(entry["base"])) <= 1 else []
    return history[-12:]
