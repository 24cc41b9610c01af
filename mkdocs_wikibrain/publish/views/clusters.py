"""Clusters: pages that link to each other more than to the rest. Pages are numbers here."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

# More could not be told apart in one picture.
MAX_CLUSTERS = 60
_SEED = 0
# Louvain's last passes each take as long as the first, and move almost no page.
_LEAST_GAIN = 0.01


class Cluster(Struct, frozen=True):
    name: str
    pages: list[int]


def find_clusters(titles: Sequence[str], links: Sequence[Sequence[int]]) -> list[Cluster]:
    """The largest first, each named for its most linked-to page. `links[n]` has the pages that page n links to."""
    import networkx as nx

    # The order of a set of numbers, unlike one of paths, is the same in every process, and Louvain depends on it.
    graph: nx.Graph[int] = nx.Graph()
    graph.add_edges_from((source, target) for source, targets in enumerate(links) for target in targets)
    found = nx.community.louvain_communities(graph, threshold=_LEAST_GAIN, seed=_SEED) if graph else []
    ranked = sorted(found, key=lambda pages: (-len(pages), min(pages)))
    links_in = Counter(target for targets in links for target in targets)

    def name_of(pages: set[int]) -> str:
        return titles[min(pages, key=lambda page: (-links_in[page], page))]

    clusters = [Cluster(name_of(pages), sorted(pages)) for pages in ranked[:MAX_CLUSTERS]]
    rest = {
        "Smaller clusters": sorted(page for pages in ranked[MAX_CLUSTERS:] for page in pages),
        "No links": [page for page in range(len(titles)) if page not in graph],
    }
    return clusters + [Cluster(name, pages) for name, pages in rest.items() if pages]
