"""Questions about directed graphs of pages.

Importing networkx and copying the links into it takes longer than a whole cached lint of 10,000 pages
may, so the two walks that every lint needs are here. The tests hold them against networkx.
"""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Set
from functools import cached_property

from ..layout import is_index
from ..scope import Scope
from .link_cache import LinkSummary, summarize_links
from .page_links import PageLinks

Edges = Mapping[str, Collection[str]]
DEPENDENCIES = ("depends-on", "extends", "supersedes")


class LinkGraph:
    def __init__(self, links: PageLinks, scope: Scope | None, is_saved: bool) -> None:
        self._links, self._scope = links, scope
        # False for the wiki as a planned change would leave it.
        self.is_saved = is_saved

    @cached_property
    def summaries(self) -> dict[str, LinkSummary]:
        return summarize_links(self._links, self._scope, self.is_saved)

    @cached_property
    def outbound(self) -> dict[str, Set[str]]:
        """For each page, the other pages that it links to."""
        summaries = self.summaries
        return {path: summaries[path].to.keys() for path in self._links.pages}

    @cached_property
    def inbound(self) -> dict[str, list[str]]:
        return reversed_edges(self.outbound)

    @cached_property
    def linked_to(self) -> set[str]:
        return set().union(*self.outbound.values())

    @cached_property
    def unreachable(self) -> list[str]:
        """The pages that no chain of links reaches from an index page or from the nav."""
        links = self._links
        in_nav = {links.resolver.named("", f"/{path}").path for path in links.project.site.nav}
        found = reachable(self.outbound, (path for path in links.pages if is_index(path) or path in in_nav))
        return [path for path in links.pages if path not in found]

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


def reachable(edges: Edges, starts: Iterable[str]) -> set[str]:
    seen = set(starts)
    frontier = seen.copy()
    while frontier:
        frontier = set().union(*(edges.get(node, ()) for node in frontier)) - seen
        seen |= frontier
    return seen


def reversed_edges(edges: Edges) -> dict[str, list[str]]:
    inbound: dict[str, list[str]] = {}
    for source, targets in edges.items():
        for target in targets:
            inbound.setdefault(target, []).append(source)
    return inbound


def cyclic_components(edges: Edges) -> list[list[str]]:
    """The strongly connected components that hold a cycle, each sorted (Kosaraju's algorithm)."""
    finished, seen = [], set()
    for root in edges:
        stack = [] if root in seen else [(root, iter(edges[root]))]
        seen.add(root)
        while stack:
            for target in stack[-1][1]:
                if target not in seen:
                    seen.add(target)
                    stack.append((target, iter(edges.get(target, ()))))
                    break
            else:
                finished.append(stack.pop()[0])
    inbound, found = reversed_edges(edges), []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            members = [root]
            for node in members:
                sources = seen.intersection(inbound.get(node, ()))
                seen -= sources
                members += sources
            if len(members) > 1 or root in edges.get(root, ()):
                found.append(sorted(members))
    return sorted(found)


def shortest_loop(edges: Edges, start: str) -> list[str]:
    """`[start, ..., start]`, for a node that is in a tangle."""
    came_from: dict[str, str] = {}
    queue = deque([start])
    while start not in came_from:
        node = queue.popleft()
        for target in sorted(edges.get(node, ())):
            if target not in came_from:
                came_from[target] = node
                queue.append(target)
    loop = [start, came_from[start]]
    while loop[-1] != start:
        loop.append(came_from[loop[-1]])
    return loop[::-1]
