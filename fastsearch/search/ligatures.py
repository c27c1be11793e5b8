"""Finds the matches that use a cell of several letters, such as QU or ß.

To a scan, such a cell is a hole. So the lines through these cells are spelled out, a letter to a
cell, and scanned as rows. That costs the same whatever the words, and whatever other puzzles hold.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ..model.arrays import I64, U32, Bools, bounds_of, owners_of, ranges
from ..model.directions import STEPS, opposite
from ..model.matches import Matches
from ..model.patterns import Ligatures, Tile
from ..model.puzzles import Grids
from ..model.rules import Rules
from .engines import Engine

_EAST = 0
_FAR = 1 << 30


class Spelling:
    """The codes of point i are `codes[start[i]:start[i] + size[i]]`."""

    def __init__(self, table: U32, ligatures: Ligatures) -> None:
        self.size = np.ones(len(table), np.int8)
        self.start = np.arange(len(table), dtype=np.int32)
        sizes = list(map(len, ligatures.values()))
        self.size[list(ligatures)] = sizes
        self.start[list(ligatures)] = len(table) + bounds_of(sizes)[:-1]
        self.codes = np.concatenate([table, *ligatures.values()], dtype=np.uint32, casting="unsafe")


def with_ligatures(
    batches: Iterable[Matches], tile: Tile, spelling: Spelling, engine: Engine, rules: Rules
) -> Iterator[Matches]:
    """A tile's matches in order, given those that use no ligature. The engine reports all in E."""
    extra = _matches(tile, spelling, engine, rules)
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


def _matches(tile: Tile, spelling: Spelling, engine: Engine, rules: Rules) -> Matches:
    grids = tile.grids
    special = np.flatnonzero(spelling.size[grids.cells] > 1)
    ends: dict[int, I64] = {}
    found = [np.empty((4, 0), np.int64)]
    for direction in rules.directions if len(special) else ():
        lines = _lines_through(grids, special, direction)
        cell, last, word, length = _along(*lines, tile, spelling, engine)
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


def _lines_through(grids: Grids, cells: I64, direction: int) -> tuple[I64, Bools]:
    """(the cells of those lines, end to end; whether each is the last of its line)."""
    grid = owners_of(grids.bounds, cells)
    rows, cols, (down, across) = grids.rows[grid], grids.cols[grid], STEPS[direction]
    row, col = np.divmod(cells - grids.bounds[grid], cols)

    def steps_to_edge(sign: int) -> I64:
        vertical = np.choose(sign * down + 1, [row, _FAR, rows - 1 - row])
        return np.minimum(vertical, np.choose(sign * across + 1, [col, _FAR, cols - 1 - col]))

    stride, behind = down * cols + across, steps_to_edge(-1)
    starts, line = np.unique(cells - behind * stride, return_index=True)
    sizes = (behind + steps_to_edge(1) + 1)[line]
    index = ranges(np.zeros(len(sizes), np.int64), sizes)
    is_last = index == np.repeat(sizes - 1, sizes)
    return np.repeat(starts, sizes) + index * np.repeat(stride[line], sizes), is_last


def _along(cells: I64, is_last: Bools, tile: Tile, spelling: Spelling, engine: Engine) -> I64:
    """Four rows: the first cell, the last, the word and the length of each match on some lines."""
    points = tile.grids.cells[cells]
    sizes = spelling.size[points].astype(np.int64)
    bounds = bounds_of(sizes + is_last)  # A hole follows each line.
    letters = np.zeros(bounds[-1], np.uint32)
    letters[ranges(bounds[:-1], sizes)] = spelling.codes[ranges(spelling.start[points], sizes)]
    starting, ending = np.full((2, len(letters) + 1), -1)
    starting[bounds[:-1]] = ending[bounds[:-1] + sizes] = np.arange(len(cells))
    owner = owners_of(tile.grids.bounds, cells)
    cols = np.diff(bounds[owner.searchsorted(np.arange(len(tile.grids.rows) + 1))])
    rows = Grids.of(letters, np.minimum(cols, 1), cols)
    same = np.arange(letters.max() + 1, dtype=np.uint32)
    found = [np.empty((4, 0), np.int64)]
    for batch in engine.scan(Tile(rows, same, tile.puzzle), Matches.empty):
        batch = batch.take(batch.direction_index == _EAST)
        start = rows.bounds[batch.puzzle_index - tile.puzzle] + batch.col
        first, last = starting[start], ending[start + batch.length]
        length = last - first + 1
        is_match = (first >= 0) & (last >= 0) & (length < batch.length)
        found.append(np.stack([cells[first], cells[last], batch.word_index, length])[:, is_match])
    return np.concatenate(found, axis=1)
