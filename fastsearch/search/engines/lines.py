"""What the Python engines share: grids' lines as one string, and offsets back to matches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, count, groupby, pairwise
from typing import Any

import numpy as np

from ...model.arrays import I64, U32, bounds_of, owners_of, ranges, spans, text_of
from ...model.directions import STEPS
from ...model.matches import Matches
from ...model.patterns import Patterns, Tile
from ...model.puzzles import Grids
from . import BATCH, Allocate

# From a text to pairs: where a spelling's last letter is, and its index.
Finder = Callable[[str], Iterable[tuple[int, int]]]
# Small grids share the fixed cost of each numpy call, up to this many cells.
_CELLS_AT_ONCE = 1 << 14


class LineEngine(ABC):
    def __init__(self, patterns: Patterns) -> None:
        self._patterns = patterns
        text, stop = text_of(patterns.letters), patterns.start + patterns.length
        keys = [text[a:b] for a, b in zip(patterns.start.tolist(), stop.tolist(), strict=True)]
        banks = [keys[a:b] for a, b in pairwise(patterns.banks.tolist())] or [keys]
        self._spellings = [list(dict.fromkeys(bank)) for bank in banks]
        self._firsts = bounds_of(list(map(len, self._spellings)))
        # If any that fold alike share a spelling: the patterns in order of it, and their bounds.
        self._twins: tuple[I64, I64] | None = None
        if self._firsts[-1] < len(keys):
            numbers: list[int] = []
            for bank, spellings, first in zip(banks, self._spellings, self._firsts, strict=False):
                numbers += map(dict(zip(spellings, count(int(first)))).__getitem__, bank)
            self._twins = np.argsort(numbers, kind="stable"), bounds_of(np.bincount(numbers))
        self._shared = None if len(patterns.banks) else self._finder(0)

    @abstractmethod
    def finder(self, spellings: list[str]) -> Finder:
        """Get ready to find every occurrence of these distinct spellings. There is at least one."""

    def scan(self, tile: Tile, allocate: Allocate) -> Iterator[Matches]:
        grids = tile.grids
        hits: list[I64] = []
        size = 0
        for first, stop in spans(grids.bounds, _CELLS_AT_ONCE):
            hits.append(self._hits(tile, first, stop))
            size += hits[-1].shape[1]
            if size >= BATCH or stop == len(grids.rows):
                matches = self._in_order(tile, *np.concatenate(hits, axis=1))
                for at in range(0, len(matches), 2 * BATCH):
                    yield matches.take(slice(at, at + 2 * BATCH))
                hits, size = [], 0

    def _finder(self, bank: int) -> Finder:
        return self.finder(spellings) if (spellings := self._spellings[bank]) else lambda text: ()

    def _hits(self, tile: Tile, first: int, stop: int) -> I64:
        """Three rows: each hit's grid, its `8 * cell + direction`, and its pattern."""
        text, bounds, places, shifts = _joined(tile.grids.part(first, stop), tile.codes)
        if self._shared:
            end, spelling = _columns(self._shared(text))
            grid = owners_of(bounds, end)
        else:
            bank = tile.puzzle + first
            texts = (text[a:b] for a, b in pairwise(bounds.tolist()))
            found = [list(self._finder(own)(lines)) for own, lines in enumerate(texts, bank)]
            grid = np.repeat(np.arange(len(found)), list(map(len, found)))
            end, spelling = _columns(chain.from_iterable(found))
            end, spelling = end + bounds[grid], spelling + self._firsts[bank + grid]
        pattern = spelling
        if self._twins:
            order, twins = self._twins
            counts = twins[spelling + 1] - twins[spelling]
            end, grid = np.repeat(end, counts), np.repeat(grid, counts)
            pattern = order[ranges(twins[spelling], counts)]
        place = places[end - self._patterns.length[pattern] + 1 + shifts[grid]]
        return np.stack([first + grid, place, pattern])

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


def _joined(grids: Grids, codes: U32) -> tuple[str, I64, I64, I64]:
    """The lines as one text, each grid's bounds in it, the places, and each grid's shift to those.

    Neighbours of one shape are gathered at once, and share their places.
    """
    texts, places, sizes, starts = [], [], [], []
    first = start = 0
    for (rows, cols), alike in groupby(zip(grids.rows.tolist(), grids.cols.tolist(), strict=True)):
        number, (cells, own) = len(list(alike)), lines_of(rows, cols)
        points = grids.cells[grids.bounds[first] : grids.bounds[first + number]]
        letters = np.zeros((number, rows * cols + 1), np.uint32)
        letters[:, :-1] = codes.take(points).reshape(number, rows * cols)
        texts.append(text_of(letters.take(cells, axis=1)))
        places.append(own)
        sizes += [len(cells)] * number
        starts += [start] * number
        first, start = first + number, start + len(cells)
    bounds = bounds_of(sizes)
    return "".join(texts), bounds, np.concatenate(places), np.array(starts) - bounds[:-1]


def _columns(pairs: Iterable[tuple[int, int]]) -> I64:
    return np.fromiter(chain.from_iterable(pairs), np.int64).reshape(-1, 2).T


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
