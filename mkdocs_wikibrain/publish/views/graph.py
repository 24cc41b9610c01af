"""The graph page: a map of layers and domains, each of which opens into its pages."""

import math
from collections import Counter

from msgspec import Struct

from ...wiki.graph import shortest_loop
from ...wiki.structure import dependencies
from .groups import grouped
from .view import Ref, View, render

WIDTH = 760
_IN_A_ROW = 6
_ROW_HEIGHT = 112
_BAND_TITLE = 26
_MOST_EDGES = 60
# A group with more pages or links than this is listed, not drawn: the drawing would be a smear.
_MOST_DRAWN, _MOST_ARCS = 40, 160
_PAGE_ROW = 24
_MARKS = ("cycle", "orphan", "stale")


class Arc(Struct, frozen=True):
    start: int
    end: int
    kind: str


class Group(Struct):
    id: str
    name: str
    pages: list[Ref]
    counts: dict[str, int]
    x: float
    y: float
    radius: float
    # None for a group that is listed.
    arcs: list[Arc] | None


class Band(Struct, frozen=True):
    name: str
    y: float
    height: float
    groups: list[Group]


class Edge(Struct, frozen=True):
    one: Group
    other: Group
    links: int
    width: float
    bend: tuple[float, float]


def graph_page(view: View, here: str) -> str:
    wiki = view.wiki
    by_band = grouped(wiki, list(wiki.pages))
    largest = max((len(paths) for groups in by_band.values() for paths in groups.values()), default=1)
    depends = dependencies(wiki)
    group_of: dict[str, Group] = {}
    bands, top = [], 0.0
    for band, groups in by_band.items():
        rows = math.ceil(len(groups) / _IN_A_ROW)
        in_a_row = math.ceil(len(groups) / rows)
        bands.append(Band(band, top, _BAND_TITLE + rows * _ROW_HEIGHT, []))
        for index, (name, paths) in enumerate(groups.items()):
            row, column = divmod(index, in_a_row)
            group = Group(
                id=f"wikibrain-group-{len(bands)}-{index}",
                name=name,
                pages=[view.ref(here, path) for path in paths],
                counts={mark: count for mark in _MARKS if (count := sum(mark in view.marks[path] for path in paths))},
                x=WIDTH * (column + 0.5) / min(in_a_row, len(groups) - row * in_a_row),
                y=top + _BAND_TITLE + row * _ROW_HEIGHT + 34,
                # Its area, not its radius, follows the number of pages.
                radius=max(13, 31 * math.sqrt(len(paths) / max(largest, 6))),
                arcs=_arcs(view, paths, depends),
            )
            bands[-1].groups.append(group)
            group_of |= dict.fromkeys(paths, group)
        top += bands[-1].height + 8
    edges, hidden = _edges(view, group_of)
    return render(
        "graph",
        width=WIDTH,
        height=top,
        row=_PAGE_ROW,
        bands=bands,
        edges=edges,
        hidden_edges=hidden,
        pages=len(wiki.pages),
        links=sum(map(len, wiki.outbound.values())),
        totals={mark: sum(mark in marks for marks in view.marks.values()) for mark in _MARKS},
        cycles=[[view.ref(here, path) for path in shortest_loop(depends, tangle[0])] for tangle in view.cycles[:20]],
    )


def _edges(view: View, group_of: dict[str, Group]) -> tuple[list[Edge], int]:
    """The heaviest connections between groups, and how many lighter ones are left out."""
    groups = {group.id: group for group in group_of.values()}
    pairs = (
        (group_of[source].id, group_of[target].id)
        for source, targets in view.wiki.outbound.items()
        for target in targets
    )
    counts = Counter((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])
    heaviest = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:_MOST_EDGES]
    edges = []
    for (one_id, other_id), links in heaviest:
        one, other = groups[one_id], groups[other_id]
        # Bent, so that it does not run through the groups that lie between its ends.
        lift = min(70, 0.22 * abs(one.x - other.x)) if one.y == other.y else 0
        swing = 0.18 * abs(one.y - other.y) if abs(one.x - other.x) < 40 else 0
        bend = ((one.x + other.x) / 2 + swing, (one.y + other.y) / 2 - lift)
        edges.append(Edge(one, other, links, 0.8 + 4 * math.sqrt(links / max(heaviest[0][1], 8)), bend))
    return edges, len(counts) - len(edges)


def _arcs(view: View, paths: list[str], depends: dict[str, set[str]]) -> list[Arc] | None:
    if len(paths) > _MOST_DRAWN:
        return None
    rows = {path: row for row, path in enumerate(paths)}
    kinds: dict[tuple[int, int], int] = {}
    for source, row in rows.items():
        for target in view.wiki.outbound[source] & rows.keys():
            is_typed = target in depends.get(source, ())
            in_cycle = is_typed and any(source in tangle and target in tangle for tangle in view.cycles)
            ends = (min(row, rows[target]), max(row, rows[target]))
            kinds[ends] = max(kinds.get(ends, 0), is_typed + in_cycle)
    arcs = [
        Arc(*ends, ("plain", "typed", "cycle")[kind])
        for kind, ends in sorted((kind, ends) for ends, kind in kinds.items())
    ]
    return arcs if len(arcs) <= _MOST_ARCS else None
