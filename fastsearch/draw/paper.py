"""Chooses the sizes at which a heading, a grid and a list share one printed sheet.

The page has no script to measure text with, so widths are estimates that allow for a wide font.
All lengths are in millimetres.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ..model.letters import width_of

# What both A4 and Letter leave inside the margins, less a little to spare.
_WIDTH, _HEIGHT = 180, 243
_POINT = 25.4 / 72
_LIST_POINTS = 12, 11, 10, 9, 8, 7, 6
_MOST_COLUMNS = 10
_LARGEST_CELL = 14
# These follow the style sheet.
_REMARK_POINTS = 9
_LEADING = 1.4
_GAP = 2.2  # between columns, in ems
_LETTER = 0.6  # of its cell


class Fit(NamedTuple):
    heading_points: int
    list_points: int
    columns: int
    grid_width: float
    is_cramped: bool  # whether the list needs the smallest type, and may not fit even so

    def as_css(self) -> str:
        return (
            f"--heading:{self.heading_points}pt;--list:{self.list_points}pt;"
            f"--columns:{self.columns};--printed:{self.grid_width:.1f}mm"
        )


def fit(heading: str, remark: str, shape: tuple[int, int], entries: Sequence[str]) -> Fit:
    """The list gets the largest type that leaves the grid's letters at least as large."""
    heading_points = 18 if _lines(_ems(heading), 20) == 1 else 13
    room = _HEIGHT - _height(_lines(1.2 * _ems(heading), heading_points), heading_points)
    room -= _height(_lines(_ems(remark), _REMARK_POINTS), _REMARK_POINTS)
    rows, cols = shape[0] + 1, shape[1] + 1
    widths = sorted(map(_ems, entries), reverse=True)
    for points in _LIST_POINTS:
        columns, lines = _columns(widths, points)
        cell = (room - _height(lines, points)) / rows
        if _LETTER * cell >= points * _POINT:
            break
    cell = min(max(cell, _HEIGHT / 3 / rows), _WIDTH / cols, _LARGEST_CELL)
    return Fit(heading_points, points, columns, cell * cols, points == _LIST_POINTS[-1])


def _columns(widths: list[float], points: int) -> tuple[int, int]:
    """(columns, lines of text), given the widest entries first.

    The list's own order does not count, so that a puzzle and its key come out alike.
    """
    across = _WIDTH / (points * _POINT) + _GAP
    for columns in range(min(_MOST_COLUMNS, ceil(len(widths) / 3)), 1, -1):
        if sum(widths[:columns]) + columns * _GAP <= across:
            return columns, ceil(len(widths) / columns)
    return 1, sum(_lines(width, points) for width in widths)


def _ems(text: str) -> float:
    capitals, broad = sum(map(str.isupper, text)), sum(map(text.count, "MWmw@ЖШЩЮжшщю"))
    return 0.58 * width_of(text) + 0.1 * capitals + 0.3 * broad


def _lines(ems: float, points: int) -> int:
    return ceil(ems * points * _POINT / _WIDTH)


def _height(lines: int, points: int) -> float:
    return lines * points * _POINT * _LEADING
