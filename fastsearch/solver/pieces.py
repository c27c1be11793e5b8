"""Cuts work to a size that stays in cache and spreads over threads."""

from collections.abc import Iterator

import numpy as np

from ..engines import Engine
from ..model.arrays import bounds_of, spans
from ..model.patterns import Columns, Piece, Room
from ..model.puzzles import Grids, Puzzles

GROUP_CELLS = 1 << 17


def groups(puzzles: Puzzles) -> Iterator[Puzzles]:
    """Runs of small puzzles, and each large one by itself."""
    for first, stop in spans(bounds_of(np.diff(puzzles.grids.bounds) + 1), GROUP_CELLS):
        yield puzzles.part(first, stop)


def scans(
    engine: Engine, whole: Piece, longest: int, room: Room = Columns.empty
) -> list[Iterator[Columns]]:
    """Independent scans of one group, whose matches laid end to end are in order."""
    grids = whole.grids
    if len(grids.cells) <= GROUP_CELLS or len(grids.rows) > 1:
        return [engine.scan(whole, room)]
    grid, reach = grids.grid(0), max(longest - 1, 0)
    rows, cols = grid.shape
    if cols > GROUP_CELLS:  # Matches come row by row, so only a single row can be cut across.
        height, width = 1, GROUP_CELLS
    else:
        height, width = max(GROUP_CELLS // cols, 3 * reach), cols

    def scan_band(row: int, col: int) -> Iterator[Columns]:
        """The matches that start in the band from here. They end within `reach` of it."""
        top, left = max(row - reach, 0), max(col - reach, 0)
        bottom, right = min(row + height, rows), min(col + width, cols)
        band = grid[top : bottom + reach, left : right + reach]
        pitch = band.shape[1]
        piece = Piece(
            Grids.of(band.ravel(), np.array([len(band)], np.int64), np.array([pitch], np.int64)),
            whole.codes,
            first_cell=(row - top) * pitch + col - left,
            stop_cell=(bottom - 1 - top) * pitch + right - left,
        )
        for batch in engine.scan(piece, room):
            batch.row[:] += top
            batch.col[:] += left
            yield batch

    return [scan_band(row, col) for row in range(0, rows, height) for col in range(0, cols, width)]
