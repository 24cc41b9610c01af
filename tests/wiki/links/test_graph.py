from itertools import pairwise

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain.wiki.links.graph import cyclic_components, reachable, shortest_loop

nodes = st.sampled_from("abcdefghijkl")
graphs = st.dictionaries(nodes, st.sets(nodes, max_size=3))


@given(graphs)
def test_tangles_and_their_loops_agree_with_networkx(edges):
    graph = nx.DiGraph(edges)
    cyclic = [each for each in nx.strongly_connected_components(graph) if graph.subgraph(each).number_of_edges()]
    assert cyclic_components(edges) == sorted(map(sorted, cyclic))
    for start, *_ in cyclic_components(edges):
        loop = shortest_loop(edges, start)
        distances = nx.shortest_path_length(graph, start)
        assert loop[0] == loop[-1] == start
        assert all(graph.has_edge(*step) for step in pairwise(loop))
        assert len(loop) == 2 + min(distances[last] for last in graph.predecessors(start) if last in distances)


@given(graphs, st.sets(nodes, max_size=3))
def test_reachability_agrees_with_networkx(edges, starts):
    graph = nx.DiGraph(edges)
    graph.add_nodes_from(starts)
    assert reachable(edges, starts) == starts.union(*(nx.descendants(graph, start) for start in starts))


def test_a_long_chain_needs_no_recursion():
    ring = {str(number): [str((number + 1) % 20_000)] for number in range(20_000)}
    assert [len(each) for each in cyclic_components(ring)] == [20_000]
