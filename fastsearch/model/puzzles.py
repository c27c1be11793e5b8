"""One puzzle as users see it, and many as flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import check_cells
from .arrays import I64, U32, bounds_of
from .texts import Texts

Grid = NDArray[np.str_]
# Letters of several code points are numbered from here, past the end of Unicode.
FIRST_CLUSTER = 0x110000


class KeyEntry(NamedTuple):
    """One line of an answer key. Which number is the row, and what they count from, is unknown."""

    word: str
    first: int
    second: int
    direction: int


@dataclass(eq=False)
class Puzzle:
    """A named grid, perhaps with its own words. A hole is an empty string."""

    name: str
    grid: Grid
    words: Sequence[str] = field(default_factory=list)
    _key: Sequence[KeyEntry] = field(default=(), repr=False)


def grid_of(rows: Sequence[Sequence[str]]) -> Grid:
    """A grid from rows of equal length: strings of one code point a cell, or lists of cells."""
    shape = len(rows), len(rows[0]) if rows else 0
    check_cells(shape[0] * shape[1])
    if not all(shape):
        return np.empty((0, 0), "U1")
    try:
        text = "".join(rows)  # type: ignore[arg-type]
    except TypeError:
        return np.array([list(row) for row in rows], str)
    return np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), "<U1").reshape(shape)


class Clusters(dict[str, int]):
    """Gives each letter a number: its code point, or the next free one from FIRST_CLUSTER."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self.letters: list[str] = []

    def __missing__(self, letter: str) -> int:
        if len(letter) == 1:
            self[letter] = ord(letter)
        else:
            self[letter] = FIRST_CLUSTER + len(self.letters)
            self.letters.append(letter)
        return self[letter]

    def points(self, letters: Iterable[str]) -> U32:
        return np.fromiter(map(self.__getitem__, letters), np.uint32)


def letter_at(point: int, clusters: Sequence[str]) -> str:
    """The inverse of `Clusters`."""
    if point >= FIRST_CLUSTER:
        return clusters[point - FIRST_CLUSTER]
    return chr(point) if point else ""


class Grids(NamedTuple):
    """Grids laid end to end, row by row. Grid i is `cells[bounds[i]:bounds[i + 1]]`."""

    cells: U32  # code points as read, or an alphabet's codes for an engine; 0 is a hole
    bounds: I64
    rows: I64
    cols: I64

    @classmethod
    def of(cls, cells: U32, rows: I64, cols: I64) -> "Grids":
        return cls(cells, bounds_of(rows * cols), rows, cols)

    def grid(self, index: int) -> U32:
        cells = self.cells[self.bounds[index] : self.bounds[index + 1]]
        return cells.reshape(self.rows[index], self.cols[index])

    def part(self, first: int, stop: int) -> "Grids":
        cells = self.cells[self.bounds[first] : self.bounds[stop]]
        return Grids.of(cells, self.rows[first:stop], self.cols[first:stop])


class Banks(NamedTuple):
    """Each puzzle's own words: those of puzzle i are `words[bounds[i]:bounds[i + 1]]`."""

    words: Texts
    bounds: I64

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]]) -> "Banks":
        words = Texts.of([word for bank in lists for word in bank])
        return cls(words, bounds_of([len(bank) for bank in lists]))

    def part(self, first: int, stop: int) -> "Banks":
        bounds = self.bounds[first : stop + 1]
        return Banks(self.words.part(bounds[0], bounds[-1]), bounds - bounds[0])

    def bank(self, index: int) -> list[str]:
        return list(self.words.part(self.bounds[index], self.bounds[index + 1]))


@dataclass(eq=False)
class Puzzles:
    """Many puzzles in flat arrays: the form in which they travel from readers to engines."""

    names: Sequence[str]
    grids: Grids
    banks: Banks
    clusters: Sequence[str] = ()
    keys: Sequence[Sequence[KeyEntry]] = ()  # one for each puzzle, or none at all

    @classmethod
    def of(cls, puzzles: Sequence[Puzzle]) -> "Puzzles":
        clusters = Clusters()
        cells = [_points(puzzle.grid.ravel(), clusters) for puzzle in puzzles]
        shapes = np.array([puzzle.grid.shape for puzzle in puzzles], np.int64).reshape(-1, 2)
        rows, cols = shapes.T.copy()
        keys = [puzzle._key for puzzle in puzzles]
        return cls(
            [puzzle.name for puzzle in puzzles],
            Grids.of(cells[0] if len(cells) == 1 else _concatenate(cells), rows, cols),
            Banks.of([puzzle.words for puzzle in puzzles]),
            clusters.letters,
            keys if any(keys) else (),
        )

    @classmethod
    def of_stack(cls, stack: NDArray[np.str_], names: Sequence[str]) -> "Puzzles":
        """From an array shaped (puzzles, rows, columns)."""
        clusters = Clusters()
        rows, cols = (np.full(len(stack), side, np.int64) for side in stack.shape[1:])
        grids = Grids.of(_points(stack.ravel(), clusters), rows, cols)
        banks = Banks(Texts.of([]), np.zeros(len(stack) + 1, np.int64))
        return cls(names, grids, banks, clusters.letters)

    def part(self, first: int, stop: int) -> "Puzzles":
        if stop - first == len(self):
            return self
        grids, banks = self.grids.part(first, stop), self.banks.part(first, stop)
        return Puzzles(self.names[first:stop], grids, banks, self.clusters, self.keys[first:stop])

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> Puzzle:
        points = self.grids.grid(index)
        if self.clusters and points.size:
            grid = grid_of([[letter_at(p, self.clusters) for p in row] for row in points.tolist()])
        else:
            grid = points.copy().view("U1")
        key = self.keys[index] if self.keys else ()
        return Puzzle(self.names[index], grid, self.banks.bank(index), key)

    def __iter__(self) -> Iterator[Puzzle]:
        return map(self.__getitem__, range(len(self)))


def _points(cells: NDArray[np.str_], clusters: Clusters) -> U32:
    return cells.view(np.uint32) if cells.itemsize == 4 else clusters.points(cells.tolist())


def _concatenate(cells: list[U32]) -> U32:
    return np.concatenate(cells) if cells else np.empty(0, np.uint32)
