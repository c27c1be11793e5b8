"""What the Python engines share: grids' lines as one string, and offsets back to matches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model.arrays import I64, bounds_of, owners_of, ranges, spans, text_of
from ...model.directions import STEPS
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile
from . import BATCH, Allocate

# From a text to pairs, laid end to end: where a spelling's last letter is, and its index.
Finder = Callable[[str], I64]
# Small grids that share a list are searched as one text, up to this many cells.
_CELLS_AT_ONCE = 1 << 13


class _Bank(NamedTuple):
    find: Finder | None
    patterns: I64  # in order of spelling
    twins: I64 | None  # bounds of each spelling's patterns, if any that fold alike share one


class LineEngine(ABC):
    def __init__(self, patterns: Patterns) -> None:
        self._patterns = patterns
        text, stop = text_of(patterns.letters), patterns.start + patterns.length
        self._keys = [
            text[a:b] for a, b in zip(patterns.start.tolist(), stop.tolist(), strict=True)
        ]
        self._shared = None if len(patterns.banks) else self._bank(0, len(self._keys))

    @abstractmethod
    def finder(self, spellings: list[str]) -> Finder:
        """Get ready to find every occurrence of these distinct spellings. There is at least one."""

    def scan(self, tile: Tile, allocate: Allocate) -> Iterator[Matches]:
        grids, banks = tile.grids, self._patterns.banks[tile.puzzle :]
        hits: list[I64] = []
        size = 0
        for first, stop in spans(grids.bounds, _CELLS_AT_ONCE if self._shared else -1):
            bank = self._shared or self._bank(banks[first], banks[first + 1])
            hits.append(self._hits(bank, tile, first, stop))
            size += hits[-1].shape[1]
            if size >= BATCH or stop == len(grids.rows):
                matches = self._in_order(tile, *np.concatenate(hits, axis=1))
                for at in range(0, len(matches), 2 * BATCH):
                    yield matches.take(slice(at, at + 2 * BATCH))
                hits, size = [], 0

    def _bank(self, first: int, stop: int) -> _Bank:
        spellings = self._keys[first:stop]
        if len(set(spellings)) == len(spellings):
            return _Bank(
                self.finder(spellings) if spellings else None, np.arange(first, stop), None
            )
        numbers: dict[str, int] = {}
        spelling = [numbers.setdefault(spelling, len(numbers)) for spelling in spellings]
        order = first + np.argsort(spelling, kind="stable")
        return _Bank(self.finder(list(numbers)), order, bounds_of(np.bincount(spelling)))

    def _hits(self, bank: _Bank, tile: Tile, first: int, stop: int) -> I64:
        """Three rows: each hit's grid, its `8 * cell + direction`, and its pattern."""
        grids = tile.grids.part(first, stop)
        if not bank.find or not len(grids.cells):
            return np.empty((3, 0), np.int64)
        shapes = list(map(lines_of, grids.rows.tolist(), grids.cols.tolist()))
        codes = np.insert(tile.codes[grids.cells], grids.bounds[1:], 0)
        starts = (grids.bounds[:-1] + np.arange(len(shapes))).tolist()
        lines = [codes[start:][cells] for start, (cells, _) in zip(starts, shapes, strict=True)]
        end, spelling = bank.find(text_of(np.concatenate(lines))).reshape(-1, 2).T
        if bank.twins is not None:
            counts = bank.twins[spelling + 1] - bank.twins[spelling]
            end, spelling = np.repeat(end, counts), ranges(bank.twins[spelling], counts)
        pattern, places = bank.patterns[spelling], np.concatenate([places for _, places in shapes])
        grid = first + owners_of(bounds_of(list(map(len, lines))), end)
        return np.stack([grid, places[end - self._patterns.length[pattern] + 1], pattern])

    def _in_order(self, tile: Tile, grid: I64, place: I64, pattern: I64) -> Matches:
        rows, cols, direction = tile.grids.rows[grid], tile.grids.cols[grid], place & 7
        row, col = np.divmod(place >> 3, cols)
        length = self._patterns.length[pattern]
        wanted = self._patterns.directions[pattern] >> direction & 1 == 1
        wanted &= (row >= tile.top) & (row < rows - tile.bottom)
        wanted &= (col >= tile.left) & (col < cols - tile.right)
        # Patterns that are alike come in list order, and stay so.
        order = np.argsort((grid << 32 | place) << 10 | length, kind="stable")
        order = order[wanted[order]]
        row, col = row + (tile.row - tile.top), col + (tile.col - tile.left)
        word = self._patterns.word[pattern]
        fields: list[Any] = [grid + tile.puzzle, word, row, col, direction, length]
        matches = Matches.empty(len(order))
        for array, field in zip(matches.arrays, fields, strict=False):
            array[:] = field[order]
        return matches


def lines_of(rows: int, cols: int) -> tuple[I64, I64]:
    """All lines of all directions, end to end: each position's cell, and `8 * cell + direction`.

    Between lines stands the cell past the last.
    """
    return (_small_lines if rows * cols < 4096 else _lines)(rows, cols)


def _lines(rows: int, cols: int) -> tuple[I64, I64]:
    # With a column of gaps at the right of the grid, the lines of a direction are the columns of
    # the same numbers, reshaped to its stride.
    if not rows:
        return np.zeros(1, np.int64), np.zeros(1, np.int64)
    gap, pitch = rows * cols, cols + 1
    padded = np.full((rows + 1, pitch), gap)
    padded[:rows, :cols] = np.arange(gap).reshape(rows, cols)
    cells = []
    for down, across in STEPS[:4]:
        stride = down * pitch + across
        flat = np.append(padded, np.full(stride + -padded.size % stride, gap))
        line = flat.reshape(-1, stride).T.ravel()
        cells.append(line[(line != gap) | (np.roll(line, 1) != gap)])
    cells += [np.append(line[::-1], gap) for line in cells]
    places = [8 * line + direction for direction, line in enumerate(cells)]
    return np.concatenate(cells), np.concatenate(places)


_small_lines = lru_cache(maxsize=128)(_lines)
