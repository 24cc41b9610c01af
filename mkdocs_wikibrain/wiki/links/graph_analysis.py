"""Reachability and cycles, from networkx. It is slow to import, so import this module only where it is needed."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, pairwise

import networkx as nx


def build_digraph(edges: Mapping[str, Collection[str]]) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(edges)
    graph.add_edges_from((source, target) for source, targets in edges.items() for target in targets)
    return graph


def find_reachable(graph: "nx.DiGraph[str]", starts: Iterable[str]) -> set[str]:
    return set(chain.from_iterable(nx.bfs_layers(graph, list(starts))))


def find_cyclic_components(graph: "nx.DiGraph[str]") -> list[list[str]]:
    """The strongly connected components that hold a cycle, each sorted."""
    looped = set(nx.nodes_with_selfloops(graph))
    return sorted(sorted(each) for each in nx.strongly_connected_components(graph) if len(each) > 1 or each <= looped)


def find_shortest_loop(graph: "nx.DiGraph[str]", component: list[str]) -> list[str]:
    """From the component's first page back to it. Of equally short loops, the first in path order."""
    start = last = component[0]
    steps, parents = nx.bfs_edges(graph.subgraph(component), start, sort_neighbors=sorted), dict[str, str]()
    while not graph.has_edge(last, start):
        parent, last = next(steps)
        parents[last] = parent
    loop = [start, last]
    while loop[-1] != start:
        loop.append(parents[loop[-1]])
    return loop[::-1]


def find_loops(component: "nx.DiGraph[str]", limit: int) -> list[list[str]]:
    """Shortest loops that between them use every link of a component. To list all loops can take exponential time."""
    loops: list[list[str]] = []
    used: set[tuple[str, str]] = set()
    for source, target in component.edges:
        if (source, target) not in used and len(loops) < limit:
            loops.append([source, *nx.bidirectional_shortest_path(component, target, source)])
            used.update(pairwise(loops[-1]))
    return loops
