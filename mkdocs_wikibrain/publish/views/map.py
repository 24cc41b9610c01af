"""Where things go on the graph page's map: a band for each layer, a circle for each group, and lines between."""

import math
import textwrap
from collections import Counter

from msgspec import Struct

from .view import shorten

_BAND_TITLE = 24
_BETWEEN_BANDS = 8
_LINE_HEIGHT = 15
_LARGEST_RADIUS = 27
# How many characters fit under a circle, and how wide its place then is.
_SHORT_LABEL, _LONG_LABEL = (14, 90), (19, 120)
_MAX_LINES = 60


class Circle(Struct, frozen=True):
    id: str
    label: list[str]
    x: int
    y: int
    radius: float


class Band(Struct, frozen=True):
    name: str
    y: int
    height: int


class Line(Struct, frozen=True):
    ends: tuple[str, str]
    links: int
    width: float
    curve: str


class Map(Struct, frozen=True):
    width: int
    height: int
    bands: list[Band]
    circles: list[Circle]
    lines: list[Line]


def heaviest(links: Counter[tuple[str, str]]) -> dict[tuple[str, str], int]:
    return dict(sorted(links.items(), key=lambda each: (-each[1], each[0]))[:_MAX_LINES])


def lay_out(groups: dict[str, list[tuple[str, str, int]]], links: dict[tuple[str, str], int], width: int) -> Map:
    """`groups` has the id, name and number of pages of each band's groups; `links` is keyed by pairs of ids."""
    largest = max([6, *(pages for members in groups.values() for _, _, pages in members)])
    bands, circles, top = [], {}, 0
    for band, members in groups.items():
        is_short = all(shorten(name, _SHORT_LABEL[0]) == name for _, name, _ in members)
        characters, place = _SHORT_LABEL if is_short else _LONG_LABEL
        rows = math.ceil(len(members) / (width // place))
        in_a_row = math.ceil(len(members) / rows)
        row_height = 2 * _LARGEST_RADIUS + 16 + _LINE_HEIGHT * (1 if is_short else 2)
        for index, (group_id, name, pages) in enumerate(members):
            row, column = divmod(index, in_a_row)
            circles[group_id] = Circle(
                group_id,
                _label(name, characters),
                x=round(width * (column + 0.5) / min(in_a_row, len(members) - row * in_a_row)),
                y=top + _BAND_TITLE + row * row_height + _LARGEST_RADIUS + 4,
                # Its area, not its radius, follows the number of pages.
                radius=round(max(13, _LARGEST_RADIUS * math.sqrt(pages / largest)), 1),
            )
        bands.append(Band(band, top, _BAND_TITLE + rows * row_height))
        top += bands[-1].height + _BETWEEN_BANDS
    most = max([8, *links.values()])
    lines = [
        Line(ends, count, round(0.6 + 4 * count / most, 1), _curve(circles[ends[0]], circles[ends[1]]))
        for ends, count in links.items()
    ]
    return Map(width, top, bands, list(circles.values()), lines)


def _label(name: str, characters: int) -> list[str]:
    first, *rest = textwrap.wrap(name, characters) or [""]
    return [shorten(line, characters) for line in (first, " ".join(rest).replace("- ", "-")) if line]


def _curve(one: Circle, other: Circle) -> str:
    """An SVG path between two circles, curved so that it avoids the circles between them."""
    across, down = abs(one.x - other.x), abs(one.y - other.y)
    lift = 0 if down else min(84, 0.3 * across)
    swing = min(70, 0.25 * down) if across < 40 else 0
    return (
        f"M{one.x} {one.y}Q{(one.x + other.x) / 2 + swing:.0f} {(one.y + other.y) / 2 - lift:.0f} {other.x} {other.y}"
    )
