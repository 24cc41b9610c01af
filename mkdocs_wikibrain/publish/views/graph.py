"""The graph page: a map of layers and domains, each of which opens into its pages."""

from collections import Counter

from msgspec import Struct

from .groups import group_pages
from .map import heaviest, lay_out
from .view import Ref, View, render

# The map is drawn twice, since one that is shrunk to fit a phone cannot be read.
_WIDTHS = {"wide": 760, "narrow": 360}
# Past this many pages a drawing is unreadable, so only the group's hubs are drawn and the rest are listed.
_MAX_DRAWN, _HUBS = 30, 12
_MAX_CYCLES = 20
_MARKS = ("cycle", "orphan", "stale")


class Arc(Struct, frozen=True):
    start: int
    end: int
    kind: str


class Group(Struct, frozen=True):
    id: str
    name: str
    size: int
    counts: dict[str, int]
    drawn: list[Ref]
    arcs: list[Arc]
    listed: list[Ref]


def graph_page(view: View, here: str) -> str:
    wiki = view.wiki
    bands: dict[str, list[Group]] = {}
    id_of: dict[str, str] = {}
    for number, (band, members) in enumerate(group_pages(wiki, list(wiki.pages)).items()):
        for index, (name, paths) in enumerate(members.items()):
            group = _group(view, here, f"wikibrain-group-{number}-{index}", name, paths)
            bands.setdefault(band, []).append(group)
            id_of |= dict.fromkeys(paths, group.id)
    pairs = ((id_of[source], id_of[target]) for source, targets in wiki.graph.outbound.items() for target in targets)
    links = Counter((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    shown = heaviest(links)
    sizes = {band: [(each.id, each.name, each.size) for each in groups] for band, groups in bands.items()}
    return render(
        "graph",
        maps={kind: lay_out(sizes, shown, width) for kind, width in _WIDTHS.items()},
        bands=bands,
        groups={each.id: each for groups in bands.values() for each in groups},
        hidden_lines=len(links) - len(shown),
        pages=len(wiki.pages),
        links=sum(map(len, wiki.graph.outbound.values())),
        totals=_counts(view, list(wiki.pages)),
        cycles=[[view.ref(here, path) for path in cycle.loop] for cycle in wiki.graph.dependency_cycles[:_MAX_CYCLES]],
        more_cycles=len(view.cycles[_MAX_CYCLES:]),
    )


def _group(view: View, here: str, group_id: str, name: str, paths: list[str]) -> Group:
    wiki = view.wiki
    drawn, listed = paths, []
    if len(paths) > _MAX_DRAWN:
        drawn = sorted(paths, key=lambda path: -len(wiki.graph.inbound.get(path, ())))[:_HUBS]
        listed = sorted(paths, key=lambda path: wiki.title(path).casefold())
    return Group(
        group_id,
        name,
        len(paths),
        _counts(view, paths),
        [view.ref(here, path) for path in drawn],
        _arcs(view, drawn),
        [view.ref(here, path) for path in listed],
    )


def _counts(view: View, paths: list[str]) -> dict[str, int]:
    return {mark: count for mark in _MARKS if (count := sum(mark in view.marks[path] for path in paths))}


def _arcs(view: View, paths: list[str]) -> list[Arc]:
    """An arc for each linked pair of pages. Typed links and cycles come last, so that they are drawn on top."""
    rows = {path: row for row, path in enumerate(paths)}
    kinds: dict[tuple[int, int], int] = {}
    for source, row in rows.items():
        for target in view.wiki.graph.outbound[source] & rows.keys():
            is_typed = target in view.dependencies.get(source, ())
            in_cycle = is_typed and any(source in cycle and target in cycle for cycle in view.cycles)
            ends = (min(row, rows[target]), max(row, rows[target]))
            kinds[ends] = max(kinds.get(ends, 0), is_typed + in_cycle)
    ordered = sorted((kind, ends) for ends, kind in kinds.items())
    return [Arc(*ends, ("plain", "typed", "cycle")[kind]) for kind, ends in ordered]
