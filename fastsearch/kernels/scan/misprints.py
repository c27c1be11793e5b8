"""Given where half of a word stands, tells if the other half is wrong in just one letter."""

from typing import NamedTuple

import numpy as np

from ...aot import helper, kernel, u
from ...model.arrays import I64, U8
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile
from ..steps import steps_of

NOWHERE = 1 << 62


class Misprints(NamedTuple):
    """For each word, the first place at which one changed letter would complete it."""

    place: I64  # 8 * cell + direction, or NOWHERE
    offset: I64  # of the wrong letter, in the word
    cell: I64  # of the wrong letter, in the grid
    several: I64  # whether changing another cell would do as well


def new_misprints(words: int) -> Misprints:
    return Misprints(np.full(words, NOWHERE), *np.zeros((3, words), np.int64))


@kernel
def complete_halves(
    hits: Matches, halves: Patterns, whole: Tile, is_hole: U8, wrap: int, best: Misprints
) -> int:
    """Patterns 2i and 2i + 1 are the halves of word i, and lie side by side in `halves.letters`."""
    grids = whole.grids
    for i in range(len(hits.word_index)):
        word, puzzle = hits.word_index[i] >> 1, hits.puzzle_index[i]
        start, length = (
            halves.start[2 * word],
            halves.length[2 * word] + halves.length[2 * word + 1],
        )
        rows, cols, direction = grids.rows[puzzle], grids.cols[puzzle], hits.direction_index[i]
        down, across = steps_of(direction)
        back = halves.length[2 * word] * (hits.word_index[i] & 1)
        row, col = hits.row[i] - down * back, hits.col[i] - across * back
        if wrap:
            row, col = row % rows, col % cols
        elif not (is_inside(row, down, length, rows) and is_inside(col, across, length, cols)):
            continue
        place = 8 * (row * cols + col) + direction
        if best.several[word] and place >= best.place[word]:
            continue
        wrong = offset = cell = 0
        for step in range(length):
            here = (row + step * down) % rows * cols + (col + step * across) % cols
            point = grids.cells[u(grids.bounds[puzzle] + here)]
            if is_hole[u(min(point, len(is_hole) - 1))] or (step > 0 and here == place >> 3):
                wrong = 2
            elif whole.codes[u(point)] != halves.letters[u(start + step)]:
                wrong, offset, cell = wrong + 1, step, here
            if wrong > 1:
                break
        if wrong == 1:
            best.several[word] |= best.place[word] != NOWHERE and best.cell[word] != cell
            if place < best.place[word]:
                best.place[word], best.offset[word], best.cell[word] = place, offset, cell
    return 0


@helper
def is_inside(first: int, step: int, length: int, size: int) -> bool:
    return 0 <= first < size and 0 <= first + step * (length - 1) < size
