"""What the two Python engines share: a grid's lines as one string, and offsets back to matches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..model.arrays import I64, bounds_of, ranges, text_of
from ..model.directions import STEPS
from ..model.patterns import Columns, Patterns, Piece, Room
from . import BATCH

# From a text to pairs, laid end to end: where a key's last letter is, and the key's index.
Finder = Callable[[str], I64]


class LineEngine(ABC):
    def __init__(self, patterns: Patterns) -> None:
        self._patterns = patterns
        text = text_of(patterns.letters)
        spans = zip(patterns.start.tolist(), patterns.length.tolist(), strict=True)
        self._keys = [text[start : start + length] for start, length in spans]
        self._shared = None if len(patterns.banks) else self._bank(0, len(self._keys))

    @abstractmethod
    def finder(self, keys: list[str]) -> Finder:
        """Get ready to find every occurrence of these distinct keys. There is at least one."""

    def scan(self, piece: Piece, room: Room) -> Iterator[Columns]:
        grids, banks = piece.grids, self._patterns.banks
        codes = piece.codes[grids.cells]
        hits: list[I64] = []
        size = 0
        for grid in range(len(grids.rows)):
            rows, cols = int(grids.rows[grid]), int(grids.cols[grid])
            bank = self._shared or self._bank(banks[grid], banks[grid + 1])
            if bank.find and rows:
                cells, places = (_small_lines if rows * cols < 4096 else _lines)(rows, cols)
                padded = np.append(codes[grids.bounds[grid] : grids.bounds[grid + 1]], 0)
                end, key = bank.find(text_of(padded[cells])).reshape(-1, 2).T
                if bank.twins is not None:
                    counts = bank.twins[key + 1] - bank.twins[key]
                    end, key = np.repeat(end, counts), ranges(bank.twins[key], counts)
                pattern = bank.patterns[key]
                place = places[end - self._patterns.length[pattern] + 1]
                hits.append(np.stack([np.full(len(place), grid), place, pattern]))
                size += len(place)
            if size >= BATCH or (size and grid == len(grids.rows) - 1):
                matches = self._in_order(piece, *np.concatenate(hits, axis=1))
                for first in range(0, matches.size, 2 * BATCH):
                    yield matches.take(slice(first, first + 2 * BATCH))
                hits, size = [], 0

    def _bank(self, first: int, stop: int) -> "_Bank":
        numbers: dict[str, int] = {}
        key = [numbers.setdefault(key, len(numbers)) for key in self._keys[first:stop]]
        twins = bounds_of(np.bincount(key)) if len(numbers) < len(key) else None
        find = self.finder(list(numbers)) if numbers else None
        return _Bank(find, first + np.argsort(key, kind="stable"), twins)

    def _in_order(self, piece: Piece, grid: I64, place: I64, pattern: I64) -> Columns:
        cell, direction = place >> 3, place & 7
        length = self._patterns.length[pattern]
        reported = self._patterns.directions[pattern] >> direction & 1 == 1
        wanted = reported & (cell >= piece.first_cell) & (cell < piece.stop_cell)
        order = np.lexsort((pattern, (grid << 32 | place) << 10 | length))
        order = order[wanted[order]]
        row, col = np.divmod(cell, piece.grids.cols[grid])
        fields: tuple[Any, ...] = grid, self._patterns.word[pattern], row, col, direction, length
        return Columns._make(
            field[order].astype(like.dtype)
            for field, like in zip(fields, Columns.empty().arrays, strict=True)
        )


class _Bank(NamedTuple):
    find: Finder | None
    patterns: I64  # in order of key
    twins: I64 | None  # bounds of each key's patterns, if any that fold alike share one


def _lines(rows: int, cols: int) -> tuple[I64, I64]:
    """All lines of all directions, end to end: each position's cell, and `8 * cell + direction`.

    Between lines stands the cell past the last. With a column of those at the right of the grid,
    the lines of a direction are the columns of the same numbers, reshaped to its stride.
    """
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
