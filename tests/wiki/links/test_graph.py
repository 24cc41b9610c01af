"""Cycles and reachability, and the cache that keeps networkx out of a warm lint."""

import sys
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from mkdocs_wikibrain import Brain
from mkdocs_wikibrain.wiki.links.graph_analysis import (
    build_digraph,
    find_cyclic_components,
    find_reachable,
    find_shortest_loop,
)
from tests.support import findings, run, write_wiki

nodes = st.sampled_from("abcdef")
PAGES = {
    "index.md": "# Home\n\n[[a]]\n",
    "a.md": "# A\n\nDEPENDS_ON: [[b]]\n",
    "b.md": "# B\n\nDEPENDS_ON: [[a]]\n",
    "lost.md": "# Lost\n\n[[a]]\n",
}
LINT = (
    "from mkdocs_wikibrain import Brain; import sys; print(Brain.open('.').lint().findings, 'networkx' in sys.modules)"
)


@given(st.dictionaries(nodes, st.lists(nodes, max_size=3)))
def test_a_loop_is_the_first_of_the_shortest(edges):
    graph = build_digraph(edges)
    for component in find_cyclic_components(graph):
        start, *others = component
        ways = ([start, *way, start] for size in range(len(component)) for way in permutations(others, size))
        first = next(way for way in ways if all(map(graph.has_edge, way, way[1:])))
        assert find_shortest_loop(graph, component) == first


def test_only_what_loops_is_cyclic_and_links_lead_one_way():
    graph = build_digraph({"c": "b", "b": "cd", "a": "ab", "e": ""})
    assert find_cyclic_components(graph) == [["a"], ["b", "c"]]
    assert (find_reachable(graph, "ce"), find_reachable(graph, "")) == (set("bcde"), set())


def test_a_long_chain_needs_no_recursion():
    graph = build_digraph({str(number): [str((number + 1) % 5000)] for number in range(5000)})
    (ring,) = find_cyclic_components(graph)
    assert len(find_shortest_loop(graph, ring)) == 5001


def test_networkx_is_imported_only_when_links_have_changed(tmp_path):
    def lint():
        found, _, is_imported = run([sys.executable, "-c", LINT], tmp_path).stdout.strip().rpartition(" ")
        return {rule for rule in ("orphan", "circular-dependency") if repr(rule) in found}, is_imported

    write_wiki(tmp_path, PAGES)
    assert lint() == ({"orphan", "circular-dependency"}, "True")
    (tmp_path / "docs/a.md").write_text("# A\n\nMore words.\n\nDEPENDS_ON: [[b]]\n")
    wiki = Brain.open(tmp_path)._wiki
    for number in range(6):
        assert f"{number}.md" in wiki.with_changes({f"{number}.md": b"# New\n"}).orphans
    assert lint() == ({"orphan", "circular-dependency"}, "False")
    (tmp_path / "docs/b.md").write_text("# B\n\n[[a]] [[lost]]\n")
    assert lint() == (set(), "True")


def test_a_verdict_follows_the_nav(tmp_path):
    write_wiki(tmp_path, PAGES)
    assert findings(tmp_path, "orphan") == [("orphan", "lost.md", 1)]
    write_wiki(tmp_path, PAGES, config="nav: [lost.md]\n")
    assert findings(tmp_path, "orphan") == []
