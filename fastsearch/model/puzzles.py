"""One puzzle as users see it, and many as flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .arrays import I64, U32, Bools, NDArray, bounds_of
from .errors import InputError, check_cells
from .table import Table
from .texts import Texts

Grid = NDArray[np.str_]
# Letters of several code points are numbered from here, past the end of Unicode.
FIRST_CLUSTER = 0x110000
# The cells that are holes.
HOLES = frozenset("\0 .#_")
# By point, for ASCII. The last entry, which is no hole, stands for all higher points.
IS_HOLE = np.array([chr(point) in HOLES for point in range(128)], np.uint8)


class KeyEntry(NamedTuple):
    """One line of an answer key. Which number is the row, and what they count from, is unknown."""

    word: str
    first: int
    second: int
    direction: int | None  # It has this, or its end, or both.
    end: tuple[int, int] | None = None


class UnreadKey(list[KeyEntry]):
    """An answer key of a shape that is not understood. It has no entries, but it is there."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __bool__(self) -> bool:
        return True


@dataclass(eq=False)
class Puzzle:
    """A named grid, perhaps with its own words. A hole is an empty string."""

    name: str
    grid: Grid
    words: Sequence[str] = field(default_factory=list)
    title: str | None = None
    _key: Sequence[KeyEntry] = field(default=(), repr=False)
    _kept: Table | None = field(default=None, repr=False)  # of one row
    _wraps: bool = field(default=False, repr=False)  # whatever the rules of a run say


def grid_of(rows: Sequence[Sequence[str]]) -> Grid:
    """From rows of equal length: strings of one code point a cell, or lists of cells."""
    cols = len(rows[0]) if rows else 0
    check_cells(len(rows) * cols)
    if not cols:
        return np.empty((0, 0), "U1")
    try:
        text = "".join(rows)  # type: ignore[arg-type]
    except TypeError:
        return np.array([["" if cell in HOLES else cell for cell in row] for row in rows])
    for hole in filter(text.__contains__, HOLES):
        text = text.replace(hole, "\0")
    return np.array([text], f"U{len(text)}").view("U1").reshape(-1, cols)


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
        if isinstance(letters, str):
            return np.frombuffer(letters.encode("utf-32-le", "surrogatepass"), "<u4")
        return np.fromiter(map(self.__getitem__, letters), np.uint32)


def letter_at(point: int, clusters: Sequence[str]) -> str:
    """The inverse of `Clusters`."""
    if point >= FIRST_CLUSTER:
        return clusters[point - FIRST_CLUSTER]
    return chr(point) if point else ""


def is_hole(points: U32) -> Bools:
    return IS_HOLE.view(bool).take(points, mode="clip")


class Grids(NamedTuple):
    """Grids laid end to end, row by row. Grid i is `cells[bounds[i]:bounds[i + 1]]`."""

    cells: U32  # code points, or numbers from `Clusters`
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
    """Each puzzle's own words: those of puzzle i are `words[bounds[i]:bounds[i + 1]]`.

    With no bounds, every puzzle has all of the words.
    """

    words: Texts
    bounds: I64

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]]) -> "Banks":
        return cls(Texts.of(list(chain.from_iterable(lists))), bounds_of(list(map(len, lists))))

    @classmethod
    def none(cls, puzzles: int) -> "Banks":
        return cls(Texts.of([]), np.zeros(puzzles + 1, np.int64))

    @classmethod
    def shared(cls, words: Texts) -> "Banks":
        return cls(words, np.empty(0, np.int64))

    @property
    def is_shared(self) -> bool:
        return not len(self.bounds)

    def copied(self, puzzles: int) -> "Banks":
        """With a copy of a shared list for each puzzle."""
        if not self.is_shared:
            return self
        return Banks(Texts.join([self.words] * puzzles), np.arange(puzzles + 1) * len(self.words))

    def part(self, first: int, stop: int) -> "Banks":
        if self.is_shared:
            return self
        bounds = self.bounds[first : stop + 1]
        return Banks(self.words.part(bounds[0], bounds[-1]), bounds - bounds[0])

    def bank(self, index: int) -> list[str]:
        return list(self.part(index, index + 1).words)


_NO_BANK = Banks.none(1)


@dataclass(eq=False, repr=False)
class Puzzles:
    """Many puzzles in flat arrays: the form in which they travel from readers to engines."""

    names: Sequence[str]
    grids: Grids
    banks: Banks
    titles: Sequence[str] = ()  # one for each puzzle, perhaps "", or none at all
    clusters: Sequence[str] = ()
    keys: Sequence[Sequence[KeyEntry]] = ()  # one for each puzzle, or none at all
    ids: Sequence[str] = ()  # the same: a record's id, or else its number
    kept: Table | None = None  # a row for each puzzle
    wraps: Sequence[bool] = ()  # for each puzzle, or none if none does

    @classmethod
    def of(cls, puzzles: Sequence[Puzzle]) -> "Puzzles":
        grids, clusters = [puzzle.grid for puzzle in puzzles], Clusters()
        points = [
            grid if grid.itemsize == 4 else clusters.points(grid.ravel().tolist()).view("U1")
            for grid in grids
        ]
        cells = np.concatenate([np.empty(0, "U1"), *points], axis=None).view(np.uint32)
        rows, cols = (np.array([grid.shape[axis] for grid in grids], np.int64) for axis in (0, 1))
        titles, keys = [each.title or "" for each in puzzles], [each._key for each in puzzles]
        return cls(
            [puzzle.name for puzzle in puzzles],
            Grids.of(cells, rows, cols),
            Banks.of([puzzle.words for puzzle in puzzles]),
            titles if any(titles) else (),
            clusters.letters,
            keys if any(keys) else (),
            wraps=[each._wraps for each in puzzles] * any(each._wraps for each in puzzles),
        )

    @classmethod
    def of_grid(cls, grid: Grid) -> "Puzzles":
        """One bare grid, with as little work as may be."""
        if grid.itemsize != 4:
            return cls.of([Puzzle("", grid)])
        numbers = np.array([0, grid.size, *grid.shape], np.int64)
        cells = grid.ravel().view(np.uint32)
        return cls([""], Grids(cells, numbers[:2], numbers[2:3], numbers[3:]), _NO_BANK)

    @classmethod
    def join(cls, parts: Sequence["Puzzles"]) -> "Puzzles":
        """One or more, end to end. A shared list is copied for each of its puzzles."""
        if len(parts) == 1:
            return parts[0]
        if any(part.clusters or part.keys for part in parts):
            joined = cls.of([puzzle for part in parts for puzzle in replace(part, kept=None)])
        else:
            joined = cls._of_plain(parts)
        if any(part.wraps for part in parts):
            joined.wraps = [each for part in parts for each in part.wraps or [False] * len(part)]
        if any(part.ids for part in parts):
            joined.ids = [label for part in parts for label in part.ids or [""] * len(part)]
        if names := next((part.kept.schema for part in parts if part.kept), None):
            joined.kept = Table.join(names, (p.kept or Table.blank(names, len(p)) for p in parts))
        return joined

    @classmethod
    def _of_plain(cls, parts: Sequence["Puzzles"]) -> "Puzzles":
        cells, _, rows, cols = map(np.concatenate, zip(*(p.grids for p in parts), strict=True))
        banks = [part.banks.copied(len(part)) for part in parts]
        sizes = np.concatenate([np.diff(each.bounds) for each in banks])
        return cls(
            [name for part in parts for name in part.names],
            Grids.of(cells, rows, cols),
            Banks(Texts.join([each.words for each in banks]), bounds_of(sizes)),
            [title for part in parts for title in part.titles or [""] * len(part)],
        )

    def part(self, first: int, stop: int) -> "Puzzles":
        if stop - first == len(self):
            return self
        return Puzzles(
            self.names[first:stop],
            self.grids.part(first, stop),
            self.banks.part(first, stop),
            self.titles[first:stop],
            self.clusters,
            self.keys[first:stop],
            self.ids[first:stop],
            self.kept and self.kept[first:stop],
            self.wraps[first:stop],
        )

    def without_words(self) -> "Puzzles":
        return replace(self, banks=Banks.none(len(self)))

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> Puzzle:
        points = self.grids.grid(index)
        points = np.where(is_hole(points), np.uint32(0), points)
        if self.clusters and points.size:
            rows = points.tolist()
            grid = np.array([[letter_at(point, self.clusters) for point in row] for row in rows])
        else:
            grid = points.view("U1")
        title = self.titles[index] if self.titles else ""
        key = self.keys[index] if self.keys else ()
        kept = self.kept and self.kept[index : index + 1]
        words, wraps = self.banks.bank(index), any(self.wraps[index : index + 1])
        return Puzzle(self.names[index], grid, words, title or None, key, kept, wraps)

    def __iter__(self) -> Iterator[Puzzle]:
        return map(self.__getitem__, range(len(self)))


# What a reader yields. An error stands in the place of a record that could not be read.
Found = Puzzle | Puzzles | InputError
