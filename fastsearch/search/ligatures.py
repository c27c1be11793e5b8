"""Finds the matches that use a cell of several letters, such as QU or ß.

To a scan, such a cell is a hole. So the lines through these cells are looked up in a trie.
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from ..kernels.scan.ligatures import (
    CELL,
    DIRECTION,
    FIELDS,
    LAST_CELL,
    LENGTH,
    PATTERN,
    find_ligature_matches,
)
from ..kernels.words.trie import Trie, lettering_of
from ..model.arrays import I64, U32, owners_of
from ..model.directions import mask_of, opposite
from ..model.matches import Matches
from ..model.patterns import Ligatures, Tile
from ..words.dictionary import Dictionary


class LigatureFinder:
    def __init__(
        self, dictionary: Dictionary, trie: Trie, codes: U32, ligatures: Ligatures
    ) -> None:
        self.dictionary, is_ligature = dictionary, np.zeros(len(codes), np.uint8)
        is_ligature[list(ligatures)] = 1
        lettering = lettering_of(trie, codes, ligatures)
        self._find = partial(find_ligature_matches, trie, lettering, is_ligature)

    def find(self, tile: Tile) -> I64:
        """A row for each of FIELDS."""
        dictionary, count = self.dictionary, len(tile.grids.cells) // 8
        roots = np.arange(len(tile.grids.rows), dtype=np.int32) + tile.puzzle
        roots *= len(dictionary.patterns.banks) > 0
        job = tile.grids, roots, mask_of(dictionary.rules.directions), dictionary.longest
        while True:
            out = np.empty((count, FIELDS), np.int64)
            if (count := self._find(*job, out.ravel())) <= len(out):
                return out[:count].T


def with_ligatures(
    batches: Iterable[Matches], tile: Tile, finder: LigatureFinder
) -> Iterator[Matches]:
    """A tile's matches in order, given those that use no ligature."""
    extra = _matches(tile, finder)
    places = _places(extra, tile)
    for batch in batches:
        # Of two matches at one place, that with the ligature is the longer.
        own = _places(batch, tile)
        due = int(places.searchsorted(own[-1]))
        order = np.argsort(np.concatenate([own, places[:due]]), kind="stable")
        yield Matches.join([batch, extra.take(slice(due))]).take(order)
        extra, places = extra.take(slice(due, None)), places[due:]
    yield from [extra] if len(extra) else []


def _places(matches: Matches, tile: Tile) -> I64:
    """Numbers that sort as the puzzle, row, column and direction do."""
    grid = matches.puzzle_index - tile.puzzle
    cell = (matches.row - tile.row) * tile.grids.cols[grid] + matches.col - tile.col
    return 8 * (tile.grids.bounds[grid] + cell) + matches.direction_index


def _matches(tile: Tile, finder: LigatureFinder) -> Matches:
    grids, rules, every = tile.grids, finder.dictionary.rules, finder.find(tile)
    ends: dict[int, I64] = {}
    found = []
    for direction in rules.directions:
        cell, length, pattern, last = every[[CELL, LENGTH, PATTERN, LAST_CELL]][
            :, every[DIRECTION] == direction
        ]
        word = finder.dictionary.patterns.word[pattern]
        is_kept = (length > 1) | (direction == rules.directions[0])
        if not rules.twice and opposite(direction) in ends:
            is_kept &= ~np.isin(cell << 32 | word, ends[opposite(direction)])
        ends[direction] = last << 32 | word
        found.append(np.stack([cell, np.full(len(cell), direction), length, word])[:, is_kept])
    fields = np.concatenate(found, axis=1)
    cell, directions, length, word = fields[:, np.lexsort(fields[::-1])]
    grid = owners_of(grids.bounds, cell)
    row, col = np.divmod(cell - grids.bounds[grid], grids.cols[grid])
    is_inside = (row >= tile.top) & (row < grids.rows[grid] - tile.bottom)
    is_inside &= (col >= tile.left) & (col < grids.cols[grid] - tile.right)
    row, col = row + (tile.row - tile.top), col + (tile.col - tile.left)
    matches = Matches.empty(len(cell))
    values = grid + tile.puzzle, word, row, col, directions, length
    for array, value in zip(matches.arrays, values, strict=False):
        array[:] = value
    return matches.take(is_inside)
