"""The room in which one grid after another is searched."""

from typing import NamedTuple

import numpy as np

from ...aot import helper, u
from ...model.arrays import I64, U32
from ...model.patterns import Patterns
from ...model.puzzles import Grids

# What a scan keeps in `Workspace.cursor` between calls.
GRID, HIT, HITS = range(3)


class Workspace(NamedTuple):
    frame: U32  # the grid's codes, in a frame of zeros
    moves: U32  # moves[8 * cell + direction]; at a hit, they become its first ending
    hits: U32  # the indexes into `moves` at which some pattern starts
    cursor: I64
    marks: U32  # These two are for `sieve`.
    starts: U32


def new_workspace(grids: Grids, patterns: Patterns) -> Workspace:
    """Room for the largest frame, and a hit in every direction of it."""
    shapes = zip(grids.rows.tolist(), grids.cols.tolist(), strict=True)
    size = max([(rows + 2) * (cols + 1) for rows, cols in set(shapes)], default=0) + 1
    has_banks = len(patterns.banks) > 0
    room = np.empty((23 if has_banks else 17) * size, np.uint32)
    moves, hits, frame = room[: 8 * size], room[8 * size : 16 * size], room[16 * size : 17 * size]
    starts = np.zeros(3 * patterns.width * has_banks, np.uint32)
    return Workspace(frame, moves, hits, np.array([-1, 0, 0], np.int64), room[17 * size :], starts)


def finished(work: Workspace, grids: Grids) -> bool:
    return bool(work.cursor[GRID] == len(grids.rows))


@helper
def frame_grid(frame: U32, grids: Grids, codes: U32, start: int, rows: int, cols: int) -> None:
    """Put cell (row, col) at `(row + 1) * pitch + col + 1`. Rows share the column between them."""
    pitch = cols + 1
    for row in range(rows):
        frame[u((row + 1) * pitch)] = 0
        for col in range(cols):
            point = grids.cells[u(start + row * cols + col)]
            frame[u((row + 1) * pitch + col + 1)] = codes[point]
    for i in range(pitch + 1):
        frame[u(i)] = frame[u((rows + 1) * pitch + i)] = 0
