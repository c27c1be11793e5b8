"""Cuts work to a size that stays in cache and spreads over threads."""

from collections.abc import Iterator

import numpy as np

from ..engines import Engine
from ..model.arrays import U32, bounds_of, spans
from ..model.patterns import Columns, Piece
from ..model.puzzles import Grids, Puzzles

GROUP_CELLS = 1 << 17


def groups(puzzles: Puzzles) -> Iterator[Puzzles]:
    """Runs of small puzzles, and each large one by itself."""
    for first, stop in spans(bounds_of(np.diff(puzzles.grids.bounds) + 1), GROUP_CELLS):
        yield puzzles.part(first, stop)


def scans(engine: Engine, grids: Grids, codes: U32, longest: int) -> list[Iterator[Columns]]:
    """Independent scans of one group, whose matches laid end to end are in order."""
    if len(grids.cells) <= GROUP_CELLS or len(grids.rows) > 1:
        return [engine.scan(Piece(grids, codes))]
    grid, reach = grids.grid(0), max(longest - 1, 0)
    rows, cols = grid.shape
    if cols > GROUP_CELLS:  # Matches come row by row, so only a single row can be cut across.
        height, width = 1, GROUP_CELLS
    else:
        height, width = max(GROUP_CELLS // cols, 3 * reach), cols
    return [
        _scan_band(
            engine,
            grid,
            codes,
            reach,
            range(rows)[top : top + height],
            range(cols)[left : left + width],
        )
        for top in range(0, rows, height)
        for left in range(0, cols, width)
    ]


def _scan_band(
    engine: Engine, grid: U32, codes: U32, reach: int, rows: range, cols: range
) -> Iterator[Columns]:
    """The matches that start in these rows and columns. They end within `reach` of them."""
    top, left = max(rows.start - reach, 0), max(cols.start - reach, 0)
    band = grid[top : rows.stop + reach, left : cols.stop + reach]
    height, width = band.shape
    first_cell = (rows.start - top) * width + cols.start - left
    stop_cell = (rows.stop - 1 - top) * width + cols.stop - left
    grids = Grids.of(band.ravel(), np.array([height], np.int64), np.array([width], np.int64))
    for batch in engine.scan(Piece(grids, codes, first_cell, stop_cell)):
        batch.row[:] += top
        batch.col[:] += left
        yield batch
