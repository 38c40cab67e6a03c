"""The wide margin under a postcard, with its title and, for a team, a small figure for each player.

Its lengths are in pixels.
"""

import math
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

WIDTH = 1200
FONT = "Fredoka"
SVG = "{http://www.w3.org/2000/svg}"

_PAPER, _INK, _FACE = "#fff5de", "#4a2c1a", "#ffd983"
_COATS = ("#dd4b32", "#3f86b8", "#e9ab2b", "#4c9a6a", "#8a5fb0", "#e57fa0", "#2f9ea0", "#b0682f")
_TITLE_HEIGHT, _TITLE_SIZE = 84, 56
_GROUPS_IN_A_ROW = 5
_CROWD_HEIGHT, _LABEL_HEIGHT, _LABEL_SIZE = 92, 54, 22
_TALLEST_FIGURE = 80
# As a share of its height.
_WIDTH_OF_A_FIGURE = _WIDTH_OF_A_LETTER = 0.56


class Group(NamedTuple):
    name: str
    size: int


class Margin(NamedTuple):
    title: str = ""
    groups: tuple[Group, ...] = ()

    @property
    def rows(self) -> list[tuple[Group, ...]]:
        """As even as they can be."""
        groups = self.groups
        length = math.ceil(len(groups) / math.ceil(len(groups) / _GROUPS_IN_A_ROW)) if groups else 1
        return [groups[start : start + length] for start in range(0, len(groups), length)]

    @property
    def height(self) -> int:
        return _TITLE_HEIGHT + len(self.rows) * (_CROWD_HEIGHT + _LABEL_HEIGHT) if self.title else 0


NO_MARGIN = Margin()


def drawing_of(margin: Margin) -> Element:
    drawing = Element(f"{SVG}g")
    # It reaches a pixel under the picture, so that no seam shows.
    _add(drawing, "rect", y=-1, width=WIDTH, height=margin.height + 1, fill=_PAPER)
    _write(drawing, margin.title, WIDTH / 2, _TITLE_SIZE - 4, _TITLE_SIZE, WIDTH)
    coats, top = cycle(_COATS), _TITLE_HEIGHT
    room = WIDTH / max([3, *map(len, margin.rows)])
    for row in margin.rows:
        ground = top + _CROWD_HEIGHT
        for place, group in enumerate(row):
            middle, coat = WIDTH / 2 + (place - (len(row) - 1) / 2) * room, next(coats)
            for x, y, height in _crowd(group.size, room * 0.86):
                _figure(drawing, middle + x, ground + y, height, coat)
            _write(drawing, group.name, middle, ground + _LABEL_SIZE + 8, _LABEL_SIZE, room)
        top = ground + _LABEL_HEIGHT
    return drawing


def _crowd(size: int, room: float) -> Iterator[tuple[float, float, float]]:
    """Each figure's feet and height, in as many rows as let them be tallest."""

    def height_in(rows: int) -> float:
        fitting = room / math.ceil(size / rows) / _WIDTH_OF_A_FIGURE
        return min(_TALLEST_FIGURE, _CROWD_HEIGHT / rows, fitting)

    rows = max(range(1, size + 1), key=height_in)
    height, in_a_row = height_in(rows), math.ceil(size / rows)
    for number in range(size):
        row, place = divmod(number, in_a_row)
        beside = min(in_a_row, size - row * in_a_row)
        yield (place - (beside - 1) / 2) * height * _WIDTH_OF_A_FIGURE, -row * height, height


def _figure(drawing: Element, x: float, y: float, height: float, coat: str) -> None:
    """A walker in a hat, drawn 100 high with their feet at the origin."""
    figure = _add(drawing, "g", transform=f"translate({x:.1f} {y:.1f}) scale({height / 100:.3f})")
    _add(figure, "path", d="M-13-18H-3V0H-13ZM3-18H13V0H3Z", fill=_INK)
    _add(figure, "path", d="M-23-14V-38Q-23-58 0-58T23-38V-14Z", fill=coat)
    _add(figure, "circle", cy=-68, r=16, fill=_FACE)
    _add(figure, "path", d="M-25-74V-80H-14Q-14-96 0-96T14-80H25V-74Z", fill=coat)
    _add(figure, "circle", cx=-6, cy=-68, r=2, fill=_INK)
    _add(figure, "circle", cx=6, cy=-68, r=2, fill=_INK)


def _write(drawing: Element, text: str, x: float, y: float, size: float, room: float) -> None:
    size = min(size, room / (len(text) * _WIDTH_OF_A_LETTER))
    font = {"font-family": FONT, "font-size": size, "font-weight": 600, "text-anchor": "middle"}
    _add(drawing, "text", x=x, y=y, fill=_INK, **font).text = text


def _add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, SVG + tag, {name: str(value) for name, value in attributes.items()})
