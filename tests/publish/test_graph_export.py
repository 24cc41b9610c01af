"""`wikibrain graph`, in its three formats."""

import networkx
import pytest

from tests.support import wikibrain, wikibrain_json

TITLE = 'A "]</b> & --> 池'
PAGES = {
    "index.md": "# Home\n\n[[a]] [[a]] [gone](gone.md)\n",
    "a.md": f"---\ntitle: '{TITLE}'\ndomain: db\ndepends_on: b\nlast_updated: 2020-01-01\n---\n",
    "b.md": "---\nextends: a\n---\n# B\n\n[[a]]\n",
    "lost.md": "# Lost\n",
    "clients/acme/index.md": "# Acme\n\n[[b]]\n",
    "clients/globex/index.md": "# Globex\n",
}
EDGES = [
    ("a.md", "b.md", "depends-on"),
    ("b.md", "a.md", "extends"),
    ("b.md", "a.md", None),
    ("index.md", "a.md", None),
]


@pytest.fixture
def root(make_wiki):
    return make_wiki(PAGES, preset="open")


def test_json(root):
    graph = wikibrain_json(root, "graph")
    marks = {node["path"]: [key for key in ("stale", "orphan", "in_cycle") if node[key]] for node in graph["nodes"]}
    assert marks == {"a.md": ["stale", "in_cycle"], "b.md": ["in_cycle"], "index.md": [], "lost.md": ["orphan"]}
    assert sorted((tuple(edge.values()) for edge in graph["edges"]), key=str) == EDGES


def test_graphml_is_read_back(root):
    graph = networkx.parse_graphml(wikibrain(root, "graph", "--format", "graphml").stdout)
    assert sorted(graph.edges(data="rel"), key=str) == EDGES
    assert graph.nodes["a.md"].items() >= {"title": TITLE, "domain": "db", "stale": True}.items()


def test_mermaid(root):
    lines = [line.strip() for line in wikibrain(root, "graph", "--format", "mermaid").stdout.splitlines()]
    assert lines[:4] == ["flowchart LR", 'subgraph g0["db"]', 'n0["A #34;#93;#60;/b#62; #38; --#62; 池"]', "end"]
    assert {"n0 -->|depends-on| n1", "n2 --> n0", "class n3 orphan", "class n0,n1 in_cycle"} <= set(lines)


@pytest.mark.parametrize(
    ("flags", "clients"), [(["--client", "acme"], ["Acme"]), (["--all-clients"], ["Acme", "Globex"])]
)
def test_clients_are_exported_only_when_named(root, flags, clients):
    nodes = wikibrain_json(root, "graph", *flags)["nodes"]
    assert [node["title"] for node in nodes if node["layer"] == "clients"] == clients
