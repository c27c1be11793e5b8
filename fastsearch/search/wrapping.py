"""The rules for lines that wrap. Tiles let a line run on for ever, so some matches must go."""

from functools import cache

import numpy as np

from ..model.arrays import I64, Bools
from ..model.directions import COL_STEPS, ROW_STEPS, STEPS
from ..model.matches import Matches
from ..model.puzzles import Grids
from ..model.rules import Rules


def wrapped(matches: Matches, grids: Grids, rules: Rules, palindromes: I64) -> Matches:
    """Those that use no cell twice and repeat no other, with the shapes of their grids."""
    rows, cols = grids.rows[matches.puzzle_index], grids.cols[matches.puzzle_index]
    direction, length = matches.direction_index, matches.length
    matches.wrap_rows, matches.wrap_cols = rows.astype(np.int32), cols.astype(np.int32)
    diagonal = np.lcm(grids.rows, grids.cols)[matches.puzzle_index]
    period = np.where(direction & 1, diagonal, np.where(direction & 2, rows, cols))
    kept = length <= period
    if min(grids.rows.min(), grids.cols.min()) <= 2:
        where = np.minimum(rows, 3), np.minimum(cols, 3), direction
        repeats = _shadowed(rules.directions, 1)[where]
        if not rules.twice:
            mirrors = _shadowed(rules.directions, -1)[where]
            # On a line of two cells, one direction leads both there and back.
            row, col = matches.row + ROW_STEPS[direction], matches.col + COL_STEPS[direction]
            is_back = row % rows * cols + col % cols < matches.row * cols + matches.col
            repeats |= np.isin(matches.word_index, palindromes) & (
                mirrors | (period == 2) & is_back
            )
        kept &= ~repeats | (length == 1)
    return matches.take(kept)


@cache
def _shadowed(allowed: tuple[int, ...], sign: int) -> Bools:
    """By [rows, cols, direction]: whether an earlier direction takes the same steps, times `sign`.

    That happens only across one or two cells, so 3 stands for any larger side.
    """
    table = np.zeros((4, 4, 8), bool)
    for rows, cols in np.ndindex(3, 3):
        for place, direction in enumerate(allowed):
            down, across = (sign * step for step in STEPS[direction])
            table[rows + 1, cols + 1, direction] = any(
                (STEPS[other][0] - down) % (rows + 1)
                == (STEPS[other][1] - across) % (cols + 1)
                == 0
                for other in allowed[:place]
            )
    return table
