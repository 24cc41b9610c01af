"""Questions about directed graphs of pages.

Importing networkx and copying the links into it takes longer than a whole cached lint of 10,000 pages
may, so the two walks that every lint needs are here. The tests hold them against networkx.
"""

from collections import deque
from collections.abc import Collection, Iterable, Mapping

Edges = Mapping[str, Collection[str]]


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
