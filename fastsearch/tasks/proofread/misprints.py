"""Finds where one changed letter would complete a missing word.

With only one letter wrong, one half of the word is right. So the halves are sought like any
other words, and the other half is then compared with the grid.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from ...engines import new_engine
from ...model.arrays import I64, U32
from ...model.directions import COL_STEPS, ROW_STEPS, mask_of
from ...model.patterns import Columns, Patterns, Piece
from ...model.puzzles import Grids, Puzzles, is_hole
from ...solver.pieces import scans
from ...solver.search import Search


class Misprints(NamedTuple):
    """The first such place of each word that has one."""

    places: Columns
    offset: I64  # of the wrong letter, in the word
    code: U32  # of the right one
    others: I64  # whether changing another cell would do as well


def find_misprints(
    search: Search, group: Puzzles, missing: I64, allowed: tuple[int, ...]
) -> Misprints:
    patterns, grids = search.lexicon.patterns, group.grids
    pattern = np.searchsorted(patterns.word, missing)
    pattern = pattern[patterns.length[pattern] > 1]  # Any cell at all would complete one letter.
    word, start, length = patterns.word[pattern], patterns.start[pattern], patterns.length[pattern]
    codes, ligatures = search.lexicon.codes(group)
    cut = length // 2
    halves = Patterns(
        patterns.letters,
        np.column_stack([start, start + cut]).ravel(),
        np.column_stack([cut, length - cut]).ravel(),
        np.arange(2 * len(word), dtype=np.int32),
        np.full(2 * len(word), mask_of(allowed), np.uint8),
        2 * np.searchsorted(word, group.banks.bounds if len(group) > 1 else []),
        patterns.width + len(ligatures),
    )
    found = [np.empty((7, 0), np.int64)]  # a column for each place, unpacked below
    if len(word):
        engine = new_engine(search.choice.name, halves)
        for batch in chain.from_iterable(scans(engine, Piece(grids, codes), int(length.max()))):
            found.append(_complete(batch, halves, grids, codes))
    table = np.concatenate(found, axis=1)
    order = np.lexsort(table[3::-1])  # by word, row, column and direction
    index, row, col, direction, puzzle, offset, cell = table[:, order]
    first = np.flatnonzero(np.diff(index, prepend=-1))
    others = np.maximum.reduceat(cell, first) - np.minimum.reduceat(cell, first)
    index, offset = index[first], offset[first]
    places = Columns(
        puzzle[first], word[index], row[first], col[first], direction[first], length[index]
    )
    return Misprints(places, offset, patterns.letters[start[index] + offset], others)


def _complete(hits: Columns, halves: Patterns, grids: Grids, codes: U32) -> I64:
    """Of the places where a half was found, those where the other is wrong in one letter."""
    second, other = hits.word & 1, hits.word ^ 1
    size = halves.length[other].astype(np.int32)
    down, across = ROW_STEPS.take(hits.direction), COL_STEPS.take(hits.direction)
    rows, cols = grids.rows.take(hits.puzzle), grids.cols.take(hits.puzzle)
    # The found half is inside the grid, so only the far end of the other may not be.
    far = np.where(second, -size, hits.length + size - 1)
    far_row, far_col = hits.row + down * far, hits.col + across * far
    hit = np.flatnonzero((far_row >= 0) & (far_row < rows) & (far_col >= 0) & (far_col < cols))

    # Compare the other half, whose first letter is `first` steps from the found one's.
    stride = down[hit] * cols[hit] + across[hit]
    first = np.where(second[hit], -size[hit], hits.length[hit])
    cell = (
        grids.bounds[hits.puzzle[hit]] + hits.row[hit] * cols[hit] + hits.col[hit] + first * stride
    )
    letter, size = halves.start[other[hit]], size[hit]
    wrong, errors = np.zeros((2, len(hit)), np.int64)
    alive, step = np.arange(len(hit)), 0
    while len(alive):
        differs = alive[
            codes[grids.cells[cell[alive] + step * stride[alive]]]
            != halves.letters[letter[alive] + step]
        ]
        errors[differs] += 1
        wrong[differs] = step
        step += 1
        alive = alive[(errors[alive] < 2) & (size[alive] > step)]

    cell += wrong * stride
    kept = np.flatnonzero((errors == 1) & ~is_hole(grids.cells[cell]))
    hit, back = hit[kept], np.minimum(first[kept], 0)
    row, col = hits.row[hit] + down[hit] * back, hits.col[hit] + across[hit] * back
    offset = wrong[kept] + np.maximum(first[kept], 0)
    return np.stack(
        [hits.word[hit] >> 1, row, col, hits.direction[hit], hits.puzzle[hit], offset, cell[kept]]
    )
