"""Cuts grids into tiles, of a size that stays in cache and spreads over threads."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..model.arrays import I64, U32, bounds_of, run_bounds, spans
from ..model.matches import Matches
from ..model.patterns import Tile
from ..model.puzzles import Grids, Puzzles

TILE_CELLS = 1 << 17
# The most matches that are held while the tiles of one band are put in order.
_HELD_MATCHES = 1 << 22

_TILES_WITH_BANKS = 4  # to a group, since such puzzles take less time than to start on a group
_USUAL_MARGIN = 24
# The rows of a band of a very wide grid. Each is a batch, and a thread gets only so far ahead.
_WIDE_BAND = 7

Scan = Callable[[Tile], Iterator[Matches]]


def groups(puzzles: Puzzles, cells: int = 0) -> Iterator[Puzzles]:
    """Runs of small puzzles, and each large one by itself. Those that wrap stand apart.

    `cells` is the most in a run, if not the usual.
    """
    if len(set(puzzles.wraps)) > 1:
        for first, stop in pairwise(run_bounds(np.array(puzzles.wraps))):
            yield from groups(puzzles.part(first, stop), cells)
        return
    sizes = np.diff(puzzles.grids.bounds) + 1
    most = cells or TILE_CELLS * (
        _TILES_WITH_BANKS if len(puzzles.banks.words) and not puzzles.banks.is_shared else 1
    )
    for first, stop in spans(bounds_of(np.where(sizes > TILE_CELLS, most + 1, sizes)), most):
        yield puzzles.part(first, stop)


def bands(scan: Scan, whole: Tile, longest: int | I64, wrap: bool) -> list[Iterator[Matches]]:
    """Independent scans of one group, whose matches laid end to end are in order.

    `longest` is the letters of the longest word, for all the grids or for each.
    """
    grids = whole.grids
    if len(grids.cells) <= TILE_CELLS or len(grids.rows) > 1:
        return [_scan_wrapped(scan, whole, longest) if wrap else scan(whole)]
    grid = _LargeGrid(scan, whole, max(int(np.max(longest)) - 1, 0), wrap)
    return [grid.scan_band(row, row + grid.height) for row in range(0, grid.rows, grid.height)]


class _LargeGrid:
    """Matches come row by row, so it is cut into bands of rows, and a wide band into tiles."""

    def __init__(self, scan: Scan, whole: Tile, reach: int, wrap: bool) -> None:
        self._scan, self._codes, self._grid = scan, whole.codes, whole.grids.grid(0)
        self._reach, self._wrap = reach, wrap
        self.rows, self.cols = self._grid.shape
        # Tall enough that the margins add little, unless that leaves too few bands for the threads.
        tallest = max(_WIDE_BAND, _WIDE_BAND * TILE_CELLS // self.cols)
        self.height = max(1, TILE_CELLS // self.cols, min(3 * reach, self.rows // 4, tallest))

    def scan_band(self, top: int, bottom: int) -> Iterator[Matches]:
        bottom = min(bottom, self.rows)
        height = min(bottom - top + 2 * self._reach, self.rows + 2 * self._reach * self._wrap)
        is_narrow = height * self.cols <= 4 * TILE_CELLS
        width = self.cols if is_narrow else max(TILE_CELLS // height, 3 * self._reach, 1)
        tiles = (self._tile(top, bottom, col, col + width) for col in range(0, self.cols, width))
        batches = (batch for tile in tiles for batch in self._scan(tile))
        if width >= self.cols or bottom - top == 1:
            yield from batches
            return
        held, size = [], 0
        for batch in batches:
            held.append(batch.compacted())
            if (size := size + len(batch)) > _HELD_MATCHES:
                # So many matches cost more than walking the margins again for thinner bands.
                done = (int(batch.col[-1]) + width) / self.cols
                step, held = max(1, int((bottom - top) * min(done, 1) / 2)), []
                for row in range(top, bottom, step):
                    yield from self.scan_band(row, min(row + step, bottom))
                return
        yield from _row_by_row(held, top, bottom)

    def _tile(self, top: int, bottom: int, left: int, right: int) -> Tile:
        right, reach = min(right, self.cols), self._reach
        if self._wrap:
            margins = [reach] * 4
            rows, cols = (
                np.arange(top - reach, bottom + reach),
                np.arange(left - reach, right + reach),
            )
            cells = self._grid[np.ix_(rows % self.rows, cols % self.cols)]
        else:
            margins = [
                min(reach, room) for room in (top, self.rows - bottom, left, self.cols - right)
            ]
            above, below, before, after = margins
            cells = self._grid[top - above : bottom + below, left - before : right + after]
        grids = Grids.of(cells.ravel(), *np.array(cells.shape, np.int64)[:, None])
        return Tile(grids, self._codes, 0, top, left, *margins)


def _row_by_row(batches: list[Matches], top: int, bottom: int) -> Iterator[Matches]:
    """The matches of neighbouring tiles in order, a few rows at a time."""
    step = max(1, (bottom - top) * TILE_CELLS // (sum(map(len, batches)) + 1))
    for row in range(top, bottom, step):
        parts = (batch.take(slice(*batch.row.searchsorted([row, row + step]))) for batch in batches)
        if len(matches := Matches.join(parts)):
            yield matches.take(np.argsort(matches.row, kind="stable")) if step > 1 else matches


def _scan_wrapped(scan: Scan, whole: Tile, longest: int | I64) -> Iterator[Matches]:
    """Each small grid gets margins that repeat its opposite edges."""
    grids = whole.grids
    # A line that is longer than its period would use a cell twice.
    needed = np.maximum(np.minimum(longest, np.lcm(grids.rows, grids.cols)) - 1, 0)
    # Neighbours share a tile and so a margin. A grid that needs a wide one does not impose it.
    margins = np.maximum(needed, needed[needed <= _USUAL_MARGIN].max(initial=0))
    rows, cols = ((side + 2 * margins) * (side > 0) for side in (grids.rows, grids.cols))
    cuts = {first for first, _ in spans(bounds_of(rows * cols), TILE_CELLS)}
    for first, stop in pairwise(sorted(cuts.union(run_bounds(margins)))):
        margin = int(margins[first])
        cells = [_with_margins(grids.grid(grid), margin) for grid in range(first, stop)]
        tiled = Grids.of(np.concatenate(cells), rows[first:stop], cols[first:stop])
        yield from scan(Tile(tiled, whole.codes, first, 0, 0, *[margin] * 4))


def _with_margins(grid: U32, margin: int) -> U32:
    if not grid.size:
        return grid.ravel()
    rows, cols = (_round(side, margin) for side in grid.shape)
    return grid.take(rows, 0).take(cols, 1).ravel()


@lru_cache(maxsize=256)
def _round(side: int, margin: int) -> I64:
    return np.arange(-margin, side + margin) % side
