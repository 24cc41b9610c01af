"""The graph page: data for `graph.js` to draw, and lists of hubs, orphans, loops and clusters."""

from collections import Counter
from typing import Any

from msgspec import Struct

from .clusters import Cluster, find_clusters
from .graph_layout import lay_out
from .view import Ref, View, render

_HUBS = 12
_LOOPS_OF_A_CYCLE = 50


class State(Struct, frozen=True):
    name: str
    # How it reads after a count of one, and of any other number.
    one: str
    many: str
    # An SVG path about the origin, so that colour is not the only sign.
    shape: str


# A page is drawn in the first state that it has.
_STATES = (
    State("cycle", "in a cycle", "in a cycle", "M0-1.3 1.3 0 0 1.3-1.3 0Z"),
    State("error", "with an error", "with errors", "M0-1.4.4-.5 1.3-.4.6.3.8 1.2 0 .7-.8 1.2-.6.3-1.3-.4-.4-.5Z"),
    State("doubted", "in doubt", "in doubt", "M0 1.3 1.2-.9H-1.2Z"),
    State("orphan", "orphan", "orphans", "M0-1.3 1.2.9H-1.2Z"),
    State("stale", "stale", "stale", "M-.9-.9H.9V.9H-.9Z"),
    State("retired", "retired", "retired", "M-.6-1 0-.4.6-1 1-.6.4 0 1 .6.6 1 0 .4-.6 1-1 .6-.4 0-1-.6Z"),
    State("draft", "draft", "drafts", "M0-1A1 1 0 0 0 0 1 1 1 0 0 0 0-1M0-.5A.5.5 0 0 1 0 .5.5.5 0 0 1 0-.5"),
    State("current", "unmarked", "unmarked", "M0-1A1 1 0 0 0 0 1 1 1 0 0 0 0-1"),
)


def graph_page(view: View, here: str) -> str:
    wiki = view.wiki
    refs = {path: view.ref(here, path) for path in sorted(wiki.pages)}
    pages, numbers = list(refs.values()), {path: number for number, path in enumerate(refs)}
    links = [sorted(numbers[target] for target in wiki.graph.outbound[path]) for path in refs]
    links_in = Counter(target for targets in links for target in targets)
    clusters = find_clusters([page.title for page in pages], links)
    states = _states(view)
    counts = Counter(name for names in states.values() for name in names)
    hubs = sorted(links_in, key=lambda page: (-links_in[page], page))[:_HUBS]
    return render(
        "graph",
        pages=len(pages),
        links=links_in.total(),
        legend=[(state, counts[state.name]) for state in _STATES if counts[state.name]],
        drawing=build_drawing(pages, [states[path] for path in refs], links, clusters),
        hubs=[(pages[page], links_in[page], len(links[page])) for page in hubs],
        orphans=[page for page in pages if "orphan" in page.marks],
        cycles=[_describe_cycle(view, cycle.pages, refs) for cycle in wiki.graph.dependency_cycles],
        one_way_loops=[each for each in view.findings if each.rule == "circular-link"],
        url_of={path: page.url for path, page in refs.items()}.get,
        clusters=[
            (cluster.name, sorted((pages[page] for page in cluster.pages), key=lambda page: page.title.casefold()))
            for cluster in clusters
        ],
    )


def build_drawing(
    pages: list[Ref], states: list[list[str]], links: list[list[int]], clusters: list[Cluster]
) -> dict[str, Any]:
    """What `graph.js` reads. Rows are lists, since keys would double its size. Lengths are hundredths of a unit."""
    layout = lay_out([cluster.pages for cluster in clusters], links)

    def place(point: complex) -> tuple[int, int]:
        return round(100 * point.real), round(100 * point.imag)

    return {
        "pages": [
            (page.title, page.path, page.url, *place(point), names, targets)
            for page, point, names, targets in zip(pages, layout.points, states, links, strict=True)
        ],
        "clusters": [
            (cluster.name, *place(disc.centre), round(100 * disc.radius), cluster.pages)
            for cluster, disc in zip(clusters, layout.discs, strict=True)
        ],
    }


def _states(view: View) -> dict[str, list[str]]:
    with_errors = {each.path for each in view.findings if each.severity == "error"}
    states = {}
    for path, marks in view.marks.items():
        tests = {"error": path in with_errors, "doubted": any(doubt != "stale" for doubt in view.doubts(path))}
        states[path] = [each.name for each in _STATES if each.name in marks or tests.get(each.name)] or ["current"]
    return states


def _describe_cycle(view: View, paths: list[str], refs: dict[str, Ref]) -> tuple[list[list[Ref]], list[Ref]]:
    """The loops among pages that all depend on each other, and the pages that are only in loops past the limit."""
    from ...wiki.links.graph_analysis import build_digraph, find_loops

    members = set(paths)
    graph = build_digraph({path: sorted(view.wiki.graph.dependencies[path] & members) for path in paths})
    loops = find_loops(graph, _LOOPS_OF_A_CYCLE)
    return [[refs[path] for path in loop] for loop in loops], [
        refs[path] for path in sorted(members.difference(*loops))
    ]
