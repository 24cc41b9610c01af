"""The link graph for other tools: as data, GraphML or Mermaid."""

import re

from msgspec import Struct
from msgspec.structs import asdict

from ..pages.text import one_line
from ..recall.listing import shown_names
from ..wiki.wiki import Wiki


class Node(Struct, frozen=True):
    path: str
    title: str
    layer: str | None
    domain: str | None
    status: str
    stale: bool
    orphan: bool
    in_cycle: bool


class Edge(Struct, frozen=True):
    source: str
    target: str
    # The link's type; None for a plain link.
    rel: str | None


class Graph(Struct, frozen=True):
    nodes: list[Node]
    edges: list[Edge]

    def as_graphml(self) -> str:
        import networkx

        graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        for node in self.nodes:
            graph.add_node(node.path, **{key: value for key, value in asdict(node).items() if value is not None})
        for number, edge in enumerate(self.edges):
            graph.add_edge(edge.source, edge.target, key=f"e{number}", **({"rel": edge.rel} if edge.rel else {}))
        return "\n".join(networkx.generate_graphml(graph)) + "\n"

    def as_mermaid(self) -> str:
        names = {node.path: f"n{number}" for number, node in enumerate(self.nodes)}
        groups: dict[str, list[Node]] = {}
        for node in self.nodes:
            groups.setdefault(" / ".join(filter(None, (node.layer, node.domain))), []).append(node)
        lines = ["flowchart LR"]
        for number, (name, nodes) in enumerate(groups.items()):
            boxes = [f'  {names[node.path]}["{_label(node.title)}"]' for node in nodes]
            lines += (
                [f'  subgraph g{number}["{_label(name)}"]', *(f"  {box}" for box in boxes), "  end"] if name else boxes
            )
        lines += (
            f"  {names[each.source]} -->{f'|{each.rel}|' if each.rel else ''} {names[each.target]}"
            for each in self.edges
        )
        for mark, colour in {"stale": "#c77700", "orphan": "#8b5cf6", "in_cycle": "#e0443e"}.items():
            if marked := [names[node.path] for node in self.nodes if getattr(node, mark)]:
                lines += [f"  classDef {mark} stroke:{colour},stroke-width:3px", f"  class {','.join(marked)} {mark}"]
        return "\n".join(lines) + "\n"


def _label(text: str) -> str:
    """Mermaid reads `#60;` as the character with that number, so no title can end its label or start a tag."""
    return re.sub(r"[^\w ,./()+-]", lambda found: f"#{ord(found[0])};", text)


def graph_of(wiki: Wiki) -> Graph:
    orphans, in_cycles = (
        set(wiki.orphans),
        {path for cycle in wiki.graph.dependency_cycles for path in cycle.pages},
    )
    nodes = [
        Node(
            path,
            one_line(shown_names(wiki, path)[0]),
            wiki.layer(path),
            one_line(wiki.domain(path) or "") or None,
            wiki.status(path),
            wiki.freshness.is_stale(path),
            path in orphans,
            path in in_cycles,
        )
        for path in wiki.pages
    ]
    edges = dict.fromkeys(
        Edge(path, target.path, link.rel or None)
        for path in wiki.pages
        for link, target in wiki.links(path)
        if target.path and target.path in wiki.graph.outbound[path] and link.kind != "definition"
    )
    return Graph(nodes, list(edges))
