"""The links between pages as a networkx graph, with its orphans and cycles.

Importing networkx and filling a graph takes longer than the rest of a warm lint. So each verdict is cached under a
hash of the links that it rests on, and networkx is imported only when those have changed.
"""

import hashlib
from collections.abc import Callable, Collection, Mapping, Set
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from ...pages.model import Link
from ...state.cache import read_cache, write_cache
from ..layout import INDEX_NAMES, folder_of, inside, is_index
from ..scope import Scope, cache_key
from .entry_pages import find_entry_pages
from .link_cache import LinkSummary, summarize_links, summarize_page
from .page_links import PageLinks
from .resolver import Target

_T = TypeVar("_T")
DEPENDENCIES = ("depends-on", "extends", "supersedes")
# For each question and scope. One write checks several states of the wiki.
_VERDICTS_KEPT = 4


class Cycle(Struct, frozen=True):
    """Pages that all lead to each other: a strongly connected component."""

    pages: list[str]
    # A shortest way from the first page back to it, with that page at both ends.
    loop: list[str]


class LinkGraph:
    def __init__(self, links: PageLinks, scope: Scope | None, is_saved: bool) -> None:
        self._links, self._scope = links, scope
        # False for the wiki as a planned change would leave it.
        self.is_saved = is_saved
        self._single: dict[str, LinkSummary] = {}
        self._unsound: dict[str, list[tuple[Link, Target]]] = {}

    @cached_property
    def summaries(self) -> dict[str, LinkSummary]:
        return summarize_links(self._links, self._scope, self.is_saved)

    def summarize(self, paths: Collection[str]) -> Mapping[str, LinkSummary]:
        """The summaries of at least these files. For a few, following their links is quicker than reading the cache."""
        if "summaries" in vars(self) or len(paths) > 1 + len(self._links.files) // 100:
            return self.summaries
        self._single |= {path: summarize_page(self._links, path) for path in paths if path not in self._single}
        return self._single

    def is_reached(self, path: str) -> bool:
        """Whether a chain of links leads to one page from an entry page or the nav. It is followed backwards."""
        indexes = self._links.pages.keys() & {inside(folder_of(path), name) for name in INDEX_NAMES}
        if is_index(path) or any(path in self.summarize([index])[index].to for index in indexes):
            return True
        seen, nearest = {path}, {path}
        while nearest and nearest.isdisjoint(self._starts):
            nearest = {source for each in nearest for source in self.inbound.get(each, ())} - seen
            seen |= nearest
        return bool(nearest)

    def unsound_links(self, path: str) -> list[tuple[Link, Target]]:
        """A page's links that may be faulty. They are resolved afresh, since files outside the wiki may decide them."""
        if path not in self._unsound:
            positions, resolve = set(self.summarize([path])[path].unsound), self._links.resolver.resolve
            written = enumerate(self._links.files[path].body.links if positions else ())
            self._unsound[path] = [(link, resolve(path, link)) for position, link in written if position in positions]
        return self._unsound[path]

    @cached_property
    def outbound(self) -> dict[str, Set[str]]:
        """For each page, the other pages that it links to."""
        summaries = self.summaries
        return {path: summaries[path].to.keys() for path in self._links.pages}

    @cached_property
    def inbound(self) -> dict[str, list[str]]:
        """Not read from networkx, because a search needs it and must start quickly."""
        inbound: dict[str, list[str]] = {}
        for source, targets in self.outbound.items():
            for target in targets:
                inbound.setdefault(target, []).append(source)
        return inbound

    @cached_property
    def linked_to(self) -> set[str]:
        return set().union(*self.outbound.values())

    @cached_property
    def _starts(self) -> list[str]:
        return sorted({*find_entry_pages(self._links.pages), *self._in_nav})

    @cached_property
    def _in_nav(self) -> set[str]:
        from .site_nav import listed_pages

        links = self._links
        named = {links.resolver.named("", f"/{path}").path or "" for path in links.project.site.nav}
        return links.pages.keys() & {*named, *listed_pages(links.project, links.pages)}

    @cached_property
    def has_entry_page(self) -> bool:
        """Whether a chain of links should reach every page. The README of some subfolder promises no such thing."""
        pages, place = self._links.pages, self._links.layout.place
        is_entry = (place(path).top or place(path).layer or pages[path].meta.is_home for path in self._starts)
        return bool(self._in_nav) or any(is_entry)

    def _in_linked_folders(self) -> list[str]:
        """A code host lists the pages of a folder that has no index, so a link to the folder leads to them."""
        links = self._links
        if links.project.site.is_mkdocs:
            return []
        # A link to anything but a file of the wiki makes a summary unsound.
        sources = (path for path in links.pages if self.summaries[path].unsound)
        linked = {target.path for path in sources for _, target in self.unsound_links(path) if not target.problem}
        return [path for path in links.pages if folder_of(path) in linked]

    @cached_property
    def unreachable(self) -> list[str]:
        """The pages that no chain of links reaches from an entry page or the nav; with neither, the unlinked ones."""
        starts = [*self._starts, *self._in_linked_folders()]
        if not self.has_entry_page:
            return sorted(self._links.pages.keys() - self.linked_to - set(starts))

        def compute() -> list[str]:
            # In a well-kept wiki the entry pages list nearly every page, and little is left to search.
            outbound = self.outbound
            listed = set(starts).union(*(outbound[path] for path in starts))
            if not (others := outbound.keys() - listed):
                return []
            from .graph_analysis import build_digraph, find_reachable

            graph = build_digraph({path: others.intersection(targets) for path, targets in outbound.items()})
            return sorted(others - find_reachable(graph, listed))

        return self._remember("unreachable", _hash(self._checksum, sorted(starts)), list[str], compute)

    @cached_property
    def dependencies(self) -> dict[str, set[str]]:
        """For each page with typed links, the pages that it depends on, extends or supersedes."""
        links, edges = self._links, dict[str, set[str]]()
        for path in [path for path, page in links.pages.items() if page.relations]:
            targets = edges.setdefault(path, set())
            for link, target in links.of(path):
                # One section of a page may depend on another.
                is_own_section = target.path == path and target.anchor
                if link.rel in DEPENDENCIES and target.path in links.pages and not (target.problem or is_own_section):
                    targets.add(target.path)
            for newer in links.related(path, "superseded-by"):
                edges.setdefault(newer, set()).add(path)
        return edges

    @cached_property
    def dependency_cycles(self) -> list[Cycle]:
        edges = sorted((source, sorted(targets)) for source, targets in self.dependencies.items() if targets)
        if not edges:
            return []
        return self._remember("dependencies", _hash(edges), list[Cycle], lambda: _find_cycles(dict(edges)))

    def find_one_way_cycles(self, members: list[str]) -> list[Cycle]:
        """Those of plain links between these pages, where the page that is linked to has no link back."""
        links, outbound, among = self._links, self.outbound, set(members)
        plain = {
            path: sorted(outbound[path] & {target.path for link, target in links.of(path) if not link.rel})
            for path in members
            if links.files[path].relations
        }

        def list_one_way(path: str) -> list[str]:
            return [to for to in plain.get(path, outbound[path]) if to in among and path not in outbound[to]]

        def compute() -> list[Cycle]:
            return _find_cycles({path: targets for path in members if (targets := list_one_way(path))})

        return self._remember("one-way", _hash(self._checksum, members, plain), list[Cycle], compute)

    @cached_property
    def _checksum(self) -> bytes:
        return _hash([(source, sorted(targets)) for source, targets in self.outbound.items()])

    def _remember(self, name: str, key: bytes, kind: type[_T], compute: Callable[[], _T]) -> _T:
        """Planned changes have a file of their own, so that they never push out the verdict on the saved pages."""
        folder, stem = self._links.project.cache_dir, f"graph-{name}-{cache_key(self._scope)}"
        saved, planned = folder / stem, folder / f"{stem}-planned"
        own, other = (saved, planned) if self.is_saved else (planned, saved)
        shape: Any = dict[bytes, kind]  # type: ignore[valid-type]
        known: dict[bytes, _T] = read_cache(own, shape) or {}
        if key not in known:
            shared: dict[bytes, _T] = read_cache(other, shape) or {}
            if key in shared and not self.is_saved:
                return shared[key]
            known[key] = shared[key] if key in shared else compute()
            write_cache(own, dict(list(known.items())[-_VERDICTS_KEPT:]))
        return known[key]


def _find_cycles(edges: Mapping[str, Collection[str]]) -> list[Cycle]:
    if not edges:
        return []
    from .graph_analysis import build_digraph, find_cyclic_components, find_shortest_loop

    graph = build_digraph(edges)
    return [Cycle(pages, find_shortest_loop(graph, pages)) for pages in find_cyclic_components(graph)]


def _hash(*parts: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).digest()
