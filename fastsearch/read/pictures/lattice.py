"""Finds marks that stand in rows and columns.

A lattice grows from three by three marks, a whole row or column at a time. Its places are a smooth
function of row and column, which absorbs skew, perspective and the curl of a page.
"""

from typing import Any, NamedTuple

import numpy as np

from ...model.arrays import F64, I64
from .marks import Marks

_SMALLEST_LETTER = 6  # pixels high
_WIDEST_LETTER = 2.2  # times its height
_ALIKE = 1.9  # the most that the heights of two letters differ by
_WIDEST_PITCH = 6  # heights
_STEEPEST = 0.65  # the slope of a row, or of a column from upright
_SLACK = 0.3  # cells: how far a letter may stand from its place
_LOOSEST_FIT = 0.15  # cells: how far the usual letter of a new line may
_UNEVEN = 0.2  # cells: how much wider or narrower a row or a column may be
_CROWDED = 0.5  # more marks to a cell than the grid has. Such a line is a list of words.
_FEWEST_FOUND = 0.6  # of the letters of a new line
_PATTERN = 0.05  # Nine marks whose areas differ by less than this share are no letters.
_MOST_MARKS, _SEEDS, _MOST_GROWN = 6_000, 160, 25
FEWEST_CELLS = 16
_ROUND = np.array([(col, row) for row in (-1, 0, 1) for col in (-1, 0, 1)])


class Lattice(NamedTuple):
    rows: int
    cols: int
    terms: F64
    height: float  # of its usual mark, in pixels

    def place(self, cells: Any) -> F64:
        """The pixels (across, down) of cells (column, row), which may lie between or outside."""
        return _powers(np.asarray(cells, float), self.cols, self.rows) @ self.terms

    def axes(self, cells: Any) -> F64:
        """At each cell, the steps to the next column and row, as the columns of a matrix."""
        steps = [self.place(cells + half) - self.place(cells - half) for half in np.eye(2) / 2]
        return np.stack(steps, axis=-1)

    @property
    def cells(self) -> I64:
        """In reading order."""
        return np.indices((self.rows, self.cols))[::-1].reshape(2, -1).T


def lattices_of(marks: Marks) -> list[Lattice]:
    """The largest first. No two share a mark."""
    width, height = marks.sizes.T
    fits = (height >= _SMALLEST_LETTER) & (width <= _WIDEST_LETTER * height)
    chosen = np.flatnonzero(fits & (height < min(marks.labels.shape) / 2))
    chosen = chosen[np.argsort(-marks.areas[chosen], kind="stable")[:_MOST_MARKS]]
    centres, heights = marks.centres[chosen], height[chosen]
    grown: list[tuple[Lattice, I64]] = []
    is_taken = np.zeros(len(chosen), bool)
    for seed, axes in _seeds(centres, heights, marks.areas[chosen]):
        if is_taken[seed] or len(grown) == _MOST_GROWN:
            continue
        alike = np.flatnonzero(_are_alike(heights, heights[seed]))
        lattice, members = _grown(centres[alike], centres[seed], axes)
        is_taken[members := alike[members]] = True
        grown.append((lattice._replace(height=float(np.median(heights[members]))), members))
    lattices, is_taken[:] = [], False
    for lattice, members in sorted(grown, key=lambda each: -len(each[1])):
        if lattice.rows * lattice.cols >= FEWEST_CELLS and not is_taken[members].any():
            is_taken[members] = True
            lattices.append(lattice)
    return lattices


def _are_alike(heights: Any, height: Any) -> Any:
    return (heights < _ALIKE * height) & (height < _ALIKE * heights)


def _seeds(centres: F64, heights: I64, areas: I64) -> list[tuple[int, F64]]:
    """Marks with a neighbour on all eight sides, and the steps to those. The evenest are first."""
    seeds = []
    for seed in np.unique(np.linspace(0, len(centres) - 1, _SEEDS * bool(len(centres)), dtype=int)):
        offsets = centres - centres[seed]
        is_near = np.abs(offsets).max(axis=1) < 1.5 * _WIDEST_PITCH * heights[seed]
        near = np.flatnonzero(is_near & _are_alike(heights, heights[seed]))
        offsets = offsets[near]
        steps = [_step(offsets, axis, sign) for axis in (0, 1) for sign in (1, -1)]
        axes = np.column_stack([steps[0] - steps[1], steps[2] - steps[3]]) / 2
        if not np.isfinite(axes).all() or np.linalg.det(axes) < heights[seed] ** 2 / 2:
            continue
        nearest, misses = _nearest(offsets, _ROUND @ axes.T, axes)
        if misses.max() < _SLACK and np.ptp(areas[near[nearest]]) > _PATTERN * areas[seed]:
            seeds.append((misses.mean(), int(seed), axes))
    return [seed[1:] for seed in sorted(seeds, key=lambda seed: seed[:2])]


def _step(offsets: F64, axis: int, sign: int) -> F64:
    along, aside = sign * offsets[:, axis], np.abs(offsets[:, 1 - axis])
    ahead = offsets[(aside < _STEEPEST * along) & (along >= _SMALLEST_LETTER / 2)]
    return ahead[(ahead**2).sum(axis=1).argmin()] if len(ahead) else np.full(2, np.nan)


def _misses(centres: F64, places: F64, axes: F64) -> F64:
    """From each place to each mark, in cells."""
    to_cells = np.linalg.inv(axes).T
    (xs, ys), (across, down) = (centres @ to_cells).T, (places @ to_cells).T
    return np.maximum(np.abs(across[:, None] - xs), np.abs(down[:, None] - ys))


def _crowding(centres: F64, places: F64, axes: F64) -> float:
    """How many marks these cells hold on average."""
    return np.count_nonzero(_misses(centres, places, axes) < 0.5) / len(places)


def _next_line(centres: F64, places: F64, axes: F64, axis: int) -> tuple[I64, F64]:
    """As `_nearest`, but the whole line may stand a little nearer or further."""
    offsets = (centres[_nearest(centres, places, axes)[0]] - places) @ np.linalg.inv(axes).T
    shift = np.clip(np.median(offsets[:, axis]), -_UNEVEN, _UNEVEN)
    return _nearest(centres, places + shift * axes[:, axis], axes)


def _nearest(centres: F64, places: F64, axes: F64) -> tuple[I64, F64]:
    """For each place: (the nearest mark, how many cells off that is)."""
    misses = _misses(centres, places, axes)
    nearest = misses.argmin(axis=1)
    return nearest, misses[np.arange(len(places)), nearest]


def _grown(centres: F64, middle: F64, axes: F64) -> tuple[Lattice, I64]:
    """(the lattice round a seed, its marks)."""
    members, cells = _nearest(centres, middle + _ROUND @ axes.T, axes)[0], _ROUND + 1
    size = np.array([3, 3])
    most_crowding = _crowding(centres, centres[members], axes) + _CROWDED
    lattice, has_grown = _fitted(cells, centres[members], size), True
    while has_grown:
        has_grown = False
        for axis, is_before in (0, False), (1, False), (0, True), (1, True):
            line = np.full((size[1 - axis], 2), -1 if is_before else size[axis])
            line[:, 1 - axis] = np.arange(len(line))
            places, axes = lattice.place(line), lattice.axes(line[len(line) // 2])
            nearest, misses = _next_line(centres, places, axes, axis)
            is_found = (misses < _SLACK) & ~np.isin(nearest, members)
            if is_found.mean() < _FEWEST_FOUND or np.median(misses[is_found]) > _LOOSEST_FIT:
                continue
            if _crowding(centres, places, axes) > most_crowding:
                continue
            members = np.concatenate([members, nearest[is_found]])
            cells = np.concatenate([cells, line[is_found]])
            cells[:, axis] += is_before
            size[axis] += 1
            lattice, has_grown = _fitted(cells, centres[members], size), True
    return lattice, members


def _fitted(cells: I64, centres: F64, size: I64) -> Lattice:
    cols, rows = size.tolist()
    terms = np.linalg.lstsq(_powers(cells.astype(float), cols, rows), centres, rcond=None)[0]
    return Lattice(rows, cols, terms.astype(float), 0)


def _powers(cells: F64, cols: int, rows: int) -> F64:
    """A side may bend once for every few cells that it has, up to twice."""
    x, y = np.moveaxis(cells / [cols, rows] - 0.5, -1, 0)
    across, down = (1 + (side >= 7) + (side >= 13) for side in (cols, rows))
    most = max(across, down, 1 + (min(cols, rows) >= 5))
    powers = [x**i * y**j for i in range(across + 1) for j in range(down + 1) if i + j <= most]
    return np.stack(powers, axis=-1)
