"""Clusters, their layout and loops, on generated graphs."""

import random
from itertools import combinations, pairwise

import pytest

from mkdocs_wikibrain.publish.views.clusters import MAX_CLUSTERS, find_clusters
from mkdocs_wikibrain.publish.views.graph_layout import lay_out
from mkdocs_wikibrain.wiki.links.graph_analysis import build_digraph, find_loops


def clusters_of(links):
    return find_clusters([f"Page {page}" for page in range(len(links))], links)


def test_clusters_follow_the_links_and_are_named_for_their_hubs():
    # Three interleaved groups, whose pages link to pages 0, 1 and 2, and one page alone.
    links = [[1], [2], [], *([page % 3] for page in range(3, 30)), []]
    found = {cluster.name: cluster.pages for cluster in clusters_of(links)}
    assert found == {f"Page {hub}": list(range(hub, 30, 3)) for hub in range(3)} | {"No links": [30]}


def test_the_smallest_of_many_clusters_are_drawn_as_one():
    clusters = clusters_of([[page ^ 1] for page in range(2 * MAX_CLUSTERS + 10)])
    assert len(clusters) == MAX_CLUSTERS + 1
    assert (clusters[-1].name, len(clusters[-1].pages)) == ("Smaller clusters", 10)


@pytest.mark.parametrize("size", [0, 1, 2, 5, 6, 12, 60, 300])
@pytest.mark.parametrize("most_links", [0, 1, 6])
def test_every_page_has_a_place_of_its_own_inside_its_cluster(size, most_links):
    chance = random.Random(size)
    links = [sorted({chance.randrange(size) for _ in range(most_links)} - {page}) for page in range(size)]
    clusters = [cluster.pages for cluster in clusters_of(links)]
    assert sorted(page for pages in clusters for page in pages) == list(range(size))
    layout = lay_out(clusters, links)
    assert all(abs(one - other) > 0.99 for one, other in combinations(layout.points, 2))
    for pages, disc in zip(clusters, layout.discs, strict=True):
        assert all(abs(layout.points[page] - disc.centre) < disc.radius for page in pages)
    assert all(abs(a.centre - b.centre) > a.radius + b.radius for a, b in combinations(layout.discs, 2))


def test_loops_use_every_link_of_a_component_up_to_a_limit():
    graph = build_digraph({"a": ["a", "b", "c"], "b": ["a"], "c": ["d"], "d": ["a"]})
    loops = find_loops(graph, 10)
    assert ["".join(loop) for loop in loops] == ["aa", "aba", "acda"]
    assert {link for loop in loops for link in pairwise(loop)} == set(graph.edges)
    assert find_loops(graph, 2) == loops[:2]
