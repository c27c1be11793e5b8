"""The rules for lines that wrap. Tiles let a line run on for ever, so some matches must go."""

from functools import cache
from itertools import chain

import numpy as np

from ..model.arrays import Bools
from ..model.directions import COL_STEPS, ROW_STEPS, STEPS
from ..model.matches import Matches
from ..model.patterns import Ligatures, Tile
from ..words.dictionary import Dictionary


def wrapped(matches: Matches, whole: Tile, dictionary: Dictionary, ligatures: Ligatures) -> Matches:
    """Those that use no cell twice and repeat no other, with the shapes of their grids."""
    grids, rules = whole.grids, dictionary.rules
    rows, cols = grids.rows[matches.puzzle_index], grids.cols[matches.puzzle_index]
    direction, length = matches.direction_index, matches.length
    matches.wrap_rows, matches.wrap_cols = rows.astype(np.int32), cols.astype(np.int32)
    diagonal = np.lcm(grids.rows, grids.cols)[matches.puzzle_index]
    period = np.where(direction & 1, diagonal, np.where(direction & 2, rows, cols))
    kept = length <= period
    if min(grids.rows.min(), grids.cols.min()) > 2:
        return matches.take(kept)
    where = np.minimum(rows, 3), np.minimum(cols, 3), direction
    kept &= ~_shadowed(rules.directions, 1)[where] | (length == 1)
    if not rules.twice:
        # On a line of two cells, one direction leads both there and back.
        row, col = matches.row + ROW_STEPS[direction], matches.col + COL_STEPS[direction]
        is_back = row % rows * cols + col % cols < matches.row * cols + matches.col
        second = _shadowed(rules.directions, -1)[where] | (period == 2) & is_back
        seconds = np.flatnonzero(second & kept & (length > 1))
        kept[seconds] = ~_read_both_ways(matches.take(seconds), whole, dictionary, ligatures)
    return matches.take(kept)


def _read_both_ways(
    matches: Matches, whole: Tile, dictionary: Dictionary, ligatures: Ligatures
) -> Bools:
    if not ligatures:
        return np.isin(matches.word_index, dictionary.palindromes)
    # A cell such as AN is not turned round with its line, so the cells decide and not the word.
    both = []
    places = matches.named(None, dictionary.words)
    for puzzle, match in zip(matches.puzzle_index.tolist(), places, strict=True):
        points = [int(whole.grids.grid(puzzle)[cell]) for cell in match.cells]
        cells = [ligatures.get(point, [int(whole.codes[point])]) for point in points]
        both.append(list(chain(*cells)) == list(chain(*reversed(cells))))
    return np.array(both, bool)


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
