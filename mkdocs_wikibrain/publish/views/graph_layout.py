"""Where pages go in the graph: each cluster is a disc of rings, with its most linked-to page in the middle.

A force-directed layout would take seconds, and let pages overlap. This one takes time in proportion to the links, and
keeps pages at least one unit apart. Points are complex numbers.
"""

import cmath
import math
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

_MARGIN = 0.6
_GAP = 0.2
_DIRECTIONS = [cmath.rect(1, math.tau * step / 18) for step in range(18)]
# The picture is this much wider than it is high.
_ASPECT = 1.15
# A cluster of fewer pages is one ring, with nothing in the middle.
_LEAST_WITH_CENTRE = 6


class Disc(Struct, frozen=True):
    centre: complex
    radius: float


class Layout(Struct, frozen=True):
    points: list[complex]
    discs: list[Disc]


def lay_out(clusters: Sequence[Sequence[int]], links: Sequence[Sequence[int]]) -> Layout:
    """`clusters` has every page once, and `links[n]` the pages that page n links to."""
    links_in = Counter(target for targets in links for target in targets)
    neighbours = [list(targets) for targets in links]
    for source, targets in enumerate(links):
        for target in targets:
            neighbours[target].append(source)
    cluster_of = {page: number for number, pages in enumerate(clusters) for page in pages}
    rings = [_split_into_rings(sorted(pages, key=lambda page: -links_in[page])) for pages in clusters]
    ties = [Counter(cluster_of[other] for page in pages for other in neighbours[page]) for pages in clusters]
    discs = _pack([each[-1][0] + _MARGIN for each in rings], ties)

    points = [discs[cluster_of[page]].centre for page in range(len(links))]
    # The second pass sees where the first put the outer rings and the later clusters.
    for _ in range(2):
        for disc, cluster in zip(discs, rings, strict=True):
            for radius, pages in cluster:
                pulls = {page: sum(_unit(points[other] - disc.centre) for other in neighbours[page]) for page in pages}
                for page, direction in _spread(pulls).items():
                    points[page] = disc.centre + radius * direction
    return Layout(points, discs)


def _split_into_rings(pages: list[int]) -> list[tuple[float, list[int]]]:
    """The radius and the pages of each ring, from the inside out."""
    if len(pages) < _LEAST_WITH_CENTRE:
        return [(_radius_for(len(pages)), pages)]
    rings, start = [(0.0, pages[:1])], 1
    while start < len(pages):
        room = 6 * len(rings)
        # A few pages left over widen the last ring, which takes less space than a ring of their own.
        end = len(pages) if len(pages) - start <= room + 4 else start + room
        rings.append((max(len(rings), _radius_for(end - start)), pages[start:end]))
        start = end
    return rings


def _radius_for(pages: int) -> float:
    return 0.5 / math.sin(math.pi / pages) if pages > 1 else 0


def _spread(pulls: dict[int, complex]) -> dict[int, complex]:
    """Evenly spaced directions, in the order of the pulls and turned to agree with them."""
    order = sorted(pulls, key=lambda page: round(cmath.phase(pulls[page]), 6))
    even = {page: cmath.rect(1, math.tau * place / len(order)) for place, page in enumerate(order)}
    turn = _unit(sum(pulls[page] / even[page] for page in order)) or 1
    return {page: direction * turn for page, direction in even.items()}


def _pack(radii: list[float], ties: list[Counter[int]]) -> list[Disc]:
    """Each disc in turn takes the free place, beside an earlier one, that is nearest to those it is linked with."""
    discs: list[Disc] = []
    for radius, tied in zip(radii, ties, strict=True):
        weights = [tied[number] for number in range(len(discs))]
        # Half way to the middle, to keep the picture compact.
        goal = sum(weight * disc.centre for weight, disc in zip(weights, discs, strict=True)) / (2 * sum(weights) or 1)
        places = [disc.centre + (disc.radius + radius + _GAP) * way for disc in discs for way in _DIRECTIONS]
        places.sort(key=lambda place: round(math.hypot((place - goal).real / _ASPECT, (place - goal).imag), 6))
        free = (place for place in places if all(abs(place - disc.centre) > disc.radius + radius for disc in discs))
        discs.append(Disc(next(free, 0j), radius))
    return discs


def _unit(point: complex) -> complex:
    return point / abs(point) if abs(point) > 1e-6 else 0j
